import { type Bitmap, crop, type Patch, pixelWords } from './bitmap.ts';
import { differences } from './diff.ts';
import { contains, type Rect, sameSize, shift, whole } from './rect.ts';

/** From the caret of 8 px text to that of a 64 px heading on a 2x screen. */
const MIN_LENGTH = 6;
const MAX_LENGTH = 160;
/** A terminal's cell, the widest caret, is about half as wide as it is high. A square is an icon or a lamp. */
const MAX_ASPECT = 0.75;
/** Antialiasing is not quite linear, so a glyph and its inverse do not add up to exactly one colour. */
const INVERSION_TOLERANCE = 24;

/**
 * Whether the change in `box` is a bar or block caret going on or off. A glyph typed on a plain ground is not:
 * its plain side is the ground itself, and its ink is not even.
 */
function isCaret(before: Bitmap, after: Patch, box: Rect): boolean {
  return isSlim(box.width, box.height) && isEvenChange(before, after, box);
}

/** An underline caret is also what `_` and `-` look like, so only its blinking can prove it. */
export function mayBeCaret(before: Bitmap, after: Patch, box: Rect): boolean {
  return (isSlim(box.width, box.height) || isSlim(box.height, box.width)) && isEvenChange(before, after, box);
}

/** What differs between two whole pictures, leaving out one blinking caret. */
export function changesButCaret(before: Bitmap, after: Bitmap): Rect[] {
  if (!sameSize(before, after)) return [whole(after)];
  const patch = { ...after, x: 0, y: 0 };
  const changes = differences(before, patch);
  const caret = changes.find((box) => isCaret(before, patch, box));
  return changes.filter((box) => box !== caret);
}

function isSlim(across: number, along: number): boolean {
  return along >= MIN_LENGTH && along <= MAX_LENGTH && across <= along * MAX_ASPECT;
}

function isEvenChange(before: Bitmap, after: Patch, box: Rect): boolean {
  const old = crop(before, box);
  const now = crop(after, shift(box, -after.x, -after.y));
  const ground = cornersAround(before, box);
  return standsOut(old, ground) || standsOut(now, ground) || isInverted(old, now);
}

function cornersAround(bitmap: Bitmap, box: Rect): number[] {
  const words = pixelWords(bitmap);
  return [box.x - 1, box.x + box.width]
    .flatMap((x) => [box.y - 1, box.y + box.height].map((y) => ({ x, y, width: 1, height: 1 })))
    .filter((pixel) => contains(whole(bitmap), pixel))
    .map(({ x, y }) => words[y * bitmap.width + x] ?? 0);
}

/** One colour throughout, and not that of its surroundings. */
function standsOut(bitmap: Bitmap, ground: readonly number[]): boolean {
  const words = pixelWords(bitmap);
  const colour = words[0];
  return words.every((word) => word === colour) && ground.every((word) => word !== colour);
}

/** A block caret swaps ink and ground, so each pixel and its former self add up to the same colour. */
function isInverted(old: Bitmap, now: Bitmap): boolean {
  const sum = (index: number): number => (old.data[index] ?? 0) + (now.data[index] ?? 0);
  return old.data.every((_, index) => Math.abs(sum(index) - sum(index % 4)) <= INVERSION_TOLERANCE);
}
