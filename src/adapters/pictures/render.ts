import sharp, { type Sharp } from 'sharp';
import type { Picture } from '../../domain/live/frame-ring.ts';
import type { Bitmap } from '../../domain/pixels/bitmap.ts';
import { PHASH_SIDE, phash } from '../../domain/pixels/phash.ts';
import type { Size } from '../../domain/pixels/rect.ts';

// The cache would keep screens in memory after their use, and the pool already spreads work over the cores.
sharp.cache(false);
sharp.concurrency(1);

export interface RenderOptions {
  readonly format: 'webp' | 'jpeg' | 'png';
  readonly quality?: number;
  readonly maxEdge?: number;
  /** Gives exactly this size: the picture at its top left, shrunk if need be, and black around it. */
  readonly canvas?: Size;
  /** Quality is given up first, then size, until the picture fits. */
  readonly maxBytes?: number;
}

const DEFAULT_QUALITY = 80;
/** Below this, small text smears more than it would by shrinking. */
const LOWEST_QUALITY = 50;

function imageOf({ data, width, height }: Bitmap): Sharp {
  return sharp(data, { raw: { width, height, channels: 4 }, limitInputPixels: false }).removeAlpha();
}

function shrunkTo({ width, height }: Size, maxEdge: number): Size {
  const longest = Math.max(width, height);
  if (longest <= maxEdge) return { width, height };
  const scaled = (side: number): number => Math.max(1, Math.floor((side * maxEdge) / longest));
  return { width: scaled(width), height: scaled(height) };
}

export async function render(bitmap: Bitmap, options: RenderOptions): Promise<Picture> {
  const { format, maxBytes = Number.POSITIVE_INFINITY } = options;
  let quality = options.quality ?? DEFAULT_QUALITY;
  let size = options.canvas ?? shrunkTo(bitmap, options.maxEdge ?? Number.POSITIVE_INFINITY);
  const placing = options.canvas
    ? ({ fit: 'contain', position: 'left top', withoutEnlargement: true } as const)
    : ({ fit: 'fill' } as const);
  for (;;) {
    const image = imageOf(bitmap).resize({ ...size, ...placing, kernel: 'lanczos3' });
    if (format === 'png') image.png({ compressionLevel: 3 });
    else if (format === 'webp') image.webp({ quality, effort: 2 });
    else image.jpeg({ quality });
    const bytes = await image.toBuffer();
    const longest = Math.max(size.width, size.height);
    if (bytes.length <= maxBytes || longest === 1) return { ...size, bytes, mimeType: `image/${format}` };
    if (quality > LOWEST_QUALITY) quality = LOWEST_QUALITY;
    else
      size = shrunkTo(bitmap, Math.max(1, Math.floor(longest * 0.95 * Math.sqrt(maxBytes / bytes.length))));
  }
}

export async function perceptualHash(bitmap: Bitmap): Promise<bigint> {
  const thumbnail = imageOf(bitmap).greyscale().resize(PHASH_SIDE, PHASH_SIDE, { fit: 'fill' });
  return phash(await thumbnail.raw().toBuffer());
}
