/** Tells a camera's pixels from a program's: the first vary a little everywhere, the second not at all or a lot. */
import { contrast } from '../text/colour.ts';
import { type Bitmap, type Patch, pixelWords } from './bitmap.ts';
import { area, type Rect } from './rect.ts';

/** This far apart, even a small video that was scaled up has different pixels. */
const REACH = 4;
/** Odd, to fall in step with no pattern. It takes 36 samples from a tile. */
const STRIDE = 5;
/** The faintest text steps by about 45 at its stems. */
const MAX_SOFT_STEP = 40;
/** Ordinary text steps by more than this, and so does little else next to an exactly even colour. */
const MIN_HARD_STEP = 96;
/** The smoothed edges of text give soft steps at under a tenth of its pixels. */
const MIN_GRAINY_SHARE = 0.25;

/** `lettered` is hard edges on an exactly even ground. */
export type Grain = 'grainy' | 'lettered' | 'plain';

function isSoft(a: number, b: number): boolean {
  return a !== b && contrast(a, b) <= MAX_SOFT_STEP;
}

export function grainOf(patch: Patch, { x: left, y: top, width, height }: Rect): Grain {
  const words = pixelWords(patch);
  const stride = patch.width;
  const corner = (top - patch.y) * stride + left - patch.x;
  let samples = 0;
  let soft = 0;
  let even = 0;
  let hard = 0;
  for (let y = 0; y < height - REACH; y += STRIDE) {
    for (let x = 0; x < width - REACH; x += STRIDE) {
      const at = corner + y * stride + x;
      const here = words[at] ?? 0;
      const right = words[at + REACH] ?? 0;
      const below = words[at + REACH * stride] ?? 0;
      samples++;
      if (here === right && here === below) even++;
      else if (contrast(here, right) >= MIN_HARD_STEP) hard++;
      else if (here !== right && here !== below && (isSoft(here, right) || isSoft(here, below))) soft++;
    }
  }
  if (soft >= MIN_GRAINY_SHARE * samples) return 'grainy';
  return hard > 0 && even > hard ? 'lettered' : 'plain';
}

/** For the pieces of one row or one column. */
export function isGrainyLine(patch: Patch, pieces: readonly Rect[]): boolean {
  const words = pixelWords(patch);
  let [samples, soft] = [0, 0];
  for (const piece of pieces) {
    const step = piece.height === 1 ? 1 : patch.width;
    const start = (piece.y - patch.y) * patch.width + piece.x - patch.x;
    for (let along = 0; along < area(piece) - REACH; along += STRIDE) {
      samples++;
      if (isSoft(words[start + along * step] ?? 0, words[start + (along + REACH) * step] ?? 0)) soft++;
    }
  }
  return soft > MIN_GRAINY_SHARE * samples;
}

/** Whether a good part of the tile differs from what it was. A few typed letters on a photo do not. */
export function hasMoved(before: Bitmap, after: Patch, { x: left, y: top, width, height }: Rect): boolean {
  const old = pixelWords(before);
  const now = pixelWords(after);
  let samples = 0;
  let moved = 0;
  for (let y = top; y < top + height; y += STRIDE) {
    const oldRow = y * before.width + left;
    const row = (y - after.y) * after.width + left - after.x;
    for (let x = 0; x < width; x += STRIDE) {
      samples++;
      if (now[row + x] !== old[oldRow + x]) moved++;
    }
  }
  return moved * 3 > samples;
}
