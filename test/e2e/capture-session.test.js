import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop, type } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { longTest } from '../support/long.js';
import { startMessagesApi } from '../support/messages-api.js';
import { sizeOf, textIn } from '../support/pictures.js';
import { processesOf } from '../support/processes.js';

const settle = (mcp) => mcp.ok('wait_for_screen', { until: 'settles', settle_seconds: 0.3 });
const session = async (mcp) => (await mcp.json('health-check')).capture_session;

test('ten small edits in a small editor give ten frames, and its blinking caret gives none', async () => {
  const desktop = await startDesktop({ width: 1920, height: 1080 });
  await desktop.launch('mousepad', ['--disable-server'], { GSETTINGS_BACKEND: 'memory', NO_AT_BRIDGE: '1' });
  const editor = await desktop.focus('Mousepad');
  await desktop.xdotool('windowsize', '--sync', String(editor), '620', '260');
  const api = await startMessagesApi();
  const mcp = await new App({ display: desktop.display }).connect({ env: api.env });
  await mcp.ok('start_capture', { mode: 'fullscreen' });

  const ids = [];
  for (const word of 'we will meet at the old north gate on thursday'.split(' ')) {
    await type(desktop, `${word} `);
    await settle(mcp);
    const frame = await mcp.json('capture_now');
    expect(frame.duplicate).toBe(false);
    ids.push(frame.frame_id);
  }
  expect(new Set(ids).size).toBe(10);

  // Over two whole blinks.
  for (let turn = 0; turn < 8; turn++) {
    expect(await mcp.json('capture_now')).toMatchObject({
      frame_id: ids[9],
      duplicate: true,
      buffered_frames: 10,
    });
    await sleep(250);
  }

  const answer = await mcp.json('analyze_screen', { query: 'What was typed?', lookback_frames: 20 });
  expect(answer.frame_ids).toEqual(ids);
  const [{ images }] = api.requests;
  expect(await sizeOf(images[9])).toEqual({ width: 1564, height: 879, format: 'webp' });
  expect(await textIn(images[9])).toContain('thursday');
  expect(await textIn(images[8])).not.toContain('thursday');
});

test('42 changed to 47 is kept, and going back to a screen makes it the newest', async () => {
  const desktop = await startDesktop();
  await desktop.openTerminal('Counter', ['-bc']);
  const mcp = await new App({ display: desktop.display }).connect();
  await mcp.ok('start_capture', { mode: 'fullscreen', target: 'ignored' });
  const frames = [];
  for (const total of [42, 47, 42]) {
    await showInTerminal(desktop, `total ${total}`);
    await settle(mcp);
    frames.push(await mcp.json('capture_now'));
  }
  expect(frames.map(({ duplicate }) => duplicate)).toEqual([false, false, true]);

  const result = await mcp.ok('analyze_screen', { query: 'What is the total?' });
  expect(JSON.parse(result.texts[0]).frame_ids).toEqual([frames[1].frame_id, frames[0].frame_id]);
  expect(result.texts.at(-1)).toContain('total 42');
  expect(await textIn(result.images[0])).toContain('total 47');
  expect(result.raw.structuredContent).toBeUndefined();
});

test('the results have the fields of screen-mcp, and the starter sets the buffer', async () => {
  const desktop = await startDesktop();
  const id = await desktop.openTerminal('Notes');
  const app = new App({ display: desktop.display });
  const starter = await app.connect({
    env: { capture_max_edge: '400', MAX_FRAME_BUFFER: '2', PHASH_DEDUPE_THRESHOLD: '0' },
  });
  const other = await app.connect();
  const hex = `0x${id.toString(16)}`;

  const [window] = (await other.ok('list_windows')).texts.map(JSON.parse);
  expect(window).toMatchObject({ hwnd: id, id: hex, title: 'Notes', pid: expect.any(Number), app: 'XTerm' });
  expect(await starter.json('start_capture', { mode: 'window', target: ' NOTES ' })).toEqual({
    session_id: 'default',
    mode: 'window',
    target: hex,
    state: 'active',
  });
  for (const buffered of [1, 2, 2]) {
    const { text } = await other.ok('capture_now');
    const frame = JSON.parse(text);
    expect(frame).toMatchObject({
      width: 400,
      format: 'webp',
      buffered_frames: buffered,
      metadata: { mode: 'window', target_id: hex },
    });
    expect(frame.height).toBe(Math.floor((window.bbox[3] * 400) / window.bbox[2]));
    expect(frame.frame_id).toMatch(/^[0-9a-f]{12}$/);
    expect(Math.abs(frame.captured_at - Date.now() / 1000)).toBeLessThan(600);
    expect(BigInt(/"phash": (\d+)/.exec(text)[1])).toBe(BigInt(`0x${frame.phash_hex}`));
  }
  expect(await other.error('start_capture', { mode: 'fullscreen' })).toMatch(/already active.*stop_capture/);
  expect(await other.json('stop_capture')).toEqual({ stopped: true, state: 'stopped' });
  expect(await starter.error('capture_now')).toMatch(/ended by stop_capture.*start_capture/);

  await starter.ok('start_capture', { mode: 'window', target: hex.slice(2) });
  await starter.close();
  await eventually(async () =>
    expect(await other.error('capture_now')).toMatch(/client that started it left/),
  );
});

