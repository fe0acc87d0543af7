import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { differences } from '../../src/domain/pixels/diff.ts';
import { App } from '../support/app.js';
import { openPage, place, showInTerminal, startDesktop, type } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { longTest, withLong } from '../support/long.js';
import { sizeOf, toBitmap } from '../support/pictures.js';
import { processesOf } from '../support/processes.js';

const stored = async (app) => (await app.health()).pipeline.frames_stored;

function rows(app, sql) {
  const db = new DatabaseSync(join(app.home, 'history.sqlite'), { readOnly: true });
  try {
    return db.prepare(sql).all();
  } finally {
    db.close();
  }
}

/** Waits until the count of frames holds for some seconds, and gives it. */
function steadyFrames(app, desktop, seconds) {
  return eventually(async () => {
    const before = await stored(app);
    await desktop.run('sleep', String(seconds));
    expect((await app.health()).pipeline).toMatchObject({ frames_stored: before, text_backlog: 0 });
    return before;
  });
}

test('a monitor that is unplugged, replugged and resized keeps its identity, and none for a while is a state', async () => {
  const desktop = await startDesktop({ width: 3440, height: 721 });
  const plug = (name, width, x) =>
    desktop.run(
      'xrandr',
      '--setmonitor',
      name,
      `${width}/300x721/200+${x}+0`,
      name === 'DP-1' ? 'screen' : 'none',
    );
  const unplug = (name) => desktop.run('xrandr', '--delmonitor', name);
  await desktop.openTerminal('Left', ['-geometry', '40x8+10+10']);
  await showInTerminal(desktop, 'western shore');
  const right = await desktop.openTerminal('Right', ['-geometry', '40x8+2600+10']);
  await showInTerminal(desktop, 'eastern shore');
  await plug('DP-1', 2560, 0);
  await plug('DP-2', 880, 2560);
  await place(desktop, right, 2600, 10);
  const app = new App({ display: desktop.display });
  await app.record();
  const west = await app.find({ q: 'western shore', device_name: 'DP-1' });
  expect(await sizeOf(await app.frame(west.frame_id))).toMatchObject({ width: 2560, height: 721 });
  await app.find({ q: 'eastern shore', device_name: 'DP-2' });
  expect((await app.search({ q: 'western eastern' })).data).toEqual([]);

  await unplug('DP-2');
  await eventually(async () => expect((await app.health()).monitors).toEqual(['DP-1']));
  expect((await app.search({ q: 'eastern', start_time: new Date().toISOString() })).data).toEqual([]);
  await showInTerminal(desktop, 'narrow strait');
  await plug('DP-2', 601, 2560);
  await place(desktop, right, 2600, 10);
  const { frame_id } = await app.find({ q: 'narrow strait', device_name: 'DP-2' });
  expect(await sizeOf(await app.frame(frame_id))).toMatchObject({ width: 601, height: 721 });

  await app.record('--monitor-id', '2');
  await unplug('DP-2');
  expect((await app.reaches('waiting')).message).toMatch(/no monitor "DP-2"/);
  await showInTerminal(desktop, 'open water');
  await plug('DP-2', 880, 2560);
  await place(desktop, right, 2600, 10);
  await app.find({ q: 'open water' });
  expect(rows(app, 'SELECT name FROM monitors ORDER BY name').map(({ name }) => name)).toEqual([
    'DP-1',
    'DP-2',
  ]);
});

test.each(withLong(['auto'], ['poll']))(
  'a blinking caret makes no frames, and one changed digit makes one (%s)',
  async (mode) => {
    const desktop = await startDesktop();
    await openPage(
      desktop,
      'Form',
      '<input autofocus style="font:20px sans-serif" value="room 4" onfocus="this.selectionStart=9">',
    );
    const app = new App({ display: desktop.display, env: { AFTERIMAGE_CAPTURE: mode } });
    await app.record('--idle-capture-interval-ms', '700');
    await type(desktop, '2');
    await app.find({ q: 'room 42' });
    await steadyFrames(app, desktop, 4);
    await desktop.xdotool('key', 'BackSpace', '7');
    await app.find({ q: 'room 47' });
  },
);

