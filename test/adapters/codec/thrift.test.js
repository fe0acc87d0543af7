import sharp from 'sharp';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { decodeFrame } from '../../../src/adapters/codec/decode.ts';
import { whole } from '../../../src/domain/pixels/rect.ts';
import { Recording } from './recording.js';
import { LINE_HEIGHT, page, photo, plain, rgb, show, writeLetter } from './scenery.js';

const SIZE = { width: 800, height: 500 };
const SCREEN = whole(SIZE);
const HEADER = { x: 0, y: 0, width: 800, height: 41 };
const SIDEBAR = { x: 0, y: 41, width: 203, height: 459 };
const CONTENT = { x: 203, y: 41, width: 597, height: 459 };

let recording;
let screen;
const store = async () => (await recording.add(screen)).record.length;

beforeEach(() => {
  recording = new Recording();
  screen = plain(SIZE, rgb(255, 255, 255));
});

afterEach(async () => expect(await recording.inexactFrames()).toEqual([]));

it('an unchanged frame costs four bytes', async () => {
  screen = page(SIZE, 1);
  await store();
  expect(await store()).toBe(4);
});

it('a typed character costs tens of bytes', async () => {
  show(screen, CONTENT, page(CONTENT, 1));
  await store();
  for (let letter = 0; letter < 10; letter++) {
    writeLetter(screen, letter, 10 + letter * 10, 100);
    expect(await store()).toBeLessThan(100);
  }
});

it('new text in a known font costs far less than its first page', async () => {
  const pane = { ...CONTENT, height: 8 * LINE_HEIGHT };
  show(screen, pane, page(pane, 1));
  const first = await store();
  show(screen, pane, page(pane, 2));
  expect(await store()).toBeLessThan(first * 0.6);
});

// No dictionary can help with a photo, so these are small only if the motion itself was found.
it.each([
  ['down', 0, 7],
  ['up', 0, -7],
  ['sideways', 9, 0],
])('a pane that scrolls %s under a fixed header and sidebar costs its new edge', async (_, dx, dy) => {
  const content = photo({ width: 700, height: 560 }, 1);
  show(screen, HEADER, page(HEADER, 1));
  show(screen, SIDEBAR, photo(SIDEBAR, 2));
  show(screen, CONTENT, content, 50, 50);
  const key = await store();
  show(screen, CONTENT, content, 50 + dx, 50 + dy);
  expect(await store()).toBeLessThan(key / 50);
});

it('two panes that scroll differently cost their new edges', async () => {
  const [left, right] = [1, 2].map((seed) => photo({ width: 600, height: 560 }, seed));
  show(screen, SIDEBAR, left, 0, 50);
  show(screen, CONTENT, right, 0, 50);
  const key = await store();
  show(screen, SIDEBAR, left, 0, 44);
  show(screen, CONTENT, right, 0, 55);
  expect(await store()).toBeLessThan(key / 50);
});

it('text that scrolls by a line costs about a line', async () => {
  const text = page({ width: 597, height: 600 }, 1);
  show(screen, SIDEBAR, page(SIDEBAR, 2, rgb(240, 240, 240)));
  show(screen, CONTENT, text);
  const key = await store();
  show(screen, CONTENT, text, 0, LINE_HEIGHT);
  expect(await store()).toBeLessThan(key / 8);
});

it('a window dragged over a wallpaper that was seen before costs almost nothing', async () => {
  const wallpaper = photo(SIZE, 1);
  const window = page({ width: 320, height: 210 }, 1);
  show(screen, SCREEN, wallpaper);
  await store();
  show(screen, SCREEN, window, -40, -30);
  await store();
  for (const [x, y] of [
    [77, 61],
    [430, 250],
  ]) {
    show(screen, SCREEN, wallpaper);
    show(screen, SCREEN, window, -x, -y);
    expect(await store()).toBeLessThan(200);
  }
});

it('switching back to any of several windows costs almost nothing', async () => {
  const windows = [1, 2, 3].map((seed) => page(CONTENT, seed));
  for (const window of windows) {
    show(screen, CONTENT, window);
    await store();
  }
  for (const window of windows) {
    show(screen, CONTENT, window);
    expect(await store()).toBeLessThan(200);
  }
});

it('scrolling back to text and a picture seen earlier costs almost nothing', async () => {
  const article = page({ width: 597, height: 1200 }, 1);
  const picture = { x: 40, y: 10 * LINE_HEIGHT, width: 400, height: 10 * LINE_HEIGHT };
  show(article, { ...picture, x: 0, width: 597 }, plain(article, rgb(255, 255, 255)));
  show(article, picture, photo(picture, 1));
  const pane = { ...CONTENT, height: 25 * LINE_HEIGHT };
  for (const lines of [0, 12, 24]) {
    show(screen, pane, article, 0, lines * LINE_HEIGHT);
    await store();
  }
  show(screen, pane, article, 0, 3 * LINE_HEIGHT);
  expect(await store()).toBeLessThan(250);
});

it('a chain ends when its frames grow dear to fetch, and when it grows long', async () => {
  const chainLengths = () => recording.frames.map(({ chain }) => chain.length);
  const pane = { x: 0, y: 0, width: 120, height: 100 };
  for (let seed = 0; seed < 20; seed++) {
    show(screen, pane, photo(pane, seed));
    await store();
  }
  expect(Math.max(...chainLengths())).toBeGreaterThan(2);
  expect(Math.max(...chainLengths())).toBeLessThan(20);

  const idle = new Recording();
  const dot = plain({ width: 1, height: 1 }, rgb(0, 0, 0));
  for (let frame = 0; frame < 600; frame++) await idle.add(dot);
  expect(idle.frames.filter(({ startsChain }) => startsChain).length).toBeGreaterThan(1);
});

it('a large video is stored at half its size, and comes back in its place', async () => {
  const video = { x: 11, y: 7, width: 1401, height: 801 };
  screen = plain({ width: 1500, height: 900 }, rgb(255, 255, 255));
  show(screen, video, photo(video, 1));
  const { record, chain } = await recording.add(screen, { video: [video] });
  const jpeg = record.subarray(Buffer.from(record).indexOf('ffd8ff', 'hex'));
  expect(await sharp(jpeg).metadata()).toMatchObject({ width: 701, height: 401 });
  const { data } = await decodeFrame(chain);
  const error = data.reduce((sum, byte, at) => sum + Math.abs(byte - screen.data[at]), 0);
  expect(error / data.length).toBeLessThan(4);
});
