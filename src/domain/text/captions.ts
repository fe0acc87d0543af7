import { clusters, joinOverlapping, surround, tilesIn } from '../pixels/clusters.ts';
import { grow, intersect, type Rect } from '../pixels/rect.ts';
import { contrast } from './colour.ts';
import type { View } from './view.ts';

/** Wider than the space between two words of a large subtitle. */
const TILE = 32;
/** The edge of a letter in a video that was scaled up to twice its size is this wide. */
const EDGE_WIDTH = 3;
/** A little under the contrast that a caption needs to be read at all. */
const MIN_STEP = 100;
/** Of a tile's 128 samples. One stem of a small letter gives about six. */
const MIN_STEPS = 4;
/** Three or four letters. */
const MIN_WIDTH = 2 * TILE;

/** The parts of a video that have enough hard edges side by side to hold text. The rest is not worth tracing. */
export function captionViews(view: View): View[] {
  const busy = tilesIn(view.area, TILE).filter((tile) => hasHardEdges(view, tile));
  const areas = clusters(busy)
    .map(surround)
    .filter(({ width }) => width >= MIN_WIDTH)
    .flatMap((box) => intersect(grow(box, TILE), view.area) ?? []);
  return joinOverlapping(areas).map((area) => ({
    ...view,
    area,
    holes: view.holes.flatMap((hole) => intersect(hole, area) ?? []),
  }));
}

function hasHardEdges({ pixels, stride }: View, { x, y, width, height }: Rect): boolean {
  let steps = 0;
  for (let row = y; row < y + height; row += 4)
    for (let at = row * stride + x, end = at + width - EDGE_WIDTH; at < end; at += 2)
      if (contrast(pixels[at] ?? 0, pixels[at + EDGE_WIDTH] ?? 0) >= MIN_STEP) steps++;
  return steps >= MIN_STEPS;
}
