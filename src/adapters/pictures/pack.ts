import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { PackedBitmap } from '../../domain/live/frame-ring.ts';
import type { Bitmap } from '../../domain/pixels/bitmap.ts';

export function pack({ width, height, data }: Bitmap): PackedBitmap {
  return { width, height, packed: deflateRawSync(data, { level: 1 }) };
}

export function unpack({ width, height, packed }: PackedBitmap): Bitmap {
  // One chunk of the right size, so that the pixels start on a word and are not copied again.
  return { width, height, data: inflateRawSync(packed, { chunkSize: Math.max(64, width * height * 4 + 4) }) };
}