longTest(
  'video and a timer starve nothing, video is stored now and then, and its last picture exactly',
  async () => {
    const desktop = await startDesktop();
    const page = `<p id="clock" style="font:18px sans-serif"></p><canvas id="c" width="384" height="288"></canvas><script>
    const g = c.getContext('2d'), image = g.createImageData(384, 288);
    let turn = 0;
    const film = setInterval(() => {
      turn++;
      image.data.forEach((_, i) => { const x = (i >> 2) % 384, y = i / 1536 | 0; image.data[i] = i % 4 === 3 ? 255 : 128 + 60 * Math.sin((x + turn * (1 + i % 4)) / 23) + 60 * Math.cos((y + turn) / 17); });
      g.putImageData(image, 0, 0);
    }, 50);
    let seconds = 0;
    const timer = setInterval(() => { clock.textContent = 'elapsed ' + ++seconds; }, 1000);
    onkeydown = ({ key }) => clearInterval(key === 't' ? timer : film);</script>`;
    await openPage(desktop, 'Cinema', page, { size: '500,480' });
    await desktop.openTerminal('Notes', ['-geometry', '50x10+600+50']);
    const app = new App({ display: desktop.display });
    await app.record();
    await app.find({ q: 'elapsed' });
    await showInTerminal(desktop, 'marginal remark');
    await app.find({ q: 'marginal remark' });

    await desktop.focus('Cinema');
    await desktop.xdotool('key', 't');
    // Without a limit of its own, something that never settles would get a frame every 1.2 s.
    await eventually(() => {
      const [newest, before] = rows(app, 'SELECT at FROM frames ORDER BY id DESC LIMIT 2');
      expect(newest.at - before.at).toBeGreaterThan(4500);
    });

    await desktop.xdotool('key', 'f');
    await steadyFrames(app, desktop, 2);
    const shot = join(desktop.home, 'shot.png');
    await desktop.run(
      'ffmpeg',
      '-f',
      'x11grab',
      '-draw_mouse',
      '0',
      '-i',
      desktop.display,
      '-frames:v',
      '1',
      shot,
    );
    const [{ id }] = rows(app, 'SELECT max(id) AS id FROM frames');
    const [frame, screen] = [await toBitmap(await app.frame(id)), await toBitmap(shot)];
    expect(differences(screen, { ...frame, x: 0, y: 0 })).toEqual([]);
  },
);

longTest('an empty desktop is reported as blank, and is healthy once a window opens', async () => {
  const desktop = await startDesktop();
  const app = new App({ display: desktop.display });
  await app.record();
  await eventually(async () =>
    expect(await app.health()).toMatchObject({ status: 'degraded', message: expect.stringMatching(/blank/) }),
  );
  await desktop.openTerminal('Morning');
  await showInTerminal(desktop, 'good morning');
  await eventually(async () => expect((await app.health()).status).toBe('healthy'));
});

longTest('after a sleep the screen is opened again, and the gap is neither seen nor counted', async () => {
  const desktop = await startDesktop();
  await desktop.openTerminal('Night');
  await showInTerminal(desktop, 'long winter');
  const app = new App({ display: desktop.display });
  await app.record('--idle-capture-interval-ms', '200');
  await app.find({ q: 'long winter' });

  const [sleepers, [child]] = [
    processesOf(app.home, /daemon$|workers\/screen/),
    processesOf(app.home, /workers\/screen/),
  ];
  for (const pid of sleepers) process.kill(pid, 'SIGSTOP');
  const midnight = Date.now() + 5000;
  await desktop.run('sleep', '11');
  for (const pid of sleepers) process.kill(pid, 'SIGCONT');
  await eventually(() =>
    expect(processesOf(app.home, /workers\/screen/).filter((pid) => pid !== child)).toHaveLength(1),
  );
  await app.find({ q: 'long winter', start_time: new Date().toISOString() });

  const then = new Date(midnight).toISOString();
  expect((await app.search({ q: 'long winter', start_time: then, end_time: then })).data).toEqual([]);
  await app.cli('stop');
  const spans = rows(app, 'SELECT started_at, ended_at FROM presence');
  expect(spans.map(({ started_at, ended_at }) => [started_at < midnight, ended_at < midnight])).toEqual([
    [true, true],
    [false, false],
  ]);
});
