import { type Bitmap, type Patch, pixelWords } from './bitmap.ts';
import type { Rect } from './rect.ts';

/** Changes this many rows apart stay separate. It is wider than the gap between two lines of text. */
const BAND_GAP = 16;

/** Where `after` differs from the same area of `before`, exactly: one tight rectangle for each band of rows. */
export function differences(before: Bitmap, after: Patch, within: Rect = after): Rect[] {
  const old = pixelWords(before);
  const now = pixelWords(after);
  const { width, height } = within;
  const bands: Rect[] = [];
  let top = -1;
  let bottom = -1;
  let left = width;
  let right = -1;
  const close = (): void => {
    if (top < 0) return;
    bands.push({ x: within.x + left, y: within.y + top, width: right - left + 1, height: bottom - top + 1 });
    top = -1;
    left = width;
    right = -1;
  };
  for (let row = 0; row < height; row++) {
    const a = (within.y + row) * before.width + within.x;
    const b = (within.y - after.y + row) * after.width + within.x - after.x;
    const first = firstDifference(old, a, now, b, width);
    if (first === width) continue;
    if (row - bottom > BAND_GAP) close();
    let last = width - 1;
    while (last > right && old[a + last] === now[b + last]) last--;
    if (top < 0) top = row;
    bottom = row;
    left = Math.min(left, first);
    right = Math.max(right, last);
  }
  close();
  return bands;
}

function firstDifference(old: Int32Array, a: number, now: Int32Array, b: number, width: number): number {
  let x = 0;
  while (x < width && old[a + x] === now[b + x]) x++;
  return x;
}
