import { align } from './align.ts';
import { Alphabet, type Match } from './alphabet.ts';
import { rowsOf } from './anatomy.ts';
import { Cache } from './cache.ts';
import { firstDoubt } from './doubts.ts';
import { fingerprintInk } from './fingerprint.ts';
import { learn } from './learn.ts';
import type { Glyph } from './letters.ts';
import { proofread } from './proofread.ts';
import type { Recogniser } from './recogniser.ts';
import { fitToSheets, readClippings, sheetColumns } from './sheet.ts';
import { type Span, type Strip, shareCut, splitAtGaps } from './strip.ts';
import { Tiler } from './tiling.ts';

/** The model is surer than this of nearly all real characters, and of few scraps. */
const LEGIBLE = 0.8;
/** A line may begin with an icon or two. More illegible clippings than this, and the rest is not tried. */
const MAX_FAILURES = 2;
/** Ascenders or descenders reach an edge in up to a fifth of a line's columns; the bodies of letters in more. */
const HALVED = 0.27;

/** Turns the ink of a line into glyphs: by learned templates where it can, and else by asking the model. */
export class Speller {
  readonly counts = { matchedGlyphs: 0, clippingHits: 0, modelRuns: 0, modelColumns: 0 };
  readonly #recogniser: Recogniser;
  readonly #alphabet: Alphabet;
  /** The model's readings, with columns counted from the start of the clipping. */
  readonly #clippings: Cache<readonly Glyph[]>;

  constructor(recogniser: Recogniser, templateBytes: number, clippingBytes: number) {
    this.#recogniser = recogniser;
    this.#alphabet = new Alphabet(templateBytes);
    this.#clippings = new Cache(clippingBytes, (glyphs) => 120 + 80 * glyphs.length);
  }

  get bytes(): number {
    return this.#alphabet.bytes + this.#clippings.bytes;
  }

  get templates(): number {
    return this.#alphabet.size;
  }

  /** The glyphs of a line from left to right; none if it turns out not to be legible text. */
  async spell(strip: Strip): Promise<Glyph[]> {
    const [span] = splitAtGaps(strip, { from: 0, to: strip.width }, strip.width);
    if (!span) return [];
    const tiler = new Tiler(strip, this.#alphabet);
    const isCut = strip.cutAbove || strip.cutBelow;
    const done: Glyph[] = [];
    let matches = tiler.tile(span);
    let failures = 0;
    for (let from = span.from; from < span.to; ) {
      const known = matches.map(glyphOf);
      const doubt = firstDoubt(strip, tiler, { from, to: span.to }, known);
      const settled = matches.filter((match) => match.from < (doubt?.from ?? span.to));
      this.#use(settled);
      done.push(...known.slice(0, settled.length));
      if (!doubt) break;
      if (isCut && isHalved(strip, span)) return [];
      const runs = this.counts.modelRuns;
      const read = await this.#read(strip, tiler, doubt, [...done, ...known.slice(settled.length)]);
      // The model skips a character now and then, mostly the last. It gets one more try, at the head of a clipping.
      const skipped = read.findIndex(
        ({ text }, at) => text === '' && (read[at - 1]?.confidence ?? 0) > LEGIBLE,
      );
      done.push(...(skipped < 0 ? read : read.slice(0, skipped)));
      if (shareLegible(read) < (isCut ? 0.8 : 0.5) && (isCut || shareLegible(done) < 0.5)) failures++;
      if (failures > (isCut ? 0 : MAX_FAILURES) && done.length > 0 && span.to - doubt.to > strip.height)
        return [];
      from = read[skipped]?.from ?? doubt.to;
      if (this.counts.modelRuns > runs || skipped >= 0) matches = tiler.tile({ from, to: span.to });
      matches = matches.filter((match) => match.from + match.to > 2 * from);
    }
    return done;
  }

  #use(matches: readonly Match[]): void {
    const now = this.#alphabet.tick();
    for (const { template } of matches) {
      template.lastUsed = now;
      template.verdict.use();
    }
    this.counts.matchedGlyphs += matches.length;
  }

  async #read(strip: Strip, tiler: Tiler, span: Span, neighbours: readonly Glyph[]): Promise<Glyph[]> {
    const { top, bottom } = rowsOf(strip, span.from, span.to);
    const key = fingerprintInk(strip, span.from, span.to, top, bottom, strip.baseline - top);
    const remembered = this.#clippings.get(key);
    if (remembered) {
      this.counts.clippingHits++;
      return move(remembered, span.from);
    }
    const glyphs: Glyph[] = [];
    for (const clipping of fitToSheets({ strip, ...span })) {
      this.counts.modelRuns++;
      this.counts.modelColumns += sheetColumns(clipping);
      const [guesses = []] = await readClippings(this.#recogniser, [clipping]);
      const inside = neighbours.filter(({ from, to }) => from >= clipping.from && to <= clipping.to);
      const read = proofread(strip, align(strip, clipping, guesses, inside), neighbours);
      glyphs.push(...learn(this.#alphabet, tiler, strip, read));
    }
    this.#clippings.set(key, move(glyphs, 0 - span.from));
    return glyphs;
  }
}

function shareLegible(glyphs: readonly Glyph[]): number {
  return glyphs.filter(({ confidence }) => confidence > LEGIBLE).length / Math.max(1, glyphs.length);
}

/** A short label may just sit close to an edge, and is cheap to try. */
function isHalved(strip: Strip, span: Span): boolean {
  return span.to - span.from > 8 * strip.height && shareCut(strip, span) > HALVED;
}

function glyphOf({ template: { verdict }, from, to }: Match): Glyph {
  return { text: verdict.text, from, to, confidence: verdict.confidence };
}

function move(glyphs: readonly Glyph[], by: number): Glyph[] {
  return glyphs.map(({ text, from, to, confidence }) => ({ text, from: from + by, to: to + by, confidence }));
}
