import { createBitmap, crop, pixelWords } from '../../src/domain/pixels/bitmap.ts';

export const WHITE = -1;
export const BLACK = 0xff000000 | 0;
export const GREY = 0xff909090 | 0;

export function rect(x, y, width, height) {
  return { x, y, width, height };
}

/** A white picture with each `[rect, colour]` painted on it in turn, as a patch at 0, 0. */
export function canvas(width, height, ...strokes) {
  const bitmap = createBitmap({ width, height });
  const words = pixelWords(bitmap).fill(WHITE);
  for (const [area, colour = BLACK] of strokes) {
    for (let y = area.y; y < area.y + area.height; y++)
      words.fill(colour, y * width + area.x, y * width + area.x + area.width);
  }
  return crop(bitmap, rect(0, 0, width, height));
}
