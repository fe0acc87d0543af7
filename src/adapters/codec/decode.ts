import { inflateSync } from 'node:zlib';
import { DamagedPictureError } from '../../domain/codec/damaged-picture.ts';
import { type Bitmap, createBitmap, paste } from '../../domain/pixels/bitmap.ts';

/** The last frame of `records`, which run from a chain's key frame up to it. */
export async function decodeFrame(records: readonly Uint8Array[]): Promise<Bitmap> {
  let bitmap: Bitmap | undefined;
  try {
    for (const record of records) {
      const [, x = 0, y = 0, width = 0, height = 0] = new Uint16Array(
        Uint8Array.from(record.subarray(0, 10)).buffer,
      );
      bitmap ??= createBitmap({ width, height });
      paste(bitmap, { x, y, width, height, data: inflateSync(record.subarray(10)) });
    }
  } catch (cause) {
    throw new DamagedPictureError('a record is damaged', { cause });
  }
  if (!bitmap) throw new DamagedPictureError('it has no key frame');
  return bitmap;
}
