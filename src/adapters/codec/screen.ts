import { type Screen, sameWords, surfaceOf } from '../../domain/codec/surface.ts';
import type { Bitmap } from '../../domain/pixels/bitmap.ts';

/** Measured: on shorter runs, a native call costs more than it saves. */
const MIN_NATIVE_PIXELS = 96;

/** Compares long runs of pixels natively, which is several times faster than a loop in JavaScript. */
export function screenOf(bitmap: Bitmap): Screen {
  const { words, origin, stride, bounds } = surfaceOf(bitmap);
  const bytes = bytesOf(words);
  let lastOther = words;
  let otherBytes = bytes;
  const sameRun = (start: number, other: Int32Array, otherStart: number, count: number): boolean => {
    if (count < MIN_NATIVE_PIXELS) return sameWords(words, start, other, otherStart, count);
    if (other !== lastOther) {
      lastOther = other;
      otherBytes = bytesOf(other);
    }
    return (
      bytes.compare(otherBytes, otherStart * 4, (otherStart + count) * 4, start * 4, (start + count) * 4) ===
      0
    );
  };
  return { words, origin, stride, bounds, sameRun };
}

function bytesOf({ buffer, byteOffset, byteLength }: Int32Array): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}
