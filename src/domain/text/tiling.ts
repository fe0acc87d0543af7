import { emOf } from './align.ts';
import type { Alphabet, Match } from './alphabet.ts';
import { Moments } from './moments.ts';
import { isBlank, type Span, type Strip, tie } from './strip.ts';
import type { Setting } from './template.ts';

/** In pixels of full ink, for a font of 16 px. Serifs and crossbars that touch tie by up to about 1.3. */
export const MAX_TIE = 1.6;
/** A dot or a bar is a part of many letters, so it counts only where it stands nearly free. */
const MAX_PLAIN_TIE = 0.5;
/** A column this faint, against the ink beside it, may be the fringe of either neighbour or of neither. */
const FAINT = 0.45;
/** This many different shapes of one face on one baseline show that the line is set in it. */
const WITNESSES = 2;
/** A fit this close is the same glyph in the same font, and needs no witnesses. */
const EXACT = 0.025;
/** In ems: an ideograph, or a ligature such as `ffi`. */
const MAX_GLYPH_WIDTH = 1.4;

// Costs of a tiling, relative to one glyph.
const ERROR_COST = 10;
const FRINGE_COST = 0.3;
const UNKNOWN_COLUMN_COST = 5;

/** Covers the ink of one strip with learned templates, as far as it can be. */
export class Tiler {
  readonly moments: Moments;
  readonly #strip: Strip;
  readonly #alphabet: Alphabet;
  /** How firmly each column is tied to the one before, scaled to a font of 16 px. */
  readonly #ties: Float32Array;
  readonly #widest: number;
  /** For each face and baseline, the different characters that were found set in it. */
  readonly #witnesses = new Map<number, Set<string>>();

  constructor(strip: Strip, alphabet: Alphabet) {
    this.#strip = strip;
    this.#alphabet = alphabet;
    this.moments = new Moments(strip);
    const em = emOf(strip);
    this.#widest = Math.ceil(MAX_GLYPH_WIDTH * em);
    this.#ties = new Float32Array(strip.width + 1);
    const scale = 16 / Math.max(16, em);
    for (let x = 1; x < strip.width; x++)
      if (!isBlank(strip, x) && !isBlank(strip, x - 1)) this.#ties[x] = tie(strip, x) * scale;
  }

  tieAt(x: number): number {
    return this.#ties[x] ?? 0;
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

  /** The template, trusted or not, that best fits just these columns. */
  matchAt({ from, to }: Span): Match | undefined {
    const matches: Match[] = [];
    const peak = Math.max(...this.#strip.peaks.subarray(from, to));
    this.#alphabet.find(this.#strip, this.moments, from, to, peak, matches);
    return matches.filter((match) => this.#isCredible(match)).sort((a, b) => a.error - b.error)[0];
  }

  /** The trusted matches that cover most of the span at least cost, from left to right. */
  tile(span: Span): Match[] {
    const candidates = this.#gather(span);
    for (const { template, baseline } of candidates)
      if (!template.plain) this.witness({ face: template.face, baseline }, template.verdict.text);
    if (this.#strip.cutAbove || this.#strip.cutBelow) {
      candidates.push(...this.#gatherClipped(span));
      candidates.sort((a, b) => a.from - b.from);
    }
    return this.#choose(
      span,
      candidates.filter((match) => this.#isCredible(match)),
    );
  }

  /** Whether a column that no glyph covers can be left at that. */
  isFringe(x: number): boolean {
    const { peaks } = this.#strip;
    if (isBlank(this.#strip, x)) return true;
    const beside = Math.max(peaks[x - 2] ?? 0, peaks[x - 1] ?? 0, peaks[x + 1] ?? 0, peaks[x + 2] ?? 0);
    return (peaks[x] ?? 0) < FAINT * beside;
  }

  #isCredible({ template, baseline, error, from, to }: Match): boolean {
    const witnesses = this.#witnesses.get(settingKey(template.face, baseline))?.size ?? 0;
    if (!template.plain) return witnesses > WITNESSES || error <= EXACT;
    return witnesses > 0 && Math.max(this.tieAt(from), this.tieAt(to)) <= MAX_PLAIN_TIE;
  }

  /** Tries every column at which a glyph could begin: after a gap, after a match, or after a weak tie. */
  #gather({ from, to }: Span): Match[] {
    const strip = this.#strip;
    const { peaks } = strip;
    const ties = this.#ties;
    const matches: Match[] = [];
    const reached = new Uint8Array(strip.width + 2);
    for (let start = Math.max(0, from - 1); start < to; start++) {
      if (peaks[start] === 0 || (isBlank(strip, start) && isBlank(strip, start + 1))) continue;
      const afterFringe = reached[start - 1] === 1 && this.isFringe(start - 1);
      if (reached[start] === 0 && !afterFringe && (ties[start] ?? 0) > MAX_PLAIN_TIE) continue;
      const before = matches.length;
      const limit = Math.min(to + 1, strip.width, start + this.#widest);
      for (let end = start + 1, peak = 0; end <= limit; end++) {
        const last = peaks[end - 1] ?? 0;
        if (last > peak) peak = last;
        if (last > 0 && (ties[end] ?? 0) <= MAX_TIE)
          this.#alphabet.find(strip, this.moments, start, end, peak, matches);
      }
      for (let at = before; at < matches.length; at++) reached[matches[at]?.to ?? 0] = 1;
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
      if (x >= from && x < to && !isBlank(this.#strip, x))
        skip = this.isFringe(x) ? FRINGE_COST : UNKNOWN_COLUMN_COST;
      if (here + skip < (costs[x + 1 - first] ?? 0)) {
        costs[x + 1 - first] = here + skip;
        arrivals[x + 1 - first] = undefined;
      }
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
    // A shape in doubt competes like any other, or a worse but trusted fit would take its place.
    return chosen.reverse().filter(({ template }) => template.verdict.trusted);
  }
}

function settingKey(face: number, baseline: number): number {
  return face * 1024 + baseline + 256;
}
