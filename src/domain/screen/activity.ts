import { intersect, type Rect, type Size, whole } from '../pixels/rect.ts';

/** About two lines of text: fine enough to fit the edge of a video, and only 8,160 tiles on a 4K screen. */
const TILE = 32;
/** Longer than the gap between two frames of an animation or two keys of a fast typist. */
const SETTLE_MS = 280;
/** Something that never settles is still looked at this often, so typed words are searchable in seconds. */
const MAX_WAIT_MS = 1200;
/** A run of drawing goes on while its gaps are shorter than this. Video at 2 frames a second still counts. */
const RUN_GAP_MS = 600;
/** Longer than a fling of the scroll wheel. */
const RESTLESS_AFTER_MS = 2000;
const VIDEO_INTERVAL_MS = 5000;

export interface Due {
  /** What to fetch now. */
  readonly dirty: Rect[];
  /** The parts of it that have been drawn without a pause for seconds: video, if they also look like it. */
  readonly restless: Rect[];
}

/**
 * Where and when one monitor was drawn on, and so when it is worth a look.
 *
 *     drawing   x x x x          x x x x x x x x x x x x x x x x
 *     look               ^ settled           ^ waited long enough ^
 *
 * Video is left out of that judgement and looked at on a slow beat of its own, so it starves nothing.
 */
export class Activity {
  readonly #size: Size;
  readonly #columns: number;
  readonly #lastDrawn: Float64Array;
  readonly #runStart: Float64Array;
  /** When each tile that awaits a look was first drawn on. */
  readonly #dirty = new Map<number, number>();
  readonly #video = new Set<number>();
  #videoSeenAt = 0;
  #rearranged: { readonly first: number; readonly last: number } | undefined;

  constructor(size: Size) {
    this.#size = size;
    this.#columns = Math.ceil(size.width / TILE);
    const tiles = this.#columns * Math.ceil(size.height / TILE);
    this.#lastDrawn = new Float64Array(tiles).fill(Number.NEGATIVE_INFINITY);
    this.#runStart = new Float64Array(tiles);
  }

  drawn(rect: Rect, now: number): void {
    for (const tile of this.#tilesOf(rect)) {
      if (now - (this.#lastDrawn[tile] ?? 0) > RUN_GAP_MS) this.#runStart[tile] = now;
      this.#lastDrawn[tile] = now;
      if (!this.#dirty.has(tile)) this.#dirty.set(tile, now);
    }
  }

  /** A window moved, or changed its title or focus. That settles like drawing, which usually follows it. */
  rearranged(now: number): void {
    this.#rearranged = { first: this.#rearranged?.first ?? now, last: now };
  }

  /** When the next look is due, or infinity when nothing was drawn. */
  dueAt(): number {
    let first = this.#rearranged?.first ?? Number.POSITIVE_INFINITY;
    let last = this.#rearranged?.last ?? Number.NEGATIVE_INFINITY;
    for (const [tile, since] of this.#dirty) {
      if (this.#video.has(tile)) continue;
      first = Math.min(first, since);
      last = Math.max(last, this.#lastDrawn[tile] ?? 0);
    }
    const still =
      first === Number.POSITIVE_INFINITY ? first : Math.min(last + SETTLE_MS, first + MAX_WAIT_MS);
    return Math.min(still, this.#videoDueAt());
  }

  take(now: number): Due {
    const others = [...this.#dirty.keys()].filter((tile) => !this.#video.has(tile));
    // A change as large as the video is a scroll or a switch, which has moved or covered the video too.
    const withVideo = now >= this.#videoDueAt() || others.length >= this.#video.size;
    const former = withVideo ? [...this.#video] : [];
    const tiles = [...others, ...former];
    for (const tile of tiles) this.#dirty.delete(tile);
    if (withVideo) this.#video.clear();
    this.#rearranged = undefined;
    const isRestless = (tile: number): boolean =>
      now - (this.#lastDrawn[tile] ?? 0) <= RUN_GAP_MS &&
      now - (this.#runStart[tile] ?? 0) >= RESTLESS_AFTER_MS;
    return {
      dirty: this.#rectsOf(tiles),
      restless: this.#rectsOf(tiles.filter(isRestless)),
    };
  }

  /** Marks what was restless at the last `take` and turned out to be video. */
  markVideo(rect: Rect, now: number): void {
    if (this.#video.size === 0) this.#videoSeenAt = now;
    for (const tile of this.#tilesOf(rect)) this.#video.add(tile);
  }

  video(): Rect[] {
    return this.#rectsOf([...this.#video]);
  }

  #videoDueAt(): number {
    if (this.#video.size === 0) return Number.POSITIVE_INFINITY;
    let last = Number.NEGATIVE_INFINITY;
    for (const tile of this.#video) last = Math.max(last, this.#lastDrawn[tile] ?? 0);
    return Math.min(this.#videoSeenAt + VIDEO_INTERVAL_MS, last + RUN_GAP_MS + 1);
  }

  #tilesOf(rect: Rect): number[] {
    const inside = intersect(rect, whole(this.#size));
    if (!inside) return [];
    const tiles: number[] = [];
    for (let row = Math.floor(inside.y / TILE); row * TILE < inside.y + inside.height; row++) {
      for (let column = Math.floor(inside.x / TILE); column * TILE < inside.x + inside.width; column++) {
        tiles.push(row * this.#columns + column);
      }
    }
    return tiles;
  }

  /** Joins tiles into runs along each row, and equal runs of neighbouring rows into rectangles. */
  #rectsOf(tiles: readonly number[]): Rect[] {
    const sorted = Int32Array.from(tiles).sort();
    const rects: { x: number; y: number; width: number; height: number }[] = [];
    for (let start = 0, end = 1; start < sorted.length; start = end++) {
      const first = sorted[start] ?? 0;
      while (sorted[end] === first + end - start && (first + end - start) % this.#columns !== 0) end++;
      const x = (first % this.#columns) * TILE;
      const y = Math.floor(first / this.#columns) * TILE;
      const width = (end - start) * TILE;
      const above = rects.findLast(
        (rect) => rect.x === x && rect.width === width && rect.y + rect.height === y,
      );
      if (above) above.height += TILE;
      else rects.push({ x, y, width, height: TILE });
    }
    return rects.flatMap((rect) => intersect(rect, whole(this.#size)) ?? []);
  }
}
