import { type Bitmap, createBitmap } from '../../domain/pixels/bitmap.ts';
import { grow, intersect, type Rect, subtract, whole } from '../../domain/pixels/rect.ts';

/** A magenta that interfaces hardly use, so it is not taken for a part of the screen. */
const COLOUR = 0xff00c8ff;
const GAP = 2;
const THICKNESS = 2;

/** A copy of the picture with a frame around each area. */
export async function outline(bitmap: Bitmap, areas: readonly Rect[]): Promise<Bitmap> {
  const { Jimp } = await import('jimp');
  const copy = createBitmap(bitmap);
  copy.data.set(bitmap.data);
  const image = Jimp.fromBitmap({ ...copy, data: Buffer.from(copy.data.buffer) });
  for (const edge of areas.flatMap((area) => subtract(grow(area, GAP + THICKNESS), grow(area, GAP)))) {
    const inside = intersect(edge, whole(bitmap));
    if (inside)
      image.composite(
        new Jimp({ width: inside.width, height: inside.height, color: COLOUR }),
        inside.x,
        inside.y,
      );
  }
  return { ...copy, data: image.bitmap.data };
}
