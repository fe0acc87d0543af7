import type { Rect, Size } from './rect.ts';

/**
 * Pixels as R, G, B, A bytes, row after row with no padding. Alpha is always 255, and `data` starts on a
 * multiple of four bytes, so a pixel can be compared as one 32-bit word.
 */
export interface Bitmap extends Size {
  readonly data: Uint8Array;
}

/** New pixels for the area of a larger picture that starts at `x`, `y`. */
export interface Patch extends Bitmap, Rect {}

export function createBitmap({ width, height }: Size): Bitmap {
  return { width, height, data: new Uint8Array(width * height * 4) };
}

/** A bitmap that other threads see without a copy. */
export function createSharedBitmap({ width, height }: Size): Bitmap {
  return { width, height, data: new Uint8Array(new SharedArrayBuffer(width * height * 4)) };
}

/** One word a pixel, over the same memory. */
export function pixelWords({ data, width, height }: Bitmap): Int32Array {
  return new Int32Array(data.buffer, data.byteOffset, width * height);
}

/** Copies `from` in `source` to `x`, `y` in `target`. Both areas must lie inside their bitmaps. */
export function copyArea(source: Bitmap, from: Rect, target: Bitmap, x: number, y: number): void {
  const rowBytes = from.width * 4;
  for (let row = 0; row < from.height; row++) {
    const start = ((from.y + row) * source.width + from.x) * 4;
    target.data.set(source.data.subarray(start, start + rowBytes), ((y + row) * target.width + x) * 4);
  }
}

export function crop(source: Bitmap, rect: Rect): Patch {
  const bitmap = createBitmap(rect);
  copyArea(source, rect, bitmap, 0, 0);
  return { ...bitmap, x: rect.x, y: rect.y };
}

export function paste(target: Bitmap, patch: Patch): void {
  copyArea(patch, { x: 0, y: 0, width: patch.width, height: patch.height }, target, patch.x, patch.y);
}
