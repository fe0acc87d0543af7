import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { shoot } from '../../../src/adapters/screen/shoot.ts';
import { VeiledScreen } from '../../../src/adapters/screen/veiled-screen.ts';
import { Watcher } from '../../../src/adapters/screen/watcher.ts';
import { createBitmap, crop, pixelWords } from '../../../src/domain/pixels/bitmap.ts';
import { intersect, shift } from '../../../src/domain/pixels/rect.ts';
import { pixelArea } from '../../../src/domain/screen/layout.ts';

const RULES = {
  ignoredWindows: ['diary'],
  includedWindows: [],
  ignoredUrls: [],
  defaultExclusions: true,
  redactSecrets: true,
};
const MONITOR = { name: 'one', bounds: { x: 0, y: 0, width: 200, height: 100 }, scale: 1, primary: true };
const WHITE = -1;
const LEFT = { x: 10, y: 10, width: 60, height: 40 };
const RIGHT = { x: 120, y: 10, width: 60, height: 40 };

function surface(id, title, box, more) {
  return { id, outerId: id, program: id, app: 'Editor', title, role: 'window', box, solid: [box], ...more };
}

/** A white screen whose windows are what the script says. `during` runs in the middle of the next grab. */
class ScriptedScreen {
  monitors = [MONITOR];
  hidden = [];
  moves = [];
  retitlings = [];
  drawings = [];
  fetched = [];

  constructor(surfaces) {
    this.surfaces = surfaces;
  }

  async layout() {
    const { monitors, surfaces, hidden, unlisted } = this;
    const windows = surfaces
      .filter(({ role }) => role !== 'popup')
      .map(({ id, app, title, box }, index) => ({
        id,
        app,
        title,
        pid: id,
        bounds: box,
        frame: box,
        focused: index === 0,
        furniture: false,
      }));
    return { monitors, windows, hiddenIds: [], surfaces, hidden, unlisted };
  }

  async stirs() {
    return { moves: this.moves.splice(0), retitlings: this.retitlings.splice(0) };
  }

  async grab(_, rect) {
    const { during } = this;
    this.during = undefined;
    await during?.(performance.now());
    const bitmap = createBitmap(rect);
    pixelWords(bitmap).fill(WHITE);
    return { ...bitmap, x: rect.x, y: rect.y };
  }

  grabWindow({ bounds }) {
    return this.grab(MONITOR, bounds);
  }

  async user() {
    return { locked: false, idleMs: 0 };
  }

  withFeed() {
    this.feed = {
      next: async (_, waitMs) => (this.drawings.length > 0 ? this.drawings.splice(0) : sleep(waitMs, [])),
      acknowledge() {},
      fetch: (monitor, rects) => {
        this.fetched.push(...rects);
        return Promise.all(rects.map((rect) => this.grab(monitor, rect)));
      },
    };
    return this;
  }
}

function veiled(bare, rules) {
  const screen = new VeiledScreen(bare);
  screen.obey({ ...RULES, ...rules });
  return screen;
}

function maskedIn(bitmap, rect = { ...bitmap, x: 0, y: 0 }) {
  return pixelWords(crop(bitmap, rect)).filter((word) => word !== WHITE).length;
}

const grab = (screen, monitor = MONITOR) => screen.grab(monitor, pixelArea(monitor));
const size = ({ width, height }) => width * height;
const diary = (box = LEFT) => surface(1, 'My diary', box);
const notes = (box = LEFT) => surface(1, 'Notes', box);
const cover = (box = LEFT) => surface(2, 'Cover', box);

test.each([
  ['appears', [], () => ({ surfaces: [diary()] })],
  ['closes', [diary()], () => ({ surfaces: [] })],
  ['moves away', [diary()], () => ({ surfaces: [diary(RIGHT)] })],
  ['moves here', [diary(RIGHT)], () => ({ surfaces: [diary()] })],
  ['is raised', [cover(), diary()], () => ({ surfaces: [diary(), cover()] })],
  ['gets its title', [notes()], () => ({ surfaces: [diary()] })],
  ['loses its title', [diary()], () => ({ surfaces: [notes()] })],
  ['loses its title and moves here', [diary(RIGHT)], () => ({ surfaces: [notes()] })],
  ['comes here and goes back', [diary(RIGHT)], (at) => ({ moves: [{ outerId: 1, at, box: LEFT }] })],
  [
    'is uncovered and covered again',
    [cover(), diary()],
    (at) => ({ moves: [{ outerId: 2, at, box: RIGHT }] }),
  ],
  ['opens and closes', [], (at) => ({ moves: [{ outerId: 1, at, box: LEFT, leftAt: at }] })],
  [
    'gets its title and loses it',
    [notes()],
    (at) => ({ retitlings: [{ id: 1, at, titles: ['My diary', 'Notes'] }] }),
  ],
  [
    'has a title that nobody reads',
    [notes()],
    (at) => ({ retitlings: [{ id: 1, at, titles: [], missedAt: at }] }),
  ],
])('an excluded window that %s during a grab is masked', async (_, surfaces, change) => {
  const bare = new ScriptedScreen(surfaces);
  bare.during = (at) => Object.assign(bare, change(at));
  const picture = await grab(veiled(bare));
  expect(maskedIn(picture, LEFT)).toBe(size(LEFT));
  expect(maskedIn(picture, { x: 0, y: 60, width: 200, height: 40 })).toBe(0);
});

