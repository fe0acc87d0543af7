import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop, type } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { longTest, withLong } from '../support/long.js';
import { startMessagesApi } from '../support/messages-api.js';
import { toBitmap } from '../support/pictures.js';
import { connectToX } from '../support/x-client.js';

/** What must never be seen is red, and what must be seen is green, so one pixel of either tells. */
const [RED, GREEN] = [0xff0000, 0x00ff00];
const SCREEN = { width: 800, height: 500 };
const [WM_NAME, WM_CLASS, STRING, CARDINAL] = [39, 67, 31, 6];

async function coloursIn(image) {
  const { data } = await toBitmap(image);
  const found = { red: 0, green: 0 };
  for (let at = 0; at < data.length; at += 4) {
    if (data[at] > 200 && data[at + 1] < 50 && data[at + 2] < 50) found.red++;
    if (data[at] < 50 && data[at + 1] > 200 && data[at + 2] < 50) found.green++;
  }
  return found;
}

async function frameIds(app) {
  const { body } = await app.send('POST', '/raw_sql', {
    query: 'SELECT id FROM frames ORDER BY id LIMIT 1000',
  });
  return body.map(({ id }) => id);
}

const latestColours = async (app) => coloursIn(await app.frame((await frameIds(app)).at(-1)));
const seenLive = async (mcp, given) => coloursIn((await mcp.ok('view_screen', given)).images[0]);

