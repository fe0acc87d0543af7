import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pixelWords } from '../../src/domain/pixels/bitmap.ts';
import { changesButCaret } from '../../src/domain/pixels/caret.ts';
import { differences } from '../../src/domain/pixels/diff.ts';
import { hammingDistance, phash } from '../../src/domain/pixels/phash.ts';
import { pasteRuns, toRuns } from '../../src/domain/pixels/runs.ts';
import { Mirror } from '../../src/domain/screen/mirror.ts';
import { BLACK, canvas, GREY, rect, WHITE } from '../support/canvas.js';

const page = (...strokes) => canvas(200, 100, ...strokes);
const BAR = [rect(50, 20, 1, 16)];
/** An "L", in some colour. */
const letter = (colour) => [
  [rect(52, 22, 2, 12), colour],
  [rect(52, 32, 6, 2), colour],
];

test('pasting the differences makes one picture the other', () => {
  const stroke = fc.tuple(
    fc.nat(150),
    fc.nat(80),
    fc.nat(49),
    fc.nat(19),
    fc.constantFrom(BLACK, GREY, WHITE),
  );
  const picture = fc
    .array(stroke, { maxLength: 6 })
    .map((all) => page(...all.map(([x, y, w, h, colour]) => [rect(x, y, w, h), colour])));
  fc.assert(
    fc.property(picture, picture, (before, after) => {
      for (const box of differences(before, after)) pasteRuns(before, toRuns(after, box));
      return Buffer.compare(before.data, after.data) === 0;
    }),
    { seed: 1 },
  );
});

test('runs hold a picture with no repeats, larger than their scratch memory', () => {
  const [noise, copy] = [canvas(1200, 700), canvas(1200, 700)];
  pixelWords(noise).set(Int32Array.from({ length: 1200 * 700 }, (_, index) => index));
  pasteRuns(copy, toRuns(noise, rect(0, 0, 1200, 700)));
  expect(Buffer.compare(noise.data, copy.data)).toBe(0);
});

test('a bar caret, a block caret and a block over a letter are no change', () => {
  const block = [rect(50, 20, 9, 16)];
  expect(changesButCaret(page(), page(BAR))).toEqual([]);
  expect(changesButCaret(page(block), page())).toEqual([]);
  expect(changesButCaret(page(...letter(BLACK)), page(block, ...letter(WHITE)))).toEqual([]);
});

test('a letter, a smoothed "l", a dash, a full stop, a lamp and a second bar are changes', () => {
  const smoothed = [BAR, [rect(51, 20, 1, 16), GREY]];
  const others = [
    [[rect(50, 30, 8, 1)]],
    [[rect(50, 30, 2, 2)]],
    [[rect(50, 30, 12, 12)]],
    [BAR, [rect(90, 70, 1, 16)]],
  ];
  for (const strokes of [letter(BLACK), smoothed, ...others])
    expect(changesButCaret(page(), page(...strokes))).toHaveLength(1);
});

test('the recorder drops a mark that blinks, and reports one that stays', () => {
  for (const mark of [BAR, [rect(50, 30, 8, 1)]]) {
    const blinking = new Mirror(page());
    blinking.update([page()], 0, true);
    for (let turn = 1; turn < 20; turn++)
      expect(blinking.update([turn % 2 ? page(mark) : page()], turn * 530, false)).toEqual([]);
    expect(blinking.update([page(mark)], 60_000, false)).toEqual([]);

    const typed = new Mirror(page());
    typed.update([page()], 0, true);
    expect(typed.update([page(mark)], 100, false)).toEqual([]);
    expect(typed.update([page(mark)], typed.unreported().dueAt, false)).toMatchObject([mark[0]]);
  }
});

test('the hash has the first coefficient in its highest bit, and follows the rows', () => {
  const thumbnail = (shade) => Uint8Array.from({ length: 1024 }, (_, index) => shade(index % 32, index >> 5));
  expect(phash(thumbnail(() => 200))).toBe(0x8000000000000000n);
  // A step has only odd harmonics, of alternating sign: 1 and 5 are positive.
  expect(phash(thumbnail((x) => (x < 16 ? 255 : 0)))).toBe(0xc400000000000000n);
  expect(phash(thumbnail((_, y) => (y < 16 ? 255 : 0)))).toBe(0x8080000000800000n);
  expect(hammingDistance(0xc400000000000000n, 0x8080000000800000n)).toBe(4);
});
