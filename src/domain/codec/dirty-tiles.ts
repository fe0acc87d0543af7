import { intersect, type Rect } from '../pixels/rect.ts';
import type { Screen, Surface } from './surface.ts';

/** About one letter: small enough to follow a pane's edges, and large enough to keep the grid small. */
const TILE_BITS = 4;
export const TILE = 1 << TILE_BITS;

/** The tiles in which the screen differs from the frame that the decoder has. */
export class DirtyTiles {
  readonly screen: Screen;
  readonly previous: Surface;
  readonly across: number;
  /** 1 for each dirty tile, row after row. */
  readonly flags: Uint8Array;
  count = 0;

  constructor(screen: Screen, previous: Surface) {
    this.screen = screen;
    this.previous = previous;
    this.across = Math.ceil(screen.bounds.width / TILE);
    this.flags = new Uint8Array(this.across * Math.ceil(screen.bounds.height / TILE));
  }

  /** Marks the tiles that differ inside `rect`. */
  compare(rect: Rect): void {
    const { x, y, width, height } = rect;
    for (let row = y; row < y + height; row++) this.#compareRow(row, x, x + width);
  }

  /** Clears the tiles that lie wholly inside `rect`. */
  cover(rect: Rect): void {
    const { bounds } = this.screen;
    // A tile at the screen's edge may be smaller than the others.
    const right = rect.x + rect.width + (rect.x + rect.width === bounds.width ? TILE - 1 : 0);
    const bottom = rect.y + rect.height + (rect.y + rect.height === bounds.height ? TILE - 1 : 0);
    for (let y = (rect.y + TILE - 1) >> TILE_BITS; y < bottom >> TILE_BITS; y++) {
      for (let x = (rect.x + TILE - 1) >> TILE_BITS; x < right >> TILE_BITS; x++) {
        if (this.flags[y * this.across + x] === 1) this.#clear(y * this.across + x);
      }
    }
  }

  /** Looks again at the dirty tiles that touch `rect`, after the previous frame was brought up to date there. */
  recheck(rect: Rect): void {
    for (const tile of this.within(rect)) {
      this.#clear(tile);
      this.compare(this.rectOf(tile));
    }
  }

  /** The dirty tiles that touch `rect`, in reading order. */
  within(rect: Rect): number[] {
    const tiles: number[] = [];
    const inside = intersect(rect, this.screen.bounds);
    if (!inside) return tiles;
    const { x, y, width, height } = tilesAround(inside);
    for (let row = y; row < y + height; row++) {
      const start = row * this.across + x;
      for (let tile = start; tile < start + width; tile++) if (this.flags[tile] === 1) tiles.push(tile);
    }
    return tiles;
  }

  /** The smallest box of whole tiles around the dirty ones in `box`. Both are counted in tiles. */
  boxOfDirty(box: Rect = tilesAround(this.screen.bounds)): Rect | undefined {
    let left = box.x + box.width;
    let right = -1;
    let top = -1;
    let bottom = -1;
    for (let y = box.y; y < box.y + box.height; y++) {
      for (let x = box.x; x < box.x + box.width; x++) {
        if (this.flags[y * this.across + x] === 0) continue;
        if (top < 0) top = y;
        bottom = y;
        if (x < left) left = x;
        if (x > right) right = x;
      }
    }
    return top < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
  }

  rectOf(tile: number): Rect {
    return this.pixelsOf({ x: tile % this.across, y: Math.floor(tile / this.across), width: 1, height: 1 });
  }

  pixelsOf(box: Rect): Rect {
    const { bounds } = this.screen;
    const x = box.x * TILE;
    const y = box.y * TILE;
    return {
      x,
      y,
      width: Math.min(box.width * TILE, bounds.width - x),
      height: Math.min(box.height * TILE, bounds.height - y),
    };
  }

  /** Skips the tiles that are known to be dirty, and takes each run of the others at once. */
  #compareRow(y: number, left: number, right: number): void {
    const { flags } = this;
    const firstTile = (y >> TILE_BITS) * this.across;
    const last = (right - 1) >> TILE_BITS;
    for (let from = left >> TILE_BITS; from <= last; from++) {
      if (flags[firstTile + from] === 1) continue;
      let to = from + 1;
      while (to <= last && flags[firstTile + to] === 0) to++;
      this.#bisect(y, Math.max(left, from * TILE), Math.min(right, to * TILE));
      from = to;
    }
  }

  #bisect(y: number, left: number, right: number): void {
    const start = y * this.screen.stride + left;
    if (this.screen.sameRun(start, this.previous.words, start, right - left)) return;
    const first = left >> TILE_BITS;
    const last = (right - 1) >> TILE_BITS;
    if (first === last) {
      this.flags[(y >> TILE_BITS) * this.across + first] = 1;
      this.count++;
      return;
    }
    const middle = ((first + last + 1) >> 1) * TILE;
    this.#bisect(y, left, middle);
    this.#bisect(y, middle, right);
  }

  #clear(tile: number): void {
    this.flags[tile] = 0;
    this.count--;
  }
}

function tilesAround(rect: Rect): Rect {
  const x = rect.x >> TILE_BITS;
  const y = rect.y >> TILE_BITS;
  return {
    x,
    y,
    width: ((rect.x + rect.width + TILE - 1) >> TILE_BITS) - x,
    height: ((rect.y + rect.height + TILE - 1) >> TILE_BITS) - y,
  };
}
