import { type Bitmap, crop, paste, pixelWords } from '../pixels/bitmap.ts';
import { intersect, type Rect, sameRect, whole } from '../pixels/rect.ts';

/** A slate grey that shows on light and on dark, as one word of R, G, B and A. */
const COLOUR = new Int32Array(Uint8Array.of(0x6b, 0x72, 0x80, 0xff).buffer)[0] ?? 0;

export function clipped(covers: readonly Rect[], area: Rect): Rect[] {
  return covers.flatMap((cover) => intersect(cover, area) ?? []);
}

export function paintOver(bitmap: Bitmap, covers: readonly Rect[]): void {
  const words = pixelWords(bitmap);
  for (const { x, y, width, height } of clipped(covers, whole(bitmap)))
    for (let row = y; row < y + height; row++)
      words.fill(COLOUR, row * bitmap.width + x, row * bitmap.width + x + width);
}

/** Paints for as long as the work takes. A picture that is patched and read again needs its true pixels back. */
export async function whileCovered<T>(
  bitmap: Bitmap,
  covers: readonly Rect[],
  work: () => Promise<T>,
): Promise<T> {
  const beneath = clipped(covers, whole(bitmap)).map((cover) => crop(bitmap, cover));
  paintOver(bitmap, covers);
  try {
    return await work();
  } finally {
    for (const patch of beneath) paste(bitmap, patch);
  }
}

/** Where the painted picture changes although the screen may not have: the covers that came or went. */
export function movedCovers(before: readonly Rect[], after: readonly Rect[]): Rect[] {
  const beyond = (some: readonly Rect[], others: readonly Rect[]): Rect[] =>
    some.filter((cover) => !others.some((other) => sameRect(cover, other)));
  return [...beyond(before, after), ...beyond(after, before)];
}
