import type { Alphabet, Match } from './alphabet.ts';
import { isFringe, peakOf, rowsOf } from './anatomy.ts';
import { fingerprintInk } from './fingerprint.ts';
import { Moments } from './moments.ts';
import { emOf, isBlank, type Span, type Strip, splitAtGaps, tie } from './strip.ts';
import type { Setting, Template } from './template.ts';

/** In pixels of full ink, for a font of 16 px. Serifs and crossbars that touch tie by up to about 1.3. */
export const MAX_TIE = 1.6;
/** A dot or a bar is a part of many letters, so it counts only where it stands nearly free. */
const MAX_PLAIN_TIE = 0.5;
/** A dot that touches anything is a serif or the ear of an `r`. */
const MAX_DOT_TIE = 0.02;
/** This many different shapes of one face on one baseline show that the line is set in it. */
const WITNESSES = 2;
/** A fit this close is the same glyph in the same font, and needs no witnesses. */
const EXACT = 0.025;
/** In ems: an ideograph, or a ligature such as `ffi`. */
const MAX_GLYPH_WIDTH = 1.4;

/** Pairs that look like the halves of one letter. Where they are joined, the model is asked. */
const HALVES = new Map([
  ['rn', 'm'],
  ['vv', 'w'],
  ['VV', 'W'],
  ['cl', 'd'],
]);
const MAX_HALVES_TIE = 0.4;

// Costs of a tiling, relative to one glyph.
const ERROR_COST = 10;
const FRINGE_COST = 0.3;
const UNKNOWN_COLUMN_COST = 5;

/** Ink between blank columns: a glyph, a few that touch, or a part of one. */
interface Blot extends Span {
  readonly top: number;
  readonly key: number;
  recalled: boolean;
}

/** Covers the ink of one strip with learned templates, as far as it can be. */
export class Tiler {
  #moments: Moments | undefined;
  readonly #strip: Strip;
  readonly #alphabet: Alphabet;
  /** Negative until measured. */
  readonly #ties: Float32Array;
  readonly #tieScale: number;
  readonly #widest: number;
  /** For each face and baseline, the different characters that were found set in it. */
  readonly #witnesses = new Map<number, Set<string>>();

  constructor(strip: Strip, alphabet: Alphabet) {
    this.#strip = strip;
    this.#alphabet = alphabet;
    const em = emOf(strip);
    this.#widest = Math.ceil(MAX_GLYPH_WIDTH * em);
    this.#ties = new Float32Array(strip.width + 1).fill(-1);
    this.#tieScale = 16 / Math.max(16, em);
  }

  get moments(): Moments {
    this.#moments ??= new Moments(this.#strip);
    return this.#moments;
  }

  /** How firmly a column is tied to the one before, scaled to a font of 16 px. */
  tieAt(x: number): number {
    const known = this.#ties[x] ?? 0;
    if (known >= 0) return known;
    const strip = this.#strip;
    const measured = isBlank(strip, x) || isBlank(strip, x - 1) ? 0 : tie(strip, x) * this.#tieScale;
    this.#ties[x] = measured;
    return measured;
  }

  /** The face and baseline with the most witnesses so far. */
  get setting(): Setting | undefined {
    let best: Setting | undefined;
    let most = 0;
    for (const [key, { size }] of this.#witnesses) {
      if (size <= most) continue;
      most = size;
      best = { face: Math.floor(key / 1024), baseline: (key % 1024) - 256 };
    }
    return best;
  }

  witness({ face, baseline }: Setting, text: string): void {
    const key = settingKey(face, baseline);
    const texts = this.#witnesses.get(key);
    if (texts) texts.add(text);
    else this.#witnesses.set(key, new Set([text]));
  }

