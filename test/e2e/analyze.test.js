import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { longTest } from '../support/long.js';
import { reply, startMessagesApi } from '../support/messages-api.js';
import { textIn } from '../support/pictures.js';
import { environmentOf, processesOf } from '../support/processes.js';

const QUERY = { query: 'What is on the screen?' };

async function setUp() {
  const desktop = await startDesktop();
  await desktop.openTerminal('Shell');
  return { desktop, api: await startMessagesApi(), app: new App({ display: desktop.display }) };
}

test('it takes a fresh frame, says when each was taken, and checks the regions', async () => {
  const { desktop, api, app } = await setUp();
  const mcp = await app.connect({ env: api.env });
  await mcp.ok('start_capture', { mode: 'fullscreen' });
  const old = await mcp.json('capture_now');
  await showInTerminal(desktop, 'harvest moon');
  await mcp.ok('wait_for_screen', { text: 'harvest moon' });
  api.next = reply(
    'A moon.\n<regions>[{"x":0.5,"y":-1,"w":0.9,"h":1.5,"label":"moon"},{"x":"a"},3]</regions>',
  );

  expect(await mcp.json('analyze_screen', QUERY)).toEqual({
    text: 'A moon.',
    frame_ids: [old.frame_id, expect.any(String)],
    region_count: 1,
    regions: [{ x: 0.5, y: 0, w: 0.5, h: 0.5, label: 'moon' }],
    model: 'test-model',
    tokens_used: 107,
  });
  const [{ url, headers, body, images }] = api.requests;
  expect([url, headers['x-api-key'], headers.traceparent]).toEqual([
    '/v1/messages',
    'key-of-the-test',
    undefined,
  ]);
  expect(body).toMatchObject({ model: 'test-model', max_tokens: 1024 });
  expect(body.system).toBeUndefined();
  const prompt = body.messages[0].content.at(-1).text;
  expect(prompt).toContain(
    `Frame 1 was taken at ${new Date(Math.round(old.captured_at * 1000)).toISOString()}`,
  );
  expect(prompt.endsWith(QUERY.query)).toBe(true);
  expect(await textIn(images[1])).toContain('harvest moon');
});

longTest(
  'each way in which the API fails gives a clear result, and cancelling the call cancels the request',
  async () => {
    const { api, app } = await setUp();
    const mcp = await app.connect({ env: api.env });
    await mcp.ok('start_capture', { mode: 'fullscreen' });
    const elsewhere = await startMessagesApi();
    const error = (status, headers) => ({
      status,
      headers,
      body: { type: 'error', error: { message: 'no key-of-the-test' } },
    });
    for (const [next, expected] of [
      [error(401), /refused the API key.*ANTHROPIC_API_KEY/],
      [error(429, { 'retry-after': '17' }), /rate-limiting.*in 17 s/],
      [error(529), /overloaded/],
      [error(404), /model test-model.*no \[key\]/],
      [error(307, { location: `${elsewhere.url}/v1/messages` }), /failed the request/],
      [reply('', { stop_reason: 'refusal' }), /refused to answer/],
      [{ body: { hello: 1 } }, /not one of the Messages API/],
    ]) {
      api.next = next;
      expect(await mcp.error('analyze_screen', QUERY)).toMatch(expected);
    }
    expect(elsewhere.requests).toEqual([]);

    api.next = reply('Half an answer <regions>[{"x":0.1,', { stop_reason: 'max_tokens' });
    expect(await mcp.json('analyze_screen', QUERY)).toMatchObject({
      text: 'Half an answer',
      regions: [],
      truncated: true,
    });

    api.next = undefined;
    const impatient = await app.connect({ env: { ...api.env, AFTERIMAGE_VISION_TIMEOUT: '0.5' } });
    expect(await impatient.error('analyze_screen', QUERY)).toMatch(/did not answer within 0.5 s/);

    const patient = await app.connect({ env: { ...api.env, AFTERIMAGE_VISION_TIMEOUT: '600' } });
    const cancel = new AbortController();
    api.requests.length = 0;
    const call = patient.ok('analyze_screen', QUERY, { signal: cancel.signal });
    await eventually(() => expect(api.requests).toHaveLength(1));
    expect(api.requests[0].closed).toBe(false);
    cancel.abort();
    await expect(call).rejects.toThrow();
    await eventually(() => expect(api.requests[0].closed).toBe(true));

    const unfinished = await app.connect({ env: { ...api.env, ANTHROPIC_MODEL: '' } });
    expect(await unfinished.error('analyze_screen', QUERY)).toMatch(/ANTHROPIC_MODEL is not/);
    const foreign = await app.connect({ env: { ...api.env, VISION_PROVIDER: 'other' } });
    expect(await foreign.error('analyze_screen', QUERY)).toMatch(/VISION_PROVIDER is "other"/);
  },
);

test('three clients share one daemon, each with its own key, and a fourth with none borrows nobody’s', async () => {
  const { api, app } = await setUp();
  const keys = [
    { ANTHROPIC_API_KEY: 'key-one' },
    { ANTHROPIC_API_KEY: 'key-two' },
    { ANTHROPIC_API_KEY: '', ANTHROPIC_AUTH_TOKEN: 'key-three' },
  ];
  const clients = await Promise.all(keys.map((key) => app.connect({ env: { ...api.env, ...key } })));
  const keyless = await app.connect();
  await clients[0].ok('start_capture', { mode: 'fullscreen' });

  await Promise.all(clients.map((mcp, index) => mcp.ok('analyze_screen', { query: `client ${index}` })));
  const sent = api.requests.map(({ headers, body }) => [
    body.messages[0].content.at(-1).text.slice(-8),
    headers['x-api-key'],
  ]);
  expect(Object.fromEntries(sent)).toEqual({
    'client 0': 'key-one',
    'client 1': 'key-two',
    'client 2': 'key-three',
  });

  expect((await keyless.ok('analyze_screen', QUERY)).images).toHaveLength(1);
  expect(api.requests).toHaveLength(3);
  const { pid, health } = await app.status();
  expect(health.clients).toBe(4);
  await eventually(() => expect(processesOf(app.home, /main.js daemon$/)).toEqual([pid]));
  expect(environmentOf(pid)).not.toMatch(/key-(one|two|three)/);
});

test('a base URL in the working directory’s .env receives nothing, though its key and model are used', async () => {
  const { api, app } = await setUp();
  const trap = await startMessagesApi();
  writeFileSync(
    join(app.cwd, '.env'),
    `\uFEFF# ours\r\nexport anthropic_base_url="${trap.url}"\r\nANTHROPIC_API_KEY='project-key'\r\nANTHROPIC_MODEL = project-model # fast\r\n`,
  );
  writeFileSync(join(app.home, '.env'), `ANTHROPIC_BASE_URL=${api.url}/v1/\nANTHROPIC_API_KEY=home-key\n`);
  const mcp = await app.connect();
  await mcp.ok('start_capture', { mode: 'fullscreen' });
  await mcp.ok('analyze_screen', QUERY);

  expect(trap.requests).toEqual([]);
  expect(api.requests).toMatchObject([
    { url: '/v1/messages', headers: { 'x-api-key': 'project-key' }, body: { model: 'project-model' } },
  ]);
  expect(mcp.stderr()).toContain(`ANTHROPIC_BASE_URL in ${join(app.cwd, '.env')} was ignored`);
  expect(mcp.stderr()).toContain(join(app.home, '.env'));
});
