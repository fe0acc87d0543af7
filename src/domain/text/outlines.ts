import { area, shift, whole } from '../pixels/rect.ts';
import type { View } from './view.ts';

/** Levels of brightness: the rim of a letter, its middle, and its outline, each with room for a codec's ringing. */
const RIM = 140;
const CORE = 200;
const OUTLINE = 60;
/** An outline is darkest within this many pixels of its letter. */
const OUTLINE_REACH = 3;
/** The bar of a large `T`. */
const MAX_STROKE_WIDTH = 80;
/** A line of subtitles inks about a tenth of the area around it, and chance highlights far less. */
const MIN_INK_SHARE = 0.02;
/** Above this, the bright pixels are the paper and the dark ones the letters. */
const MAX_BRIGHT_SHARE = 0.5;
const WHITE = -1;

/** Blue is left out, so that yellow is as bright as white. */
function brightness(pixel = 0): number {
  return Math.min(pixel & 255, (pixel >> 8) & 255);
}

/**
 * Subtitles are bright letters with a dark outline, which has no one background to be taken away. This redraws them
 * as black on white, in a picture of the view's size. Gives nothing when the view holds no such letters.
 */
export function outlinedLetters({ pixels, stride, area: box, holes }: View): View | undefined {
  const drawn = new Int32Array(area(box)).fill(WHITE);
  const levels = new Uint8Array(box.width);
  const isOutline = (from: number): boolean =>
    levels.subarray(Math.max(0, from), from + OUTLINE_REACH).some((level) => level < OUTLINE);
  let [inked, bright] = [0, 0];
  for (let y = 0; y < box.height; y++) {
    for (let x = 0; x < box.width; x++) levels[x] = brightness(pixels[(box.y + y) * stride + box.x + x]);
    for (let from = 0, to = 0; from < box.width; from = ++to) {
      let peak = 0;
      for (; (levels[to] ?? 0) >= RIM; to++) peak = Math.max(peak, levels[to] ?? 0);
      if (peak < CORE) continue;
      bright += to - from;
      if (to - from > MAX_STROKE_WIDTH || !isOutline(from - OUTLINE_REACH) || !isOutline(to)) continue;
      inked += to - from;
      for (let x = from; x < to; x++) drawn[y * box.width + x] = inkOf(levels[x] ?? 0);
    }
  }
  if (inked < MIN_INK_SHARE * area(box) || bright > MAX_BRIGHT_SHARE * area(box)) return undefined;
  const moved = holes.map((hole) => shift(hole, -box.x, -box.y));
  return { pixels: drawn, stride: box.width, area: whole(box), holes: moved };
}

/** Grey at the rim, so that the letters stay smooth. */
function inkOf(level: number): number {
  return 0xff000000 | (Math.max(0, 195 - 2 * (level - RIM)) * 0x010101);
}
