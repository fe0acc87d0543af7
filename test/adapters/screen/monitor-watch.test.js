import { expect, test } from 'vitest';
import { MonitorWatch } from '../../../src/adapters/screen/monitor-watch.ts';
import { createBitmap, crop, paste } from '../../../src/domain/pixels/bitmap.ts';
import { differences } from '../../../src/domain/pixels/diff.ts';
import { intersect, shift, subtract, subtractAll } from '../../../src/domain/pixels/rect.ts';
import { pasteRuns } from '../../../src/domain/pixels/runs.ts';
import { panesIn } from '../../../src/domain/screen/layout.ts';
import { rect } from '../../support/canvas.js';
import { page, photo, plain, rgb, show, writeLetter } from '../codec/scenery.js';

const SCREEN = rect(0, 0, 900, 600);
const MONITOR = { name: 'one', bounds: SCREEN, scale: 1, primary: true };
const PLAYER = rect(205, 110, 410, 250);
const TICK_MS = 100;

/** A watched page of text on a clock of its own, with a player that draws at every tick while it has a place. */
class Desk {
  screen = page(SCREEN, 1);
  /** The screen as the changes tell it. */
  told = createBitmap(SCREEN);
  changes = [];
  windows = [];
  player;
  #watch = new MonitorWatch(MONITOR);
  #now = 0;
  #feed = {
    fetch: async (_, rects) => rects.map((area) => crop(this.screen, area)),
    layout: async () => ({ monitors: [MONITOR], windows: this.windows }),
  };

  static async start() {
    const desk = new Desk();
    await desk.pass(1000);
    return desk;
  }

  draw(area, content) {
    show(this.screen, area, content);
    this.#watch.drawn(area, this.#now);
  }

  /** Gives the changes reported meanwhile. */
  async pass(ms) {
    const before = this.changes.length;
    for (const end = this.#now + ms; this.#now < end; this.#now += TICK_MS) {
      if (this.player) this.#play();
      this.#watch.arranged(panesIn(this.windows, MONITOR), this.#now);
      const change = this.#watch.dueAt(0) <= this.#now && (await this.#watch.look(this.#feed, this.#now));
      if (!change) continue;
      for (const patch of change.patches) pasteRuns(this.told, patch);
      this.changes.push(change);
    }
    return this.changes.slice(before);
  }

  /** Where the changes have not told what is on the screen, apart from the video. */
  untold() {
    const exact = subtractAll([SCREEN], this.changes.at(-1).video);
    return exact.flatMap((area) => differences(this.told, crop(this.screen, area)));
  }

  #play() {
    const picture = createBitmap(SCREEN);
    paste(picture, { ...photo(this.player, this.#now), ...this.player });
    const covers = this.windows.map(({ frame }) => frame);
    for (const part of subtractAll([this.player], covers)) this.draw(part, crop(picture, part));
  }
}

const touches = ({ patches }, area) => patches.some((patch) => intersect(patch, area));

test('a video is marked to the pixel in its first frame, and again in the first after a scroll', async () => {
  const desk = await Desk.start();
  for (const [seed, player] of [PLAYER, shift(PLAYER, 0, -77)].entries()) {
    desk.draw(SCREEN, page(SCREEN, seed + 2));
    desk.player = player;
    expect((await desk.pass(2000)).map(({ video }) => video)).toEqual([[player]]);
    expect(desk.untold()).toEqual([]);
  }
});

test('a window in front of a video is no part of it, and what it uncovers is at once', async () => {
  const desk = await Desk.start();
  desk.player = PLAYER;
  await desk.pass(2000);
  const frame = rect(450, 250, 300, 200);
  desk.windows = [{ id: 1, app: 'a', title: 't', frame, bounds: frame, focused: true, furniture: false }];
  desk.draw(frame, photo(frame, 7));
  const [covered] = await desk.pass(1000);
  expect(covered.video).toEqual(subtract(PLAYER, frame));

  desk.windows = [];
  desk.draw(frame, page(frame, 3));
  expect((await desk.pass(1500)).map(({ video }) => video)).toEqual([[PLAYER]]);
});

test('text that changes around a video is told at once, and does not hurry the video', async () => {
  const desk = await Desk.start();
  desk.player = PLAYER;
  await desk.pass(1500);
  desk.draw(SCREEN, page(SCREEN, 2));
  const scrolled = await desk.pass(500);
  // It starts in a tile that the video shares.
  const word = rect(PLAYER.x + PLAYER.width + 2, 200, 60, 20);
  const letters = plain(word, rgb(255, 255, 255));
  for (let x = 0; x < word.width; x += 10) writeLetter(letters, x, x, 2);
  desk.draw(word, letters);
  const typed = await desk.pass(500);
  expect([...scrolled, ...typed].map((change) => touches(change, PLAYER))).toEqual([false, false]);
  expect(desk.untold()).toEqual([]);
  expect((await desk.pass(5000)).map((change) => touches(change, PLAYER))).toEqual([true]);
});

test('a paused video ends up exact', async () => {
  const desk = await Desk.start();
  desk.player = PLAYER;
  await desk.pass(2000);
  expect(desk.changes.at(-1).video).toEqual([PLAYER]);
  desk.player = undefined;
  expect((await desk.pass(2000)).map(({ video }) => video)).toEqual([[]]);
  expect(desk.untold()).toEqual([]);
});

test('a photograph is never video, nor is text that never stops scrolling', async () => {
  const desk = await Desk.start();
  desk.draw(PLAYER, photo(PLAYER, 1));
  await desk.pass(1000);
  for (let seed = 2; seed < 32; seed++) {
    desk.draw(SCREEN, page(SCREEN, seed));
    await desk.pass(TICK_MS);
  }
  expect(desk.changes.map(({ video }) => video)).toEqual([[], [], [], []]);
});

test('a card of text on a moving background is no part of the video', async () => {
  const desk = await Desk.start();
  const card = rect(300, 200, 280, 160);
  for (let seed = 0; seed < 15; seed++) {
    desk.draw(SCREEN, photo(SCREEN, seed));
    desk.draw(card, page(card, 1));
    await desk.pass(TICK_MS);
  }
  const { video } = desk.changes.at(-1);
  expect(video).not.toEqual([]);
  expect(video.filter((area) => intersect(area, rect(304, 202, 200, 150)))).toEqual([]);
});
