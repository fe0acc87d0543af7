/** Video areas as JPEG. sharp is loaded on first need, since most chains never hold video. */
import { DamagedPictureError } from '../../domain/codec/damaged-picture.ts';
import type { Bitmap } from '../../domain/pixels/bitmap.ts';
import { area, type Rect, type Size, sameSize } from '../../domain/pixels/rect.ts';

/** Subtitles and slides stay legible, at about two thirds of the bytes of quality 80. */
const VIDEO_QUALITY = 60;
const JPEG_SIGNATURE = [0xff, 0xd8, 0xff];

export async function packVideo(bitmap: Bitmap, rect: Rect): Promise<Uint8Array> {
  const { default: sharp } = await import('sharp');
  const { width, height } = bitmap;
  return sharp(bitmap.data, { raw: { width, height, channels: 4 } })
    .extract({ left: rect.x, top: rect.y, width: rect.width, height: rect.height })
    .removeAlpha()
    .jpeg({ quality: VIDEO_QUALITY })
    .toBuffer();
}

/** One word a pixel. */
export async function unpackVideo(jpeg: Uint8Array, size: Size): Promise<Int32Array> {
  // sharp picks its reader by the first bytes, and a damaged record must not reach any other.
  if (JPEG_SIGNATURE.some((byte, at) => jpeg[at] !== byte))
    throw new DamagedPictureError('its video is no JPEG');
  const { default: sharp } = await import('sharp');
  const { data, info } = await sharp(jpeg, { limitInputPixels: area(size) })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true })
    .catch((cause: unknown) => {
      throw new DamagedPictureError('its video is damaged', { cause });
    });
  if (!sameSize(info, size) || info.channels !== 4)
    throw new DamagedPictureError('its video has the wrong size');
  return new Int32Array(data.buffer, data.byteOffset, area(size));
}
