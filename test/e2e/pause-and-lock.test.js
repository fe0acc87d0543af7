import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import dbus from 'dbus-native';
import { expect, onTestFinished, test } from 'vitest';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { longTest } from '../support/long.js';

const LIVE_CALLS = [
  ['view_screen'],
  ['list_windows'],
  ['wait_for_screen'],
  ['capture_now'],
  ['analyze_screen', { query: 'x' }],
];

async function recordingTerminal(env = () => ({})) {
  const desktop = await startDesktop();
  await desktop.openTerminal('Diary');
  await showInTerminal(desktop, 'before');
  const app = new App({ display: desktop.display, env: await env(desktop) });
  await app.record('--idle-capture-interval-ms', '300');
  await app.find({ q: 'before' });
  const mcp = await app.connect();
  await mcp.ok('start_capture', { mode: 'fullscreen' });
  return { desktop, app, mcp };
}

/** Shows a word, leaves it up over several calls, and takes it away again. */
async function showSecret(desktop, mcp, refusal) {
  await showInTerminal(desktop, 'confession');
  for (const call of LIVE_CALLS) expect(await mcp.error(...call)).toMatch(refusal);
  await desktop.run('sleep', '1.5');
  await showInTerminal(desktop, 'afterwards');
}

test('a pause stops recording and the live tools, and outlives a crash and a restart', async () => {
  const { desktop, app, mcp } = await recordingTerminal();
  expect(await app.cli('pause')).toMatch(/^Paused until `afterimage resume`/);
  const start_time = new Date().toISOString();
  await showSecret(desktop, mcp, /user has paused.*afterimage resume/);

  expect((await app.search({ q: 'confession', start_time })).why_empty).toMatch(
    /^Nothing was recorded in that time: recording was paused/,
  );

  const { pid } = await app.status();
  process.kill(pid, 'SIGKILL');
  await eventually(async () =>
    expect(await app.status()).toMatchObject({ running: true, health: { recording: { state: 'paused' } } }),
  );
  await app.cli('stop');
  await app.record();
  await app.reaches('paused');
  expect((await app.search({ q: 'afterwards', start_time })).why_empty).toMatch(
    /recording was paused.*paused now/,
  );

  await app.cli('resume');
  await app.find({ q: 'afterwards' });
  expect((await app.search({ q: 'confession' })).data).toEqual([]);
});

longTest('a pause with a duration ends by itself, and a damaged intent counts as a pause', async () => {
  const { app } = await recordingTerminal();
  await app.cli('pause', '4', 'seconds');
  expect((await app.health()).recording).toMatchObject({
    state: 'paused',
    paused_until: expect.stringMatching(/Z$/),
  });
  await app.reaches('recording');

  await app.cli('stop');
  writeFileSync(join(app.home, 'intent.json'), '{"format":1,"pau');
  expect((await (await app.connect()).json('health-check')).message).toMatch(
    /^Paused.*intent\.json is damaged.*afterimage resume/,
  );
});

test('i3lock and a blanked screen stop recording and the live tools', async () => {
  const { desktop, app, mcp } = await recordingTerminal();
  const locker = await desktop.launch('i3lock', ['--nofork', '--color', '336699']);
  const { pipeline } = await app.reaches('locked');
  const start_time = new Date().toISOString();
  for (const call of LIVE_CALLS) expect(await mcp.error(...call)).toMatch(/screen is locked/);
  expect((await app.search({ q: 'before', start_time })).why_empty).toMatch(/screen was locked/);
  expect((await app.health()).pipeline.frames_stored).toBe(pipeline.frames_stored + pipeline.text_backlog);

  process.kill(-locker.pid, 'SIGKILL');
  await app.reaches('recording');
  await app.find({ q: 'before', start_time });

  await desktop.run('xset', 's', '600', 's', 'activate');
  await app.reaches('locked');
  await desktop.run('xset', 's', 'reset');
  await app.reaches('recording');
});

const LOCKERS = {
  'a screen saver that is slow to answer': {
    variable: 'DBUS_SESSION_BUS_ADDRESS',
    name: 'org.gnome.ScreenSaver',
    serve(bus, state) {
      const description = { name: this.name, methods: { GetActive: ['', 'b'] } };
      bus.exportInterface(
        { GetActive: () => sleep(state.locked ? 1500 : 0, state.locked) },
        '/org/gnome/ScreenSaver',
        description,
      );
      return () => bus.sendSignal('/org/gnome/ScreenSaver', this.name, 'ActiveChanged', 'b', [state.locked]);
    },
  },
  logind: {
    variable: 'DBUS_SYSTEM_BUS_ADDRESS',
    name: 'org.freedesktop.login1',
    serve(bus, state) {
      const [path, name] = ['/org/freedesktop/login1/session/auto', 'org.freedesktop.login1.Session'];
      const session = Object.defineProperty({}, 'LockedHint', { get: () => state.locked });
      bus.exportInterface(session, path, { name, properties: { LockedHint: 'b' } });
      return () =>
        bus.sendSignal(path, 'org.freedesktop.DBus.Properties', 'PropertiesChanged', 'sa{sv}as', [
          name,
          [],
          ['LockedHint'],
        ]);
    },
  },
};

longTest.each(Object.keys(LOCKERS))(
  'nothing is recorded while %s says over D-Bus that the session is locked',
  async (key) => {
    const locker = LOCKERS[key];
    const state = { locked: false };
    let announce;
    const { desktop, app, mcp } = await recordingTerminal(async (desktop) => {
      const busAddress = `unix:path=${join(desktop.home, 'bus')}`;
      await desktop.launch('dbus-daemon', ['--session', `--address=${busAddress}`]);
      await eventually(() => desktop.run('test', '-S', join(desktop.home, 'bus')));
      const bus = dbus.createClient({ busAddress });
      onTestFinished(() => void bus.connection.end());
      await bus.requestName(locker.name, 0);
      announce = locker.serve(bus, state);
      return { [locker.variable]: busAddress };
    });

    state.locked = true;
    announce();
    await app.reaches('locked');
    await showSecret(desktop, mcp, /screen is locked/);
    state.locked = false;
    announce();
    await app.find({ q: 'afterwards' });
    expect((await app.search({ q: 'confession' })).data).toEqual([]);
  },
);
