import type { Moments } from './moments.ts';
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

/** In pixels. Spill from neighbours and a change of colour move a glyph's moments by about half of this. */
const SPREAD_SLACK = 0.2;
const CENTRE_SLACK = 0.35;
/** Ink can be thinner than a pixel, so its darkest pixel tells its strength only roughly. */
const STRENGTH_SLACK = 0.2;

/** Every glyph shape that has been learned, in at most `limit` bytes, indexed by width and by spread. */
export class Alphabet {
  readonly #limit: number;
  #shelves = new Map<number, Template[]>();
  #faces = new Map<number, Template[]>();
  #bytes = 0;
  #size = 0;
  #clock = 0;
  #lastFace = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get bytes(): number {
    return this.#bytes;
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
    const { mass, centreX, centreY, spread } = moments;
    const shelf = this.#shelves.get(shelfOf(to - from, spread));
    if (!shelf) return;
    for (const template of shelf) {
      if (Math.abs(template.centreX - centreX) > CENTRE_SLACK) continue;
      if (Math.abs(template.spread - spread) > SPREAD_SLACK) continue;
      const gain = template.mass / mass;
      if (Math.abs(gain * peak - template.peak) > STRENGTH_SLACK * 255) continue;
      const top = Math.round(centreY - template.centreY);
      if (Math.abs(centreY - template.centreY - top) > CENTRE_SLACK) continue;
      if (top < -1 || top + template.height > strip.height + 1) continue;
      const error = template.compare(strip, from, top, gain, 0, strip.height);
      if (error < 1) matches.push({ template, from, to, baseline: top + template.baseline, error });
    }
  }

  #shelve(template: Template): void {
    const first = shelfOf(template.width, Math.max(0, template.spread - SPREAD_SLACK));
    const last = shelfOf(template.width, template.spread + SPREAD_SLACK);
    for (let shelf = first; shelf <= last; shelf++) append(this.#shelves, shelf, template);
    append(this.#faces, template.face, template);
    this.#bytes += template.bytes;
    this.#size++;
  }
}

function shelfOf(width: number, spread: number): number {
  return (width << 10) + Math.floor(spread / (2 * SPREAD_SLACK));
}

function append(lists: Map<number, Template[]>, key: number, template: Template): void {
  const list = lists.get(key);
  if (list) list.push(template);
  else lists.set(key, [template]);
}
