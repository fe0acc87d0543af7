import { align } from './align.ts';
import { Alphabet, type Match } from './alphabet.ts';
import { Cache } from './cache.ts';
import { firstDoubt } from './doubts.ts';
import { fingerprintInk } from './fingerprint.ts';
import { learn } from './learn.ts';
import type { Glyph } from './letters.ts';
import { proofread } from './proofread.ts';
import type { Recogniser } from './recogniser.ts';
import { fitToSheets, readClippings, sheetColumns } from './sheet.ts';
import { rowsOf, type Span, type Strip, splitAtGaps } from './strip.ts';
import { Tiler } from './tiling.ts';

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

  async spell(strip: Strip): Promise<Glyph[]> {
    const [span] = splitAtGaps(strip, { from: 0, to: strip.width }, strip.width);
    if (!span) return [];
    const tiler = new Tiler(strip, this.#alphabet);
    const done: Glyph[] = [];
    let junk = 0;
    for (let from = span.from; from < span.to; ) {
      const rest = { from, to: span.to };
      const matches = tiler.tile(rest).filter((match) => match.to > from);
      const known = matches.map(glyphOf);
      const doubt = firstDoubt(strip, tiler, rest, known);
      const settled = matches.filter(({ from }) => from < (doubt?.from ?? span.to));
      const now = this.#alphabet.tick();
      for (const { template } of settled) {
        template.lastUsed = now;
        template.verdict.use();
      }
      this.counts.matchedGlyphs += settled.length;
      done.push(...known.slice(0, settled.length));
      if (!doubt) break;
      const read = await this.#read(strip, tiler, doubt, [...done, ...known.slice(settled.length)]);
      done.push(...read);
      from = doubt.to;
      const good = read.filter(({ confidence }) => confidence > 0.9).length;
      junk =
        good < read.length / 2 && done.filter(({ confidence }) => confidence > 0.9).length < done.length / 2
          ? junk + 1
          : 0;
      if (junk >= 3) return [];
    }
    return done;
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
      const read = proofread(strip, align(strip, clipping, guesses), neighbours);
      glyphs.push(...learn(this.#alphabet, tiler, strip, read));
    }
    this.#clippings.set(key, move(glyphs, -span.from));
    return glyphs;
  }
}

function glyphOf({ template: { verdict }, from, to }: Match): Glyph {
  return { text: verdict.text, from, to, confidence: verdict.confidence };
}

function move(glyphs: readonly Glyph[], by: number): Glyph[] {
  return glyphs.map(({ text, from, to, confidence }) => ({ text, from: from + by, to: to + by, confidence }));
}
