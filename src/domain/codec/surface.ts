import { type Bitmap, pixelWords } from '../pixels/bitmap.ts';
import type { Rect, Size } from '../pixels/rect.ts';

/** Pixels as one word each. The pixel at `x`, `y` of the screen is `words[origin + y * stride + x]`. */
export interface Surface {
  readonly words: Int32Array;
  readonly origin: number;
  readonly stride: number;
  /** The part of the screen that it holds. */
  readonly bounds: Rect;
}

/** The frame that is being encoded. */
export interface Screen extends Surface {
  /** Whether `count` of its words from `start` on equal those of `other` from `otherStart` on. */
  readonly sameRun: (start: number, other: Int32Array, otherStart: number, count: number) => boolean;
}

/** `words` holds the pixels of `bounds`, row after row, from `first` on. */
export function surfaceAt(words: Int32Array, first: number, bounds: Rect): Surface {
  return { words, origin: first - bounds.y * bounds.width - bounds.x, stride: bounds.width, bounds };
}

/** The same pixels, where `x`, `y` now names what `x + dx`, `y + dy` did. */
export function viewFrom(surface: Surface, dx: number, dy: number): Surface {
  const { words, stride, bounds } = surface;
  const moved = { x: bounds.x - dx, y: bounds.y - dy, width: bounds.width, height: bounds.height };
  return { words, origin: indexOf(surface, dx, dy), stride, bounds: moved };
}

export function wholeSurface(words: Int32Array, { width, height }: Size): Surface {
  return { words, origin: 0, stride: width, bounds: { x: 0, y: 0, width, height } };
}

export function surfaceOf(bitmap: Bitmap): Surface {
  return wholeSurface(pixelWords(bitmap), bitmap);
}

export function indexOf({ origin, stride }: Surface, x: number, y: number): number {
  return origin + y * stride + x;
}

export function sameWords(
  a: Int32Array,
  aStart: number,
  b: Int32Array,
  bStart: number,
  count: number,
): boolean {
  let at = 0;
  for (; at + 4 <= count; at += 4) {
    const i = aStart + at;
    const j = bStart + at;
    const difference =
      ((a[i] ?? 0) ^ (b[j] ?? 0)) |
      ((a[i + 1] ?? 0) ^ (b[j + 1] ?? 0)) |
      ((a[i + 2] ?? 0) ^ (b[j + 2] ?? 0)) |
      ((a[i + 3] ?? 0) ^ (b[j + 3] ?? 0));
    if (difference !== 0) return false;
  }
  for (; at < count; at++) if (a[aStart + at] !== b[bStart + at]) return false;
  return true;
}

/** Whether `count` words, `step` apart, are all the same. */
export function isPlain(words: Int32Array, start: number, step: number, count: number): boolean {
  const first = words[start];
  for (let at = start + step, left = count - 1; left > 0; at += step, left--) {
    if (words[at] !== first) return false;
  }
  return true;
}

export function copyRect(source: Surface, target: Surface, { x, y, width, height }: Rect): void {
  for (let row = y; row < y + height; row++) {
    const start = indexOf(source, x, row);
    target.words.set(source.words.subarray(start, start + width), indexOf(target, x, row));
  }
}
