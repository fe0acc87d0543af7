/** Finds the rectangles of a frame that the chain already has somewhere else: scrolls, drags and returns. */
import { area, contains, enclose, intersect, type Rect } from '../pixels/rect.ts';
import type { Source } from './album.ts';
import { type DirtyTiles, TILE } from './dirty-tiles.ts';
import type { Copy } from './format.ts';
import { Probes } from './probes.ts';
import { indexOf, type Surface, viewFrom } from './surface.ts';

/** A few words. Less is cheaper to draw again than to look for. */
const MIN_DIRTY_TILES = 24;
/** Common words are found at many offsets once or twice. Content that moved is found more often. */
const MIN_VOTES = 3;
/** More panes than this do not move at once. */
const MAX_OFFSETS = 6;
/** A smaller copy saves less than it costs by breaking up the drawing around it. */
const MIN_COPIED_TILES = 24;
/** Comparing stops after this many frames' worth of pixels, which only repeating patterns reach. */
const MAX_COMPARED_FRAMES = 3;

/** The strip that lies just outside each side of a rectangle. */
const SIDES: readonly ((rect: Rect, depth: number) => Rect)[] = [
  ({ x, y, width }, depth) => ({ x, y: y - depth, width, height: depth }),
  ({ x, y, width, height }, depth) => ({ x, y: y + height, width, height: depth }),
  ({ x, y, height }, depth) => ({ x: x - depth, y, width: depth, height }),
  ({ x, y, width, height }, depth) => ({ x: x + width, y, width: depth, height }),
];

export interface Motion {
  readonly copies: readonly Copy[];
  /** Where the copies from the album lie. */
  readonly photos: readonly Rect[];
}

/** Clears the tiles that the copies cover. Every copied pixel has been compared. */
export function findCopies(dirty: DirtyTiles, previousFrame: number, album: readonly Source[]): Motion {
  if (dirty.count === 0) return { copies: [], photos: [] };
  const finder = new CopyFinder(dirty);
  const box = dirty.count >= MIN_DIRTY_TILES && dirty.boxOfDirty();
  if (box) {
    const source = { frame: previousFrame, surface: dirty.previous };
    for (const offset of new Probes(dirty)
      .search(source.surface, dirty.pixelsOf(box))
      .slice(0, MAX_OFFSETS)) {
      const open = offset.tiles.filter((tile) => dirty.flags[tile] === 1);
      if (open.length >= MIN_VOTES) finder.follow(source, offset.dx, offset.dy, open, MIN_COPIED_TILES);
    }
  }
  const moves = finder.copies.length;
  // A photo's pixels are so dear that any tile of them is worth a copy.
  for (const source of album) finder.follow(source, 0, 0, dirty.within(source.surface.bounds), 1);
  if (album.length > 0 && dirty.count >= MIN_DIRTY_TILES) {
    const probes = new Probes(dirty);
    for (const source of album) {
      for (const { dx, dy, tiles } of probes
        .search(source.surface, source.surface.bounds)
        .slice(0, MAX_OFFSETS)) {
        finder.follow(source, dx, dy, tiles, MIN_COPIED_TILES);
      }
    }
  }
  return { copies: finder.copies, photos: finder.copies.slice(moves).map(({ rect }) => rect) };
}

class CopyFinder {
  readonly copies: Copy[] = [];
  readonly #dirty: DirtyTiles;
  #budget: number;

  constructor(dirty: DirtyTiles) {
    this.#dirty = dirty;
    this.#budget = area(dirty.screen.bounds) * MAX_COMPARED_FRAMES;
  }

  /** Grows a rectangle from each seed tile that is still dirty, as far as the source agrees. */
  follow(
    { frame, surface }: Source,
    dx: number,
    dy: number,
    seeds: readonly number[],
    minTiles: number,
  ): void {
    const dirty = this.#dirty;
    const { words, origin, stride, bounds } = viewFrom(surface, dx, dy);
    const limit = intersect(dirty.screen.bounds, bounds);
    if (!limit) return;
    const moved: Surface = { words, origin, stride, bounds: limit };
    const tried: Rect[] = [];
    for (const tile of seeds) {
      if (this.#budget < 0) return;
      const seed = dirty.flags[tile] === 1 ? intersect(dirty.rectOf(tile), limit) : undefined;
      if (!seed || !this.#agrees(moved, seed) || tried.some((rect) => contains(rect, seed))) continue;
      const rect = this.#grow(moved, seed);
      tried.push(rect);
      if (dirty.within(rect).length < minTiles || this.copies.some((copy) => contains(copy.rect, rect)))
        continue;
      this.copies.push({ kind: 'copy', rect, frame, dx, dy });
      dirty.cover(rect);
    }
  }

  /**
   * All sides advance in turn, so that a blank row cannot lead one of them into the next pane. A side doubles
   * its step until it meets a difference, and then halves it, so that it ends exactly there.
   */
  #grow(source: Surface, seed: Rect): Rect {
    let rect = seed;
    const sides = SIDES.map((beyond) => ({ beyond, step: TILE, blocked: false }));
    while (sides.some(({ step }) => step > 0)) {
      for (const side of sides) {
        const strip = side.step > 0 ? side.beyond(rect, side.step) : undefined;
        if (strip && contains(source.bounds, strip) && this.#agrees(source, strip))
          rect = enclose(rect, strip);
        else side.blocked = true;
        side.step = side.blocked ? side.step >> 1 : side.step * 2;
      }
    }
    return rect;
  }

  #agrees(source: Surface, { x, y, width, height }: Rect): boolean {
    const { screen } = this.#dirty;
    for (let row = y; row < y + height; row++) {
      this.#budget -= width;
      if (!screen.sameRun(indexOf(screen, x, row), source.words, indexOf(source, x, row), width)) {
        return false;
      }
    }
    return true;
  }
}
