import { type Bitmap, pixelWords } from '../pixels/bitmap.ts';
import { intersect, type Rect, subtract, whole } from '../pixels/rect.ts';

/** What can be seen of one window, or of the desktop behind them all. */
export interface View {
  /** The whole picture, one word a pixel. */
  readonly pixels: Int32Array;
  readonly stride: number;
  readonly area: Rect;
  /** The parts of `area` that other windows cover, from left to right. */
  readonly holes: readonly Rect[];
}

/** One view for each pane that shows, topmost first, and one for whatever they leave uncovered. */
export function viewsOf(bitmap: Bitmap, panes: readonly Rect[]): View[] {
  const pixels = pixelWords(bitmap);
  const views: View[] = [];
  const above: Rect[] = [];
  for (const pane of [...panes, whole(bitmap)]) {
    const area = intersect(pane, whole(bitmap));
    if (!area) continue;
    const holes = above.flatMap((cover) => intersect(cover, area) ?? []).sort((a, b) => a.x - b.x);
    const showing = holes.reduce((parts, hole) => parts.flatMap((part) => subtract(part, hole)), [area]);
    if (showing.length > 0) views.push({ pixels, stride: bitmap.width, area, holes });
    above.push(area);
  }
  return views;
}
