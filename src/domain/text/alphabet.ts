import { Cache } from './cache.ts';
import type { Moments } from './moments.ts';
import { Shelf, SPREAD_SLACK } from './shelf.ts';
import type { Strip } from './strip.ts';
import type { Template } from './template.ts';

/** A template that fits columns `from` up to `to` of a strip. */
export interface Match {
  readonly template: Template;
  readonly from: number;
  readonly to: number;
  /** The row of the strip on which the template's baseline falls. */
  readonly baseline: number;
  readonly error: number;
}

/** Of the bytes. A day of prose in one font makes a few thousand blots, each a fifth of a template. */
const BLOT_SHARE = 0.25;

/** Every glyph shape that has been learned, in at most `limit` bytes, indexed by width and by spread. */
export class Alphabet {
  /** How blots were tiled, by their exact ink, with columns and rows counted from their corners. */
  readonly blots: Cache<readonly Match[]>;
  readonly #limit: number;
  #shelves = new Map<number, Shelf>();
  #faces = new Map<number, Template[]>();
  #bytes = 0;
  #size = 0;
  #clock = 0;
  #lastFace = 0;

  constructor(limit: number) {
    this.#limit = (1 - BLOT_SHARE) * limit;
    this.blots = new Cache(BLOT_SHARE * limit, (matches) => 110 + 80 * matches.length);
  }

  get bytes(): number {
    return this.#bytes + this.blots.bytes;
  }

  get size(): number {
    return this.#size;
  }

  /** A number that is greater each time. */
  tick(): number {
    return ++this.#clock;
  }

  newFace(): number {
    return ++this.#lastFace;
  }

  ofFace(face: number): readonly Template[] {
    return this.#faces.get(face) ?? [];
  }

  add(template: Template): void {
    template.lastUsed = this.#clock;
    this.#shelve(template);
    if (this.#bytes <= this.#limit) return;
    const byRecency = [...this.#faces.values()].flat().sort((a, b) => b.lastUsed - a.lastUsed);
    this.blots.clear();
    this.#shelves = new Map();
    this.#faces = new Map();
    this.#bytes = 0;
    this.#size = 0;
    // A quarter goes at once, so that the shelves are seldom rebuilt.
    for (const kept of byRecency) if (this.#bytes + kept.bytes <= 0.75 * this.#limit) this.#shelve(kept);
  }

  /** Adds to `matches` every template that fits the columns, whose darkest ink is `peak`. */
  find(strip: Strip, moments: Moments, from: number, to: number, peak: number, matches: Match[]): void {
    moments.measure(from, to);
    const shelf = this.#shelves.get(shelfOf(to - from, moments.hasGap, moments.spread));
    if (!shelf) return;
    for (let at = shelf.next(0, moments, peak); at >= 0; at = shelf.next(at + 1, moments, peak)) {
      const template = shelf.at(at);
      if (!template) continue;
      const top = Math.round(moments.centreY - template.centreY) | 0;
      if (top < -1 || top + template.height > strip.height + 1) continue;
      const error = template.compare(strip, from, top, template.mass / moments.mass, 0, strip.height);
      if (error < 1) matches.push({ template, from, to, baseline: top + template.baseline, error });
    }
  }

  #shelve(template: Template): void {
    const { width, spread } = template;
    for (const hasGap of template.mayHaveGap ? [false, true] : [false]) {
      const last = shelfOf(width, hasGap, spread + SPREAD_SLACK);
      for (let key = shelfOf(width, hasGap, Math.max(0, spread - SPREAD_SLACK)); key <= last; key++) {
        const shelf = this.#shelves.get(key) ?? new Shelf();
        shelf.add(template);
        this.#shelves.set(key, shelf);
      }
    }
    const face = this.#faces.get(template.face) ?? [];
    face.push(template);
    this.#faces.set(template.face, face);
    this.#bytes += template.bytes;
    this.#size++;
  }
}

/** Most runs of columns that are tried span two letters; the gap in them leads to a nearly empty shelf. */
function shelfOf(width: number, hasGap: boolean, spread: number): number {
  return (width << 11) + (hasGap ? 1024 : 0) + Math.floor(spread / (2 * SPREAD_SLACK));
}