  /** The templates, trusted or not, that fit these columns give or take one at each side, best first. */
  matchesAt(span: Span): Match[] {
    const matches: Match[] = [];
    for (let from = Math.max(0, span.from - 1); from <= span.from + 1; from++) {
      for (let to = Math.max(from + 1, span.to - 1); to <= Math.min(span.to + 1, this.#strip.width); to++) {
        const peak = peakOf(this.#strip, from, to);
        if (peak > 0) this.#alphabet.find(this.#strip, this.moments, from, to, peak, matches);
      }
    }
    return matches.filter((match) => this.#isCredible(match)).sort((a, b) => a.error - b.error);
  }

  /** The trusted matches that cover most of the span at least cost, from left to right. */
  tile(span: Span): Match[] {
    const strip = this.#strip;
    const blots = splitAtGaps(strip, span, 1).map((blot) => this.#blotAt(blot));
    const candidates = blots.map((blot) => this.#recall(blot) ?? this.#gather(blot, span.to));
    for (const { template, baseline } of candidates.flat())
      if (!template.plain) this.witness({ face: template.face, baseline }, template.verdict.text);
    const credible = blots.flatMap((blot, at) => {
      const found = candidates[at] ?? [];
      const kept = found.filter((match) => this.#isCredible(match));
      // The same dot or bar may have been remembered from another font.
      if (kept.length === found.length || !blot.recalled) return kept;
      blot.recalled = false;
      return this.#gather(blot, span.to).filter((match) => this.#isCredible(match));
    });
    if (strip.cutAbove || strip.cutBelow) credible.push(...this.#gatherClipped(span));
    const chosen = this.#choose(
      span,
      credible.sort((a, b) => a.from - b.from),
    );
    // A shape in doubt competes like any other, or a worse but trusted fit would take its place.
    const trusted = chosen.filter(
      (match, at) =>
        match.template.verdict.trusted &&
        !this.#mayBeOne(chosen[at - 1], match) &&
        !this.#mayBeOne(match, chosen[at + 1]),
    );
    let next = 0;
    for (const blot of blots) {
      while ((trusted[next]?.to ?? strip.width + 1) <= blot.from) next++;
      let end = next;
      while ((trusted[end]?.from ?? strip.width) < blot.to) end++;
      if (!blot.recalled) this.#memorise(blot, trusted.slice(next, end));
    }
    return trusted;
  }

  #mayBeOne(left: Match | undefined, right: Match | undefined): boolean {
    if (!left || !right || right.from - left.to > 1) return false;
    const whole = HALVES.get(left.template.verdict.text + right.template.verdict.text);
    if (!whole || Math.min(this.tieAt(left.to), this.tieAt(right.from)) <= MAX_HALVES_TIE) return false;
    // Had it been that letter, its own template would have fitted.
    const { face, height } = right.template;
    const isIt = (other: Template): boolean =>
      other.verdict.text === whole &&
      other.height === height &&
      Math.abs(other.width - (right.to - left.from)) <= 2;
    return !this.#alphabet.ofFace(face).some(isIt);
  }

  #blotAt({ from, to }: Span): Blot {
    const { top, bottom } = rowsOf(this.#strip, from, to);
    return { from, to, top, key: fingerprintInk(this.#strip, from, to, top, bottom, 0), recalled: false };
  }

  #recall(blot: Blot): Match[] | undefined {
    const matches = this.#alphabet.blots.get(blot.key);
    if (!matches?.every(({ template }) => template.verdict.trusted)) return undefined;
    blot.recalled = true;
    return matches.map((match) => moved(match, blot.from, blot.top));
  }

  /** Remembers how a blot is tiled, if it is so wholly and on its own. */
  #memorise(blot: Blot, inside: readonly Match[]): void {
    if (this.#strip.cutAbove || this.#strip.cutBelow) return;
    if (inside.length === 0 || inside.some(({ from, to }) => from < blot.from - 1 || to > blot.to + 1))
      return;
    for (let x = blot.from; x < blot.to; x++)
      if (!inside.some(({ from, to }) => from <= x && x < to) && !isFringe(this.#strip, x)) return;
    this.#alphabet.blots.set(
      blot.key,
      inside.map((match) => moved(match, 0 - blot.from, 0 - blot.top)),
    );
  }

  #isCredible({ template, baseline, error, from, to }: Match): boolean {
    const witnesses = this.#witnesses.get(settingKey(template.face, baseline))?.size ?? 0;
    if (!template.plain) return witnesses > WITNESSES || error <= EXACT;
    const loosest = template.height < template.width * 2.5 ? MAX_DOT_TIE : MAX_PLAIN_TIE;
    return witnesses > 0 && Math.max(this.tieAt(from), this.tieAt(to)) <= loosest;
  }

  /** Tries every column of a blot at which a glyph could begin: its first, after a match, or at a weak tie. */
  #gather({ from, to }: Span, last: number): Match[] {
    const strip = this.#strip;
    const { peaks } = strip;
    const matches: Match[] = [];
    const follows = (x: number): boolean => matches.some((match) => match.to === x);
    for (let start = Math.max(0, from - 1); start < to; start++) {
      if (peaks[start] === 0) continue;
      const isOpen = this.tieAt(start) <= MAX_PLAIN_TIE || follows(start);
      if (!isOpen && !((start === from + 1 || follows(start - 1)) && isFringe(this.#strip, start - 1)))
        continue;
      const limit = Math.min(last + 1, strip.width, start + this.#widest);
      for (let end = start + 1, peak = 0; end <= limit; end++) {
        const darkest = peaks[end - 1] ?? 0;
        if (darkest > peak) peak = darkest;
        if (darkest > 0 && end > from && this.tieAt(end) <= MAX_TIE)
          this.#alphabet.find(strip, this.moments, start, end, peak, matches);
      }
    }
    return matches;
  }

  /** Where an edge hides the tips of letters, what shows of them is tried against the line's own face. */
  #gatherClipped({ from, to }: Span): Match[] {
    const strip = this.#strip;
    const { setting } = this;
    if (!setting) return [];
    const { face, baseline } = setting;
    const firstRow = strip.cutAbove ? 1 : 0;
    const lastRow = strip.cutBelow ? strip.height - 1 : strip.height;
    const matches: Match[] = [];
    for (const template of this.#alphabet.ofFace(face)) {
      const top = baseline - template.baseline;
      const hidden = Math.max(firstRow - top, top + template.height - lastRow);
      if (hidden <= 0 || hidden > template.height / 2) continue;
      for (let start = from; start + template.width <= to + 1; start++) {
        const end = start + template.width;
        if (this.tieAt(start) > MAX_TIE || this.tieAt(end) > MAX_TIE) continue;
        let peak = 0;
        for (let x = start; x < end; x++) peak = Math.max(peak, strip.peaks[x] ?? 0);
        if (peak === 0) continue;
        const error = template.compare(strip, start, top, 255 / peak, firstRow, lastRow);
        if (error < 1) matches.push({ template, from: start, to: end, baseline, error });
      }
    }
    return matches;
  }

  #choose({ from, to }: Span, candidates: readonly Match[]): Match[] {
    const first = Math.max(0, from - 1);
    const costs = new Float32Array(to + 2 - first).fill(Number.POSITIVE_INFINITY);
    const arrivals = new Array<Match | undefined>(costs.length).fill(undefined);
    costs[0] = 0;
    for (let x = first, next = 0; x <= to; x++) {
      const here = costs[x - first] ?? 0;
      let skip = 0;
      if (x >= from && x < to && !isBlank(this.#strip, x) && here < Number.POSITIVE_INFINITY)
        skip = isFringe(this.#strip, x) ? FRINGE_COST : UNKNOWN_COLUMN_COST;
      if (here + skip < (costs[x + 1 - first] ?? 0)) {
        costs[x + 1 - first] = here + skip;
        arrivals[x + 1 - first] = undefined;
      }
      while ((candidates[next]?.from ?? x) < x) next++;
      for (let match = candidates[next]; match?.from === x; match = candidates[++next]) {
        const cost = here + 1 + ERROR_COST * match.error + this.tieAt(x) + this.tieAt(match.to);
        if (cost >= (costs[match.to - first] ?? 0)) continue;
        costs[match.to - first] = cost;
        arrivals[match.to - first] = match;
      }
    }
    const chosen: Match[] = [];
    for (let x = to + 1; x > first; x = arrivals[x - first]?.from ?? x - 1) {
      const match = arrivals[x - first];
      if (match) chosen.push(match);
    }
    return chosen.reverse();
  }
}

function moved({ template, from, to, baseline, error }: Match, right: number, down: number): Match {
  return { template, from: from + right, to: to + right, baseline: baseline + down, error };
}

function settingKey(face: number, baseline: number): number {
  return face * 1024 + baseline + 256;
}
