import { type Bitmap, type Patch, pixelWords } from './bitmap.ts';
import type { Rect } from './rect.ts';

/** This far apart, even a small video that was scaled up has different pixels. */
const REACH = 4;

/**
 * Whether the change in `box` looks like the next picture of a video: most pixels differ a little from their
 * neighbours, and many from what they were. Text and interfaces, even when they scroll, are mostly even. A wallpaper
 * between two changes is not, but stays as it was.
 */
export function isFootage(before: Bitmap, after: Patch, box: Rect): boolean {
  const [old, now] = [pixelWords(before), pixelWords(after)];
  let [samples, varied, moved] = [0, 0, 0];
  // At odd strides, to fall in step with no pattern.
  for (let y = box.y; y < box.y + box.height - REACH; y += 11) {
    for (let x = box.x; x < box.x + box.width - REACH; x += 7) {
      const at = (y - after.y) * after.width + x - after.x;
      samples++;
      if (now[at] !== now[at + REACH] && now[at] !== now[at + REACH * after.width]) varied++;
      if (now[at] !== old[y * before.width + x]) moved++;
    }
  }
  return varied * 2 > samples && moved * 3 > samples;
}
