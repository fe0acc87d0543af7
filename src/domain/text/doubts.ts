import { isFringe } from './anatomy.ts';
import { type Glyph, isIdeograph } from './letters.ts';
import { emOf, isBlank, type Span, type Strip, splitAtGaps } from './strip.ts';
import type { Tiler } from './tiling.ts';

/** In ems. A gap this wide is surely between words, so that neither side tells much about the other. */
const WORD_GAP = 0.24;
/** In ems. What one reading teaches spares the next, so a long unknown stretch is read a word or two at a time. */
const BITE = 3;
/** In ems. Chinese has few gaps and few repeats; this much fits on a sheet. */
const MAX_BITE = 14;
/** Known glyphs shown to the model on each side of unknown ink. */
const CONTEXT = 1;
/** In ems. On less than this the model has too little to judge case and punctuation by. */
const MIN_WIDTH = 1.6;

/**
 * The first stretch of `span` that the `known` glyphs leave unexplained, with enough of its neighbours for
 * the model to read it well.
 */
export function firstDoubt(
  strip: Strip,
  tiler: Tiler,
  span: Span,
  known: readonly Glyph[],
): Span | undefined {
  const em = emOf(strip);
  let next = 0;
  let from = span.from;
  for (; from < span.to; from++) {
    const glyph = known[next];
    if (glyph && glyph.from <= from) {
      from = glyph.to - 1;
      next++;
    } else if (!isFringe(strip, from)) break;
  }
  if (from >= span.to) return undefined;
  let previous = next - 1;
  while (from > (known[previous]?.to ?? span.from) && !isBlank(strip, from - 1)) from--;

  let to = from;
  // Takes in unknown ink and known glyphs alike, until it has had its context and may cut.
  for (let context = 0, x = from; x < span.to; ) {
    const glyph = known[next];
    const isKnown = glyph !== undefined && glyph.from <= x;
    if (!isKnown && isBlank(strip, x)) {
      x++;
      continue;
    }
    const width = (to - from) / em;
    const gap = (x - to) / em;
    if (width > 1.2 * MAX_BITE || (width > MAX_BITE && gap > 0) || gap > 1.2) break;
    if (gap >= WORD_GAP && width >= (isKnown ? MIN_WIDTH / 2 : BITE) && !isSplitIdeograph(strip, to, x, em))
      break;
    if (isKnown) {
      const enough = context >= (isIdeograph(glyph.text) ? 0 : CONTEXT) && width >= MIN_WIDTH / 2;
      if (enough && tiler.tieAt(x) < 0.5) break;
      context++;
      next++;
      x = glyph.to;
    } else {
      if (!isFringe(strip, x)) context = 0;
      x++;
    }
    to = Math.min(x, span.to);
  }

  for (let context = 0, glyph = known[previous]; glyph; glyph = known[--previous], context++) {
    const gap = (from - glyph.to) / em;
    const enough = gap >= WORD_GAP || context >= (isIdeograph(glyph.text) ? 0 : CONTEXT);
    if (gap > 1.2 || (enough && to - from >= MIN_WIDTH * em && tiler.tieAt(from) < 0.5)) break;
    from = glyph.from;
  }
  // The soft edge of the next glyph, shown without it, would be read as a faint letter.
  if (to - from > 2 && isFringe(strip, to - 1) && (strip.peaks[to] ?? 0) > (strip.peaks[to - 2] ?? 0)) to--;
  while (to - from > 1 && isBlank(strip, to - 1)) to--;
  return { from, to };
}

/** Whether a gap could be the one inside a character such as 八 or 川, by the height of the ink around it. */
function isSplitIdeograph({ tops, bottoms, baseline }: Strip, from: number, to: number, em: number): boolean {
  if (to - from > 0.4 * em) return false;
  const isTall = (first: number): boolean => {
    let top = baseline;
    let bottom = 0;
    for (let x = Math.max(0, first); x < first + 0.3 * em; x++) {
      top = Math.min(top, tops[x] ?? top);
      bottom = Math.max(bottom, bottoms[x] ?? 0);
    }
    return bottom - top > 0.72 * em;
  };
  return isTall(Math.round(from - 0.3 * em)) && isTall(to);
}

/** Every stretch of `span` that the `known` glyphs leave unexplained, without context, word by word. */
export function unknownInk(strip: Strip, span: Span, known: readonly Glyph[]): Span[] {
  const wordGap = Math.ceil(WORD_GAP * emOf(strip));
  const stretches: Span[] = [];
  let from = span.from;
  for (const glyph of [...known, { from: span.to, to: span.to }]) {
    let isUnknown = false;
    for (let x = from; x < glyph.from && !isUnknown; x++) isUnknown = !isFringe(strip, x);
    if (isUnknown) stretches.push(...splitAtGaps(strip, { from, to: glyph.from }, wordGap));
    from = glyph.to;
  }
  return stretches;
}