test('a wrong target, argument or state is named, with the way out', async () => {
  const desktop = await startDesktop();
  const app = new App({ display: desktop.display });
  const mcp = await app.connect();
  expect((await mcp.ok('list_windows')).text).toBe('[]');
  expect(await mcp.error('start_capture', { mode: 'window', target: 'a' })).toMatch(/No windows are open/);
  await desktop.openTerminal('Report one');
  await desktop.openTerminal('Report two');

  expect(await mcp.error('start_capture')).toBe(
    'Error executing start_capture: mode is required. Give one of fullscreen, window.',
  );
  expect(await mcp.error('start_capture', { mode: 'window' })).toMatch(/target.*list_windows/);
  expect(await mcp.error('start_capture', { mode: 'window', target: '  ' })).toMatch(/blank/);
  expect(await mcp.error('start_capture', { mode: 'window', target: 'zebra' })).toMatch(
    /No window matches "zebra"/,
  );
  expect(await mcp.error('start_capture', { mode: 'window', target: 'report' })).toMatch(
    /2 windows match.*Report two.*Report one/,
  );
  expect(await mcp.error('start_capture', { mode: 'fullscreen', monitor: 5 })).toMatch(
    /no monitor "5". Choose from: 1/,
  );
  expect(await mcp.error('stop_capture')).toMatch(/No capture session is active/);
  expect(await mcp.error('set_polling', { enabled: true })).toMatch(/start_capture/);
  expect(await mcp.json('set_polling', { enabled: false })).toEqual({ polling: false, interval: 3 });
  expect(await mcp.error('analyze_screen', { query: ' ' })).toMatch(/query is blank/);
  expect(await mcp.error('analyze_screen', { query: 'x', lookback_frames: 0 })).toMatch(
    /lookback_frames cannot be 0/,
  );
  expect(await mcp.error('analyze_screen', { query: 'x' })).toMatch(/start_capture/);

  const wrong = await app.connect({ env: { WEBP_QUALITY: 'high' } });
  expect(await wrong.error('start_capture', { mode: 'fullscreen' })).toMatch(
    /WEBP_QUALITY is "high" in the environment.*1 to 100/,
  );
  await wrong.ok('view_screen');
  await mcp.ok('start_capture', { mode: 'fullscreen' });
});

test('polling uses the default interval, has a floor, and is off after a stop', async () => {
  const desktop = await startDesktop();
  await desktop.openTerminal('Log');
  const mcp = await new App({ display: desktop.display }).connect({
    env: { DEFAULT_POLLING_INTERVAL: '0.25' },
  });
  await mcp.ok('start_capture', { mode: 'fullscreen' });
  expect(await mcp.json('set_polling', { enabled: 'true' })).toEqual({ polling: true, interval: 0.25 });
  expect(await mcp.json('set_polling', { enabled: true, interval_seconds: -1 })).toEqual({
    polling: true,
    interval: 0.25,
  });
  expect(await mcp.json('set_polling', { enabled: true, interval_seconds: '0.001' })).toEqual({
    polling: true,
    interval: 0.1,
  });
  await eventually(async () => expect((await session(mcp)).frames).toBeGreaterThan(0));
  const { frames } = await session(mcp);
  await type(desktop, 'x');
  await eventually(async () => expect((await session(mcp)).frames).toBeGreaterThan(frames));
  await mcp.ok('stop_capture');
  await mcp.ok('start_capture', { mode: 'fullscreen' });
  expect(await session(mcp)).toMatchObject({ state: 'active', polling: false, frames: 0 });
});

longTest(
  'a failed capture is reported and retried, and the session can still be stopped and started',
  async () => {
    const desktop = await startDesktop();
    const id = String(await desktop.openTerminal('Flaky'));
    const app = new App({ display: desktop.display });
    const mcp = await app.connect();
    const reaches = (state) => eventually(async () => expect((await session(mcp)).state).toBe(state));
    await mcp.ok('start_capture', { mode: 'window', target: 'Flaky' });
    await mcp.ok('set_polling', { enabled: true, interval_seconds: 0.1 });

    await desktop.xdotool('windowminimize', '--sync', id);
    await reaches('error');
    expect(await session(mcp)).toMatchObject({
      polling: true,
      last_error: expect.stringMatching(/minimised/),
    });
    await desktop.xdotool('windowactivate', '--sync', id);
    await reaches('active');
    expect((await mcp.json('capture_now')).failed_polls.count).toBeGreaterThan(0);

    const [child] = processesOf(app.home, /workers\/screen/);
    process.kill(child, 'SIGKILL');
    await eventually(() =>
      expect(processesOf(app.home, /workers\/screen/).filter((pid) => pid !== child)).toHaveLength(1),
    );
    await eventually(() => mcp.ok('capture_now'));

    await desktop.xdotool('windowminimize', '--sync', id);
    await reaches('error');
    await mcp.ok('stop_capture');
    await desktop.xdotool('windowactivate', '--sync', id);
    await mcp.ok('start_capture', { mode: 'window', target: 'Flaky' });
    await desktop.xdotool('windowkill', id);
    await eventually(async () => expect(await mcp.error('capture_now')).toMatch(/closed/));
    await mcp.ok('start_capture', { mode: 'fullscreen' });
    await mcp.ok('capture_now');
  },
);
