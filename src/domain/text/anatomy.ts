import type { Span, Strip } from './strip.ts';

/** Ink under this share of the darkest nearby, or of the pixel beside it, is the soft edge of a stroke. */
const FAINT = 0.35;
const SOFT_EDGE = 0.65;

/** The darkest ink in one row of some columns. */
export function darkestIn({ ink, height }: Strip, { from, to }: Span, y: number): number {
  let most = 0;
  for (let x = from; x < to; x++) most = Math.max(most, ink[x * height + y] ?? 0);
  return most;
}

export function peakOf({ peaks }: Strip, from: number, to: number): number {
  let most = 0;
  for (let x = from; x < to; x++) most = Math.max(most, peaks[x] ?? 0);
  return most;
}

/** The rows that the ink of some columns spans. */
export function rowsOf(strip: Strip, from: number, to: number): { top: number; bottom: number } {
  let top = strip.height;
  let bottom = 0;
  for (let x = from; x < to; x++) {
    top = Math.min(top, strip.tops[x] ?? 0);
    bottom = Math.max(bottom, strip.bottoms[x] ?? 0);
  }
  return { top, bottom };
}

/** The height of a glyph, with its first and last rows counted by how dark they are. */
export function solidHeight(strip: Strip, span: Span): number {
  const { top, bottom } = rowsOf(strip, span.from, span.to);
  if (bottom <= top) return 0;
  const full = peakOf(strip, span.from, span.to) / 1.3;
  const ends =
    Math.min(full, darkestIn(strip, span, top)) + Math.min(full, darkestIn(strip, span, bottom - 1));
  return bottom - top - 2 + ends / full;
}

/** The column with the most ink: the stem of an `l` or an `i`, clear of what its neighbours hang over it. */
export function stemOf({ ink, height }: Strip, { from, to }: Span): Span {
  let stem = from;
  let most = 0;
  for (let x = from; x < to; x++) {
    let sum = 0;
    for (let at = x * height; at < (x + 1) * height; at++) sum += ink[at] ?? 0;
    if (sum <= most) continue;
    most = sum;
    stem = x;
  }
  return { from: stem, to: stem + 1 };
}

/** How faint the upper half of a glyph gets below its top, against its darkest: near 0 under the dot of an `i`. */
export function neckOf(strip: Strip, span: Span): number {
  const { top, bottom } = rowsOf(strip, span.from, span.to);
  const middle = (top + bottom) >> 1;
  let faintest = 255;
  for (let y = top + 1; y < middle; y++) faintest = Math.min(faintest, darkestIn(strip, span, y));
  return faintest / Math.max(1, darkestIn(strip, span, middle + 1));
}

/** How many strokes stand side by side all through the middle of a glyph; 0 if that varies. */
export function stemsAcross(strip: Strip, { from, to }: Span): number {
  const { top, bottom } = rowsOf(strip, from, to);
  const half = peakOf(strip, from, to) / 2;
  const isInk = (x: number, y: number): boolean => x >= from && (strip.ink[x * strip.height + y] ?? 0) > half;
  const counts = new Set<number>();
  for (let y = top + Math.ceil((bottom - top) / 3); y < bottom - (bottom - top) / 4; y++) {
    let count = 0;
    for (let x = from; x < to; x++) if (isInk(x, y) && !isInk(x - 1, y)) count++;
    counts.add(count);
  }
  const [count = 0] = counts;
  return counts.size === 1 ? count : 0;
}

/** Where a glyph's ink begins, to a fraction of a row. */
export function topOf(strip: Strip, span: Span): number {
  const { top } = rowsOf(strip, span.from, span.to);
  const full = Math.max(darkestIn(strip, span, top), darkestIn(strip, span, top + 1), 1);
  return top + 1 - (darkestIn(strip, span, top) + darkestIn(strip, span, top - 1)) / full;
}

/** Whether a column holds only the soft edge of the ink beside it, so that no glyph need cover it. */
export function isFringe({ ink, peaks, bottoms, height, top, bottom }: Strip, x: number): boolean {
  if (bottoms[x] === 0 || x < 1 || x >= peaks.length - 1) return true;
  const floor = FAINT * Math.max(peaks[x - 1] ?? 0, peaks[x + 1] ?? 0);
  for (let at = x * height + top, end = x * height + bottom; at < end; at++) {
    const value = ink[at] ?? 0;
    if (value > floor && value > SOFT_EDGE * Math.max(ink[at - height] ?? 0, ink[at + height] ?? 0))
      return false;
  }
  return true;
}

/** Whether no row is much wider than the one in the middle, as a serif, a crossbar or a tail would be. */
export function isBare({ ink, height }: Strip, { from, to }: Span, top: number, bottom: number): boolean {
  const weight = (y: number): number => {
    let sum = 0;
    for (let x = from; x < to; x++) sum += ink[x * height + y] ?? 0;
    return sum;
  };
  const stem = weight((top + bottom) >> 1);
  for (let y = top; y < bottom; y++) if (weight(y) >= 1.4 * stem) return false;
  return true;
}
