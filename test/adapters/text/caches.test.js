import { beforeAll, describe, expect, it } from 'vitest';
import { TextReader } from '../../../src/adapters/text/reader.ts';
import { crop, paste } from '../../../src/domain/pixels/bitmap.ts';
import { MAX_SURFACES } from '../../../src/domain/text/page-reader.ts';
import { renderPage } from './render.js';

const WARMING = [
  'In the morning I will turn the modern lamp on, and learn some more.',
  'It is Only October, Oliver said. Include all 10 items In Order 2041.',
  'From room 170 to room 402 we call them, burning 47 or 42 candles.',
  'If a small firm returns 1047 forms, It Ought to earn 720 more.',
];
const TWINS = [
  'modern modem burn bum corner comer',
  'Order 100 Oct 2010 Only 40',
  'Include 11 small Items in all 1 Inn',
  'total 42 total 47 then 4742 and 4247',
  'a man am an i t it in to into',
];
const FONTS = ['15px Liberation Sans', '14px DejaVu Sans', '17px Liberation Serif', '14px DejaVu Sans Mono'];
const HALF = 150;

const paragraph = (lines) => `<div style="height:${HALF}px">${lines.join('<br>')}</div>`;
const PAGE = `<body style="margin:0 10px">${FONTS.map(
  (font) => `<div style="font:${font};line-height:26px">${paragraph(WARMING)}${paragraph(TWINS)}</div>`,
).join('')}`;
const SIZE = { width: 700, height: 2 * HALF * FONTS.length + 200 };

const half = (page, index) => crop(page, { x: 0, y: index * HALF, width: SIZE.width, height: HALF });
const texts = (lines) => lines.map(({ text }) => text);

const pages = {};
beforeAll(async () => {
  pages.whole = await renderPage(PAGE, SIZE);
  pages.fractional = await renderPage(PAGE, { ...SIZE, fractional: true, lcd: true });
});

describe.each(['whole', 'fractional'])('with glyphs at %s pixels, warm caches', (placing) => {
  const reader = new TextReader();

  it.each(FONTS)('tell near twins apart and keep spaces in %s', async (font) => {
    const index = 2 * FONTS.indexOf(font);
    expect(texts(await reader.read({ bitmap: half(pages[placing], index) }))).toEqual(WARMING);
    const { matchedGlyphs } = reader.counters();
    expect(texts(await reader.read({ bitmap: half(pages[placing], index + 1) }))).toEqual(TWINS);
    // Or the model would be what is tested.
    const glyphs = TWINS.join('').replaceAll(' ', '').length;
    expect(reader.counters().matchedGlyphs - matchedGlyphs).toBeGreaterThan(0.7 * glyphs);
  });
});

it('reads lines that have moved without the model, and the same', async () => {
  const reader = new TextReader();
  const before = await reader.read({ bitmap: half(pages.whole, 0) });
  const { modelRuns } = reader.counters();
  const after = await reader.read({
    bitmap: crop(pages.whole, { x: 3, y: 2, width: 690, height: HALF - 2 }),
  });
  expect(after).toEqual(
    before.map((line) => ({ ...line, box: { ...line.box, x: line.box.x - 3, y: line.box.y - 2 } })),
  );
  expect(reader.counters().modelRuns).toBe(modelRuns);
});

it('gives the same lines through a surface as in a whole read', async () => {
  const reader = new TextReader();
  const bitmap = crop(pages.whole, { x: 0, y: 0, width: SIZE.width, height: 2 * HALF });
  const top = { x: 0, y: 0, width: SIZE.width, height: HALF };
  const steps = [
    { panes: [top] },
    { panes: [top], change: { x: 100, y: 180, width: 90, height: 26 } },
    { panes: [top], change: { x: 0, y: 26, width: 700, height: 52 } },
    { panes: [{ ...top, width: 200 }] },
    { panes: [], change: { x: 300, y: 8, width: 3, height: 9 } },
  ];
  for (const { panes, change } of steps) {
    if (change) paste(bitmap, { ...crop(pages.whole, { ...change, y: change.y + 2 * HALF }), ...change });
    const surface = { name: 'monitor', changed: change ? [change] : [] };
    expect(await reader.read({ bitmap, panes, surface })).toEqual(await reader.read({ bitmap, panes }));
  }
  expect(reader.counters().paneHits).toBeGreaterThan(0);
});

it('reads a surface whole when its size has changed', async () => {
  const reader = new TextReader();
  const surface = { name: 'monitor', changed: [] };
  const panes = [{ x: 0, y: 0, width: 600, height: 140 }];
  await reader.read({ bitmap: half(pages.whole, 0), panes, surface });
  const bitmap = crop(pages.whole, { x: 0, y: HALF, width: 650, height: HALF });
  expect(texts(await reader.read({ bitmap, panes, surface }))).toEqual(TWINS);
});

it('stays within its bounds, and still reads', async () => {
  const cacheBytes = 200_000;
  const reader = new TextReader({ cacheBytes });
  for (let index = 0; index < 2 * FONTS.length; index += 2) {
    expect(texts(await reader.read({ bitmap: half(pages.whole, index) }))).toEqual(WARMING);
    expect(reader.counters().cacheBytes).toBeLessThanOrEqual(cacheBytes);
  }
  const bitmap = crop(pages.whole, { x: 0, y: 0, width: 5, height: 5 });
  for (let name = 0; name < 3 * MAX_SURFACES; name++)
    await reader.read({ bitmap, surface: { name: String(name), changed: [] } });
  expect(reader.counters().surfaces).toBe(MAX_SURFACES);
});
