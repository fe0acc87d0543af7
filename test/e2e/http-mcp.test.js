import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { App } from '../support/app.js';
import { eventually } from '../support/eventually.js';
import { addFrames, serveHttp, servingApp } from '../support/history.js';

const INITIALIZE = {
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '1' } },
};

async function post({ url }, message, headers = {}) {
  const response = await fetch(`${url}/mcp`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...message }),
  });
  await response.text();
  return { status: response.status, session: { 'mcp-session-id': response.headers.get('mcp-session-id') } };
}

test('a keyless caller gets two tools and no pictures, and the key gets them all, across a restart', async () => {
  const app = await servingApp();
  await addFrames(app, [['now', 'Mail', 'hello world']]);
  const http = await serveHttp(app, '--api-key', 'own-secret', '--some-other-flag', 'value');
  const guest = await http.connect();
  expect((await guest.client.listTools()).tools.map(({ name }) => name)).toEqual([
    'search_content',
    'screenpipe-skills',
  ]);
  const { text } = await guest.ok('search_content', { q: 'hello', include_frames: true });
  expect(text).toMatch(/hello world.*no such argument: include_frames/s);
  expect(text).not.toContain('no picture');
  for (const tool of ['view_screen', 'search-content', 'query_recordings'])
    expect(await guest.error(tool)).toMatch(/unauthorized/);

  const owner = await http.connect('own-secret');
  await owner.ok('update-memory', { content: 'kept' });
  expect(
    (await post(http, { method: 'tools/list' }, { 'mcp-session-id': owner.transport.sessionId })).status,
  ).toBe(401);
  await expect(http.connect('wrong')).rejects.toThrow(/unauthorized/);

  await app.cli('stop');
  expect((await owner.ok('search-content', { content_type: 'memory' })).text).toContain('kept');
  expect(await guest.error('view_screen')).toMatch(/unauthorized/);
  expect(await http.sessions()).toBe(2);
  await owner.transport.terminateSession();
  expect(await http.sessions()).toBe(1);
});

test('Host and Origin are checked, and --require-key refuses keyless callers', async () => {
  const app = new App();
  const http = await serveHttp(app, '--require-key');
  const authorization = `Bearer ${await app.cli('auth', 'token')}`;
  expect((await post(http, INITIALIZE)).status).toBe(401);
  expect((await post(http, INITIALIZE, { authorization })).status).toBe(200);
  expect((await post(http, INITIALIZE, { authorization, origin: 'https://page.example' })).status).toBe(403);
  expect((await post(http, { method: 'tools/list' }, { authorization })).status).toBe(400);
  const [rebound] = await once(
    get(`${http.url}/mcp`, { headers: { authorization, host: 'rebound.example' } }),
    'response',
  );
  expect(rebound.resume().statusCode).toBe(403);
  expect((await fetch(`${http.url}/mcp`, { method: 'OPTIONS' })).status).toBe(204);
  expect(await (await fetch(`${http.url}/other`)).json()).toEqual({ error: 'Not found' });

  for (const flags of [['--port', '0'], ['--port', '70000'], ['--listen-on-lan']]) {
    expect(await app.run(['mcp', '--http', ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(flags[0]),
    });
  }
});

test('connections are bounded, and expire when unused', async () => {
  const app = new App();
  const bounded = await serveHttp(app, '--max-sessions', '2');
  const ping = async (http, { session }) => (await post(http, { method: 'ping' }, session)).status;
  const [first, second, third] = [
    await post(bounded, INITIALIZE),
    await post(bounded, INITIALIZE),
    await post(bounded, INITIALIZE),
  ];
  expect([await ping(bounded, first), await ping(bounded, second), await ping(bounded, third)]).toEqual([
    404, 200, 200,
  ]);
  const hold = ({ session }) =>
    fetch(`${bounded.url}/mcp`, { headers: { accept: 'text/event-stream', ...session } });
  const streams = [await hold(second), await hold(third)];
  expect((await post(bounded, INITIALIZE)).status).toBe(503);
  await Promise.all(streams.map(({ body }) => body.cancel()));

  const brief = await serveHttp(app, '--session-idle-seconds', '1');
  const opened = await post(brief, INITIALIZE);
  await eventually(async () => expect(await brief.sessions()).toBe(0));
  expect([opened.status, await ping(brief, opened)]).toEqual([200, 404]);
});
