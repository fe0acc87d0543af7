/** Guesses how content has moved, by looking for short rows of the new pixels in older ones. */
import type { Rect } from '../pixels/rect.ts';
import { type DirtyTiles, TILE } from './dirty-tiles.ts';
import { mix, slotOf } from './hash.ts';
import { indexOf, type Surface, sameWords } from './surface.ts';

/** About four letters: rare enough on a page to point at one place. */
const PROBE_WIDTH = 32;
/** Each site has a probe in this many rows running, so a search needs to read only one row in as many. */
const ROW_STEP = 8;
/** Enough for a pane with a twentieth of the changes to get several votes. */
const SITES = 160;
/** A row with fewer changes of colour is a border or a bar, and is found all over the screen. */
const MIN_EDGES = 6;
/** A probe that is found more often is part of a pattern, and says nothing more. */
const MAX_HITS = 12;
/** Several times the number of probes, so that most look-ups meet an empty slot. */
const SLOTS = 2 ** 13;

export interface Offset {
  readonly dx: number;
  readonly dy: number;
  /** The tiles whose probes were found at this offset. */
  readonly tiles: number[];
}

export class Probes {
  readonly #screen: Surface;
  /** One more than the probe's place in the list. */
  readonly #table = new Int32Array(SLOTS);
  readonly #probes: { x: number; y: number; tile: number; hits: number }[] = [];

  constructor(dirty: DirtyTiles) {
    this.#screen = dirty.screen;
    const tiles = dirty.within(dirty.screen.bounds);
    const step = Math.max(1, tiles.length / SITES);
    for (let site = 0; site * step < tiles.length; site++) {
      // An uneven step keeps the sites from lining up in one column of tiles.
      const tile = tiles[Math.floor((site + ((site * 0.618) % 1)) * step)];
      if (tile !== undefined) this.#addSite(dirty.rectOf(tile), tile);
    }
  }

  /** The offsets at which probes occur in this part of `source`, the most frequent first. */
  search(source: Surface, within: Rect): Offset[] {
    if (this.#probes.length === 0) return [];
    const { words } = source;
    const table = this.#table;
    const offsets = new Map<number, Offset>();
    for (let y = within.y; y < within.y + within.height; y += ROW_STEP) {
      const row = indexOf(source, 0, y);
      const end = row + within.x + within.width - PROBE_WIDTH;
      for (let at = row + within.x; at <= end; at++) {
        if (words[at] === words[at + 1]) continue;
        const entry = table[slotOf(table, keyAt(words, at))] ?? 0;
        const probe = entry > 0 ? this.#probes[entry - 1] : undefined;
        if (!probe || probe.hits >= MAX_HITS) continue;
        if (!sameWords(words, at, this.#screen.words, indexOf(this.#screen, probe.x, probe.y), PROBE_WIDTH))
          continue;
        probe.hits++;
        const dx = at - row - probe.x;
        const dy = y - probe.y;
        const key = dy * 2 * this.#screen.stride + dx;
        const offset = offsets.get(key) ?? { dx, dy, tiles: [] };
        offset.tiles.push(probe.tile);
        offsets.set(key, offset);
      }
    }
    return [...offsets.values()].sort((a, b) => b.tiles.length - a.tiles.length);
  }

  #addSite(rect: Rect, tile: number): void {
    const { words, bounds } = this.#screen;
    const lastX = Math.min(rect.x + TILE - 1, bounds.width - PROBE_WIDTH);
    const top = rect.y + Math.max(0, (rect.height - ROW_STEP) >> 1);
    for (let y = top; y < Math.min(top + ROW_STEP, bounds.height); y++) {
      const row = indexOf(this.#screen, 0, y);
      let x = rect.x;
      while (x <= lastX && words[row + x] === words[row + x + 1]) x++;
      if (x > lastX) continue;
      let edges = 0;
      for (let at = row + x + 1; at < row + x + PROBE_WIDTH; at++) if (words[at] !== words[at - 1]) edges++;
      if (edges < MIN_EDGES) continue;
      this.#table[slotOf(this.#table, keyAt(words, row + x))] = this.#probes.push({ x, y, tile, hits: 0 });
    }
  }
}

/** A few pixels spread over the probe, which is far cheaper than hashing all of them. */
function keyAt(words: Int32Array, at: number): number {
  const near = (words[at + 1] ?? 0) + 3 * (words[at + 2] ?? 0) + 5 * (words[at + 5] ?? 0);
  const middle = (words[at + 9] ?? 0) + 3 * (words[at + 14] ?? 0) + 5 * (words[at + 18] ?? 0);
  const far = (words[at + 23] ?? 0) + 3 * (words[at + 27] ?? 0) + 5 * (words[at + 31] ?? 0);
  return mix(mix(mix(0, near | 0), middle | 0), far | 0);
}
