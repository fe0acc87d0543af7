import { type Patch, pixelWords } from '../pixels/bitmap.ts';
import { intersect, type Rect, type Size, subtractAll } from '../pixels/rect.ts';
import type { Surface } from '../screen/survey.ts';

/** An opaque dark grey, as one word of a bitmap. */
const MASK_COLOUR = 0xff404040;

/**
 * What may show of the `masked` surfaces, given topmost first.
 *
 *     ┌ masked ─────┐
 *     │▒▒▒▒▒▒┌ solid┴─┐
 *     └──────┤        │
 *            └────────┘
 *
 * The wallpaper is hidden by any window, or one that is see-through could never be the only one included.
 */
export function visibleParts(surfaces: readonly Surface[], masked: ReadonlySet<number>): Rect[] {
  if (masked.size === 0) return [];
  const parts: Rect[] = [];
  const solids: Rect[] = [];
  const boxes: Rect[] = [];
  for (const { id, role, box, solid } of surfaces) {
    if (masked.has(id)) parts.push(...subtractAll([box], role === 'wallpaper' ? boxes : solids));
    solids.push(...solid);
    boxes.push(box);
  }
  return parts;
}

/** Areas of the desktop in the pixels of a picture that shows `bounds` at `size`. Rounded outwards. */
export function inPicture(areas: readonly Rect[], bounds: Rect, size: Size): Rect[] {
  const [across, down] = [size.width / bounds.width, size.height / bounds.height];
  return areas.flatMap((area) => {
    const inside = intersect(area, bounds);
    if (!inside) return [];
    const [left, top] = [inside.x - bounds.x, inside.y - bounds.y];
    const [x, y] = [Math.floor(left * across), Math.floor(top * down)];
    const right = Math.min(size.width, Math.ceil((left + inside.width) * across));
    const bottom = Math.min(size.height, Math.ceil((top + inside.height) * down));
    return [{ x, y, width: right - x, height: bottom - y }];
  });
}

/** The masks are in the pixels of the picture that the patch is a part of. */
export function paintMasks(patch: Patch, masks: readonly Rect[]): void {
  for (const mask of masks) {
    const part = intersect(mask, patch);
    if (!part) continue;
    const words = pixelWords(patch);
    for (let row = 0; row < part.height; row++) {
      const start = (part.y - patch.y + row) * patch.width + part.x - patch.x;
      words.fill(MASK_COLOUR, start, start + part.width);
    }
  }
}
