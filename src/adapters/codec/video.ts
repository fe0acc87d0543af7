/** Video areas as JPEG. sharp is loaded on first need, since most chains never hold video. */
import { DamagedPictureError } from '../../domain/codec/damaged-picture.ts';
import type { Bitmap } from '../../domain/pixels/bitmap.ts';
import { area, type Rect, type Size, sameSize } from '../../domain/pixels/rect.ts';

/** Subtitles and slides stay legible, at about two thirds of the bytes of quality 80. */
const VIDEO_QUALITY = 60;
/** A larger video is nearly always a smaller one scaled up, and a subtitle in it is legible at half the size. */
const MAX_FULL_SIZE_AREA = 1280 * 720;
const JPEG_SIGNATURE = [0xff, 0xd8, 0xff];

async function loadSharp() {
  const { default: sharp } = await import('sharp');
  // No picture comes twice, and each further thread has buffers of its own.
  sharp.cache(false);
  sharp.concurrency(1);
  return sharp;
}

function halved({ width, height }: Size): Size {
  return { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
}

export async function packVideo(bitmap: Bitmap, rect: Rect): Promise<Uint8Array> {
  const sharp = await loadSharp();
  const { data, width, height } = bitmap;
  const stored = area(rect) > MAX_FULL_SIZE_AREA ? halved(rect) : rect;
  return sharp(data, { raw: { width, height, channels: 4 } })
    .extract({ left: rect.x, top: rect.y, width: rect.width, height: rect.height })
    .resize(stored.width, stored.height, { fit: 'fill', kernel: 'linear' })
    .removeAlpha()
    .jpeg({ quality: VIDEO_QUALITY })
    .toBuffer();
}

/** One word a pixel. */
export async function unpackVideo(jpeg: Uint8Array, size: Size): Promise<Int32Array> {
  // sharp picks its reader by the first bytes, and a damaged record must not reach any other.
  if (JPEG_SIGNATURE.some((byte, at) => jpeg[at] !== byte))
    throw new DamagedPictureError('its video is no JPEG');
  const sharp = await loadSharp();
  const damaged = (cause: unknown): never => {
    throw new DamagedPictureError('its video is damaged', { cause });
  };
  const image = sharp(jpeg, { limitInputPixels: area(size) });
  const stored = await image.metadata().catch(damaged);
  if (!sameSize(stored, size) && !sameSize(stored, halved(size)))
    throw new DamagedPictureError('its video has the wrong size');
  const data = await image
    .resize(size.width, size.height, { fit: 'fill', kernel: 'linear' })
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer()
    .catch(damaged);
  return new Int32Array(data.buffer, data.byteOffset, area(size));
}
