import type { Bitmap, Patch } from './bitmap.ts';
import { clusters, joinOverlapping, surround, tilesIn } from './clusters.ts';
import { grainOf, hasMoved, isGrainyLine } from './grain.ts';
import { area, contains, grow, intersect, overlaps, type Rect, subtractAll } from './rect.ts';

const TILE = 32;
/** Smaller moving pictures are spinners and emoji, which cost little as they are. */
export const SMALLEST_VIDEO = 96 * 96;
/** A short word. Fewer are a highlight in the footage. */
const MIN_LETTERED_TILES = 3;

export interface Clues {
  /** What is still being drawn. */
  readonly live: readonly Rect[];
  /** What has lately proved to move, and need not do so again. */
  readonly playing: readonly Rect[];
  /** Topmost first. */
  readonly panes: readonly Rect[];
}

/**
 * The live areas that show the next picture of a video: grainy, and not what they were. Each is a rectangle
 * fitted to the pixel, less the windows and the panels of text in front of it.
 */
export function findFootage(before: Bitmap, after: Patch, { live, playing, panes }: Clues): Rect[] {
  const moves = (tile: Rect): boolean =>
    playing.some((rect) => contains(rect, tile)) || hasMoved(before, after, tile);
  const found: Rect[] = [];
  const above: Rect[] = [];
  for (const pane of [...panes, after]) {
    const bounds = intersect(pane, after);
    if (!bounds) continue;
    const moving = overlaps(live, [bounds])
      .flatMap((rect) => tilesIn(rect, TILE))
      .filter((tile) => !above.some((cover) => intersect(cover, tile)))
      .filter((tile) => moves(tile) && grainOf(after, tile) === 'grainy');
    // An even sky or a shadow cuts one picture into several clusters.
    for (const rough of joinOverlapping(clusters(moving).filter(isLarge).map(surround))) {
      const box = fitEdges(after, rough, bounds, above);
      const still = subtractAll([box], live);
      found.push(...subtractAll([box], [...above, ...still, ...panelsIn(after, box, above), ...found]));
    }
    above.push(bounds);
  }
  return found;
}

function isLarge(tiles: readonly Rect[]): boolean {
  return tiles.length * TILE * TILE >= SMALLEST_VIDEO;
}

/** Moves each side by up to a tile, to where the grain ends. */
function fitEdges(patch: Patch, rough: Rect, bounds: Rect, covers: readonly Rect[]): Rect {
  const row = (y: number): Rect => ({ ...rough, y, height: 1 });
  const column = (x: number): Rect => ({ ...rough, x, width: 1 });
  const edgeOf = (lineAt: (at: number) => Rect, start: number, outwards: number): number => {
    const isInside = (at: number): boolean =>
      contains(bounds, lineAt(at)) && isGrainyLine(patch, subtractAll([lineAt(at)], covers));
    let edge = start;
    if (isInside(edge)) while (Math.abs(edge - start) < TILE && isInside(edge + outwards)) edge += outwards;
    else while (Math.abs(edge - start) < TILE && !isInside(edge)) edge -= outwards;
    return edge;
  };
  const [x, right] = [edgeOf(column, rough.x, -1), edgeOf(column, rough.x + rough.width - 1, 1)];
  const [y, bottom] = [edgeOf(row, rough.y, -1), edgeOf(row, rough.y + rough.height - 1, 1)];
  const fitted = { x, y, width: right - x + 1, height: bottom - y + 1 };
  return fitted.width > 0 && area(fitted) > 0 ? fitted : rough;
}

/** Text that a program drew within the box, such as a menu or a card on a moving background. */
function panelsIn(patch: Patch, box: Rect, covers: readonly Rect[]): Rect[] {
  const smooth = tilesIn(box, TILE)
    .filter((tile) => !covers.some((cover) => intersect(cover, tile)))
    .map((tile) => ({ x: tile.x, y: tile.y, width: TILE, height: TILE, grain: grainOf(patch, tile) }))
    .filter(({ grain }) => grain !== 'grainy');
  return clusters(smooth)
    .map((tiles) => tiles.filter(({ grain }) => grain === 'lettered'))
    .filter((lettered) => lettered.length >= MIN_LETTERED_TILES)
    .map((lettered) => grow(surround(lettered), TILE));
}