/** Reads back every picture after `afterId`, and searches every file for the words. */
async function expectNothingKept(app, words, afterId = 0) {
  const ids = (await frameIds(app)).filter((id) => id > afterId);
  expect(ids.length).toBeGreaterThan(0);
  for (const id of ids) expect((await coloursIn(await app.frame(id))).red, `frame ${id}`).toBe(0);
  await app.cli('stop');
  const files = readdirSync(app.home, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const bytes = files
    .map((file) => readFileSync(join(file.parentPath, file.name), 'latin1').toLowerCase())
    .join();
  expect(words.filter((word) => bytes.includes(word))).toEqual([]);
  return bytes;
}

/** A window with no background, as toolkits make them: its pixels stay until it paints. */
function openWindow({ client, root }, title, [x, y, width, height], more = {}) {
  const [id, context] = [client.AllocID(), client.AllocID()];
  const window = {
    id,
    name: (text) => client.ChangeProperty(0, id, WM_NAME, STRING, 8, text),
    paint(colour) {
      client.ChangeGC(context, { foreground: colour });
      client.PolyFillRectangle(id, context, [0, 0, width, height]);
    },
  };
  client.CreateWindow(id, root, x, y, width, height, 0, 0, 0, 0, more);
  client.CreateGC(context, id);
  if (title) client.ChangeProperty(0, id, WM_CLASS, STRING, 8, 'sketch\0Sketch\0');
  window.name(title);
  client.MapWindow(id);
  return window;
}

test.each(withLong(['auto'], ['poll']))(
  'a window that is half covered, moves, opens a menu or flips its title is never kept (capture: %s)',
  async (capture) => {
    const desktop = await startDesktop(SCREEN);
    await desktop.openTerminal('Diary of quokka', ['-geometry', '30x6+20+20', '-bg', 'red']);
    await showInTerminal(desktop, 'marzipan');
    await desktop.openTerminal('Open', ['-geometry', '30x6+170+60']);
    await showInTerminal(desktop, 'plain sailing');
    const app = new App({ display: desktop.display, env: { AFTERIMAGE_CAPTURE: capture } });
    await app.record('--ignored-windows', 'diary');
    await app.find({ q: 'plain sailing' });
    const mcp = await app.connect();
    const x = await connectToX(desktop);
    /** Keeps the screen changing while live pictures are taken. */
    const whileWatched = async (step) => {
      let count = 0;
      const timer = setInterval(() => step(count++), 7);
      try {
        for (const until = Date.now() + 2500; Date.now() < until; ) expect((await seenLive(mcp)).red).toBe(0);
      } finally {
        clearInterval(timer);
      }
    };

    const moving = openWindow(x, 'Diary of wombat', [0, 0, 120, 80], { backgroundPixel: RED });
    const menu = openWindow(x, '', [650, 20, 100, 100], { backgroundPixel: RED, overrideRedirect: 1 });
    await desktop.focus('wombat');
    await whileWatched((count) => {
      x.client.MoveWindow(moving.id, (count * 97) % 650, 260 + ((count * 31) % 100));
      x.client[count % 3 === 0 ? 'MapWindow' : 'UnmapWindow'](menu.id);
    });
    x.client.MapWindow(menu.id);
    await sleep(1200);
    expect((await seenLive(mcp)).red).toBe(0);
    for (const { id } of [menu, moving]) x.client.DestroyWindow(id);

    const flipping = openWindow(x, 'Drawing', [0, 0, 100, 100]);
    await desktop.focus('Drawing');
    x.client.MoveWindow(flipping.id, 600, 300);
    await whileWatched((count) => {
      // The title is the excluded one for an instant only, and its pixels stay long after.
      if (count % 10 === 0) {
        flipping.name('Diary of numbat');
        flipping.paint(RED);
        flipping.name('Drawing');
      } else if (count % 10 === 9) flipping.paint(GREEN);
    });
    flipping.paint(GREEN);
    await eventually(async () => expect((await latestColours(app)).green).toBe(100 * 100));
    const bytes = await expectNothingKept(app, ['quokka', 'wombat', 'numbat', 'marzipan']);
    expect(bytes).toContain('sailing');
  },
);

test('no live tool shows or names an excluded window', async () => {
  const [desktop, api] = await Promise.all([startDesktop(SCREEN), startMessagesApi()]);
  const open = await desktop.openTerminal('Open', ['-geometry', '40x8+20+20']);
  await showInTerminal(desktop, 'plain sailing');
  const vault = await desktop.openTerminal('quokka', [
    '-class',
    'KeePassXC',
    '-geometry',
    '30x6+250+90',
    '-bg',
    'red',
  ]);
  await showInTerminal(desktop, 'marzipan');
  const mcp = await new App({ display: desktop.display }).connect({ env: api.env });

  const results = [
    await mcp.ok('list_windows'),
    await mcp.ok('view_screen'),
    await mcp.ok('view_screen', { window: 'Open' }),
    await mcp.ok('wait_for_screen', { until: 'text_appears', text: 'sailing' }),
    await mcp.ok('start_capture', { mode: 'fullscreen' }),
    await mcp.ok('capture_now'),
    await mcp.ok('analyze_screen', { query: 'What is there?' }),
    await mcp.ok('stop_capture'),
  ];
  const said = JSON.stringify([results.map(({ text }) => text), api.requests.map(({ body }) => body.system)]);
  expect(said).toContain('plain sailing');
  expect(said).not.toMatch(/quokka|keepass|marzipan/i);
  expect(api.requests[0].images.length).toBeGreaterThan(0);
  for (const image of [...results, ...api.requests].flatMap(({ images }) => images)) {
    expect((await coloursIn(image)).red).toBe(0);
  }
  expect(await mcp.error('view_screen', { window: 'quokka' })).toMatch(/No window matches/);
  expect(await mcp.error('start_capture', { mode: 'window', target: `0x${vault.toString(16)}` })).toMatch(
    /is excluded/,
  );

  await mcp.ok('start_capture', { mode: 'window', target: 'Open' });
  await desktop.xdotool('set_window', '--class', 'Bitwarden', String(open));
  await eventually(async () => expect(await mcp.error('capture_now')).toMatch(/is excluded by the user's/));
});

longTest('a window with a hole or an opacity does not hide an excluded one', async () => {
  const desktop = await startDesktop(SCREEN);
  const x = await connectToX(desktop);
  const app = new App({ display: desktop.display });
  writeFileSync(join(app.home, 'config.json'), '{ "AFTERIMAGE_IGNORED_WINDOWS": ["diary"] }');
  const mcp = await app.connect();
  for (const [title, colour] of [
    ['Diary', RED],
    ['Cover', GREEN],
  ]) {
    const { id } = openWindow(x, title, [0, 0, 200, 200], { backgroundPixel: colour });
    await desktop.focus(title);
    x.client.MoveWindow(id, 50, 50);
  }
  const cover = await desktop.focus('Cover');
  const showsCover = (expected) =>
    eventually(async () => {
      const { red, green } = await seenLive(mcp);
      // A live picture is lossy at the edges.
      expect([red, green > 190 * 190]).toEqual([0, expected]);
    });
  await showsCover(true);

  const opacity = await promisify(x.client.InternAtom).call(x.client, false, '_NET_WM_WINDOW_OPACITY');
  x.client.ChangeProperty(0, cover, opacity, CARDINAL, 32, [0x40000000]);
  await showsCover(false);
  x.client.DeleteProperty(cover, opacity);
  await showsCover(true);

  const shape = await promisify(x.client.require).call(x.client, 'shape');
  shape.Rectangles(shape.Op.Set, shape.Kind.Bounding, cover, 0, 0, [[0, 0, 200, 100]]);
  await showsCover(false);
});

test('a rule in config.json binds from the next frame, and a broken file captures nothing', async () => {
  const desktop = await startDesktop(SCREEN);
  await desktop.openTerminal('Ledger', ['-geometry', '30x6+20+20', '-bg', 'red']);
  const app = new App({ display: desktop.display });
  const configure = (text) => writeFileSync(join(app.home, 'config.json'), text);
  await app.record();
  await eventually(async () => expect((await latestColours(app)).red).toBeGreaterThan(0));
  const mcp = await app.connect();

  configure('{ "AFTERIMAGE_IGNORED_WINDOWS": ["XTerm::ledger"] }');
  await eventually(async () => expect((await latestColours(app)).red).toBe(0));
  const masked = (await frameIds(app)).at(-1);
  await showInTerminal(desktop, 'marzipan');
  expect((await seenLive(mcp)).red).toBe(0);

  configure('{ "AFTERIMAGE_IGNORED_WINDOWS": ["XTerm::ledger" ');
  await eventually(async () => expect(await mcp.error('view_screen')).toMatch(/nothing is captured/));
  await showInTerminal(desktop, 'nougat');

  configure('{ "AFTERIMAGE_INCLUDED_WINDOWS": ["Open"] }');
  await desktop.openTerminal('Open', ['-geometry', '30x6+400+200']);
  await showInTerminal(desktop, 'plain sailing');
  await app.find({ q: 'plain sailing' });
  await expectNothingKept(app, ['marzipan', 'nougat'], masked - 1);
});

test('an incognito window stays masked as it browses and after a pause, and a URL rule masks every browser window', async () => {
  const desktop = await startDesktop(SCREEN);
  const page = (name, colour) => {
    const file = join(desktop.home, `${colour}.html`);
    writeFileSync(file, `<title>${name}</title><body style="background: ${colour}">`);
    return `file://${file}`;
  };
  const chromium = (...args) =>
    desktop.launch('chromium', [
      ...(process.getuid() === 0 ? ['--no-sandbox', '--test-type'] : []),
      ...['--no-first-run', '--disable-gpu', '--disable-background-networking', '--disable-component-update'],
      ...['--disable-sync', `--user-data-dir=${join(desktop.home, 'profile')}`, ...args],
    ]);
  const app = new App({ display: desktop.display });
  await app.record();
  const mcp = await app.connect();
  await chromium(page('Meadow', 'lime'));
  await desktop.focus('^Meadow');
  await eventually(async () => expect((await latestColours(app)).green).toBeGreaterThan(0));

  await desktop.xdotool('key', 'ctrl+shift+n');
  const incognito = await desktop.focus('^New Incognito');
  await mcp.ok('list_windows');
  await type(desktop, `${page('quokka', 'red')}\n`);
  await desktop.focus('^quokka');
  await app.cli('pause');
  await app.reaches('paused');
  await app.cli('resume');
  await mcp.ok('wait_for_screen', { until: 'settles' });
  expect((await seenLive(mcp)).red).toBe(0);
  expect(await mcp.error('view_screen', { window: String(incognito) })).toMatch(/is excluded/);
  await desktop.xdotool('key', 'ctrl+shift+w');
  await eventually(async () => expect((await seenLive(mcp)).green).toBeGreaterThan(0));

  writeFileSync(join(app.home, 'config.json'), '{ "AFTERIMAGE_IGNORED_URLS": ["clinic.example"] }');
  await eventually(async () => expect((await seenLive(mcp)).green).toBe(0));
  await eventually(async () => expect((await latestColours(app)).green).toBe(0));
  const health = await app.health();
  expect(health.message).toContain('Every browser window is masked');
  expect(JSON.stringify(health)).not.toContain('clinic');
  await expectNothingKept(app, ['quokka']);
});