test('a grab that outlasts a lingering mask keeps it', async () => {
  const bare = new ScriptedScreen([diary()]);
  const screen = veiled(bare);
  bare.during = async () => {
    bare.surfaces = [];
    await screen.repainted();
  };
  expect(maskedIn(await grab(screen))).toBe(size(LEFT));
  expect(maskedIn(await grab(screen))).toBe(0);
});

test('only what is surely solid hides an excluded window', async () => {
  const above = shift(LEFT, 30, 0);
  const behind = async (more) =>
    maskedIn(await grab(veiled(new ScriptedScreen([{ ...cover(above), ...more }, diary()]))));
  expect(await behind()).toBe(size(LEFT) - size(intersect(LEFT, above)));
  expect(await behind({ solid: [] })).toBe(size(LEFT));
});

test('on a scaled monitor left of the primary one, a mask is rounded outwards', async () => {
  const monitor = { name: 'two', bounds: { x: -100, y: 0, width: 100, height: 100 }, scale: 1.5 };
  const picture = await grab(
    veiled(new ScriptedScreen([diary({ x: -9, y: 1, width: 50, height: 2 })])),
    monitor,
  );
  expect(maskedIn(picture, { x: 136, y: 1, width: 14, height: 4 })).toBe(56);
  expect(maskedIn(picture)).toBe(56);
});

test('dialogs, menus and task bars go with their window, even a minimised one', async () => {
  const at = (x) => ({ x, y: 70, width: 10, height: 10 });
  const bare = new ScriptedScreen([
    surface(5, '', at(0), { role: 'popup', program: 3, ownerId: 0 }),
    surface(4, '', at(20), { role: 'popup', program: 2, ownerId: 0 }),
    surface(3, 'Save as', at(40), { ownerId: 1 }),
    surface(6, 'Tasks', at(60), { role: 'panel' }),
    cover(),
  ]);
  bare.hidden = [diary()];
  const { bitmap, panes } = await shoot(veiled(bare), {});
  expect([0, 20, 40, 60].map((x) => maskedIn(bitmap, at(x)))).toEqual([100, 0, 100, 100]);
  expect(panes.map(({ title }) => title)).toEqual(['', '', 'Cover']);
});

test('with included windows, all else is masked but their own menus', async () => {
  const menu = { x: 0, y: 70, width: 10, height: 10 };
  const bare = new ScriptedScreen([
    surface(3, '', menu, { role: 'popup', program: 1, ownerId: 0 }),
    notes(),
    cover(RIGHT),
  ]);
  const picture = await grab(veiled(bare, { includedWindows: ['notes'] }));
  expect(maskedIn(picture, LEFT) + maskedIn(picture, menu)).toBe(0);
  expect(maskedIn(picture)).toBe(size(MONITOR.bounds) - size(LEFT) - size(menu));
});

test('a window picture shows no excluded window over it, and fails if its own becomes excluded', async () => {
  const bare = new ScriptedScreen([diary(shift(LEFT, 50, 0)), cover()]);
  const screen = veiled(bare);
  expect(maskedIn((await shoot(screen, { window: 'cover' })).bitmap)).toBe(10 * 40);
  await expect(shoot(screen, { window: 'diary' })).rejects.toThrow(/No window matches/);
  await expect(shoot(screen, { window: '0x1' })).rejects.toThrow(/0x1 is excluded/);
  bare.during = () => Object.assign(bare, { surfaces: [surface(2, 'Old diary', LEFT)] });
  await expect(shoot(screen, { windowId: 2 })).rejects.toThrow(/0x2 is excluded/);
});

test('windows that cannot be listed stop capture only if the user has set a rule', async () => {
  const bare = Object.assign(new ScriptedScreen([]), { unlisted: 'access denied' });
  await expect(grab(veiled(bare))).rejects.toThrow(/cannot be listed \(access denied\)/);
  expect(maskedIn(await grab(veiled(bare, { ignoredWindows: [] })))).toBe(0);
});

test('a title loses its secrets after the rules have seen them', async () => {
  const bare = new ScriptedScreen([surface(1, 'Card 4111 1111 1111 1111', LEFT)]);
  const title = async (rules) => (await veiled(bare, rules).layout()).windows[0].title;
  expect(await title()).toMatch(/^Card \D+$/);
  expect(await title({ redactSecrets: false })).toContain('4111');
  expect(await title({ ignoredWindows: ['4111 1111'] })).toBe('');
});

const LOOK = { waitMs: 700, minIntervalMs: 0, fresh: false, monitors: [] };

test('drawing under a mask is not fetched, and the area is once the mask has ended', async () => {
  const bare = new ScriptedScreen([diary()]).withFeed();
  const watcher = new Watcher(veiled(bare));
  expect((await watcher.look({ ...LOOK, fresh: true })).focused).toEqual({
    id: 1,
    app: 'Excluded',
    title: '',
  });
  await watcher.look(LOOK);
  bare.fetched = [];
  bare.drawings = [{ monitor: 'one', rect: LEFT }];
  bare.surfaces = [surface(1, 'My diary, page 2', LEFT)];
  expect((await watcher.look(LOOK)).changes).toEqual([]);
  expect(bare.fetched).toEqual([]);

  bare.surfaces = [notes()];
  const { changes } = await watcher.look({ ...LOOK, waitMs: 30_000 });
  expect(changes[0].panes[0].title).toBe('Notes');
  expect(changes[0].patches.reduce((sum, patch) => sum + size(patch), 0)).toBeGreaterThanOrEqual(size(LEFT));
});
