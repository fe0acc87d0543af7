import { rowsOf } from './anatomy.ts';
import { settleBars } from './bars.ts';
import { type Glyph, isIdeograph, isLetterOrDigit, isTelling } from './letters.ts';
import type { TextLine } from './line.ts';
import { settleRings } from './rings.ts';
import { settleSizes } from './sizes.ts';
import { findSpaces, measureEm } from './spacing.ts';
import type { Strip } from './strip.ts';

/** Clean screen text reads at over 0.95; the model gives scraps of icons and photos 0.2 to 0.8. */
const MIN_CONFIDENCE = 0.75;
/** A character or two on their own, or text on a photo or at an edge, must be beyond doubt. */
const MIN_DOUBTFUL_CONFIDENCE = 0.92;
/** In ems: two cells of a terminal are 1.2 of its own font, and up to 1.6 of a smaller fallback font. */
const MAX_WIDE_STEP = 1.7;

/** Puts glyphs together as a line, with its box in the strip's own pixels, unless they are not text. */
export function compose(strip: Strip, all: readonly Glyph[]): TextLine | undefined {
  const read = all.filter(({ text }) => text !== '');
  const em = measureEm(strip, read);
  const glyphs = settleSizes(strip, dropStrays(strip, read, em));
  const [first] = glyphs;
  const last = glyphs.at(-1);
  if (!first || !last) return undefined;
  const confidence = glyphs.reduce((sum, glyph) => sum + glyph.confidence, 0) / glyphs.length;
  const doubtful = glyphs.length < 3 || strip.rough || strip.cutAbove || strip.cutBelow;
  if (confidence < (doubtful ? MIN_DOUBTFUL_CONFIDENCE : MIN_CONFIDENCE)) return undefined;
  if (!glyphs.some(({ text }) => isTelling(text))) return undefined;
  if (isDust(glyphs)) return undefined;
  if (glyphs.length === 2 && glyphs.some(({ text }) => text === '|')) return undefined;
  if (glyphs.length === 1 && (strip.rough || isIconLike(first.text))) return undefined;
  if (doubtful && all.length - read.length > glyphs.length / 2) return undefined;

  const spaces = findSpaces(strip, glyphs, em);
  const characters: string[] = [];
  const offsets: number[] = [];
  const texts = settleBars(strip, settleRings(strip, glyphs, spaces), spaces);
  glyphs.forEach(({ from, to }, at) => {
    if (spaces[at]) {
      characters.push(' ');
      offsets.push((glyphs[at - 1]?.to ?? from) - first.from);
    }
    const parts = [...(texts[at] ?? '')];
    parts.forEach((part, index) => {
      characters.push(part);
      offsets.push(from - first.from + Math.floor(((to - from) * index) / parts.length));
    });
  });
  const { top, bottom } = rowsOf(strip, first.from, last.to);
  const box = { x: first.from, y: top, width: last.to - first.from, height: bottom - top };
  return { text: characters.join(''), box, confidence, offsets };
}

/** Mostly dots and strokes, with no word among them as a table of contents has. */
function isDust(glyphs: readonly Glyph[]): boolean {
  const kinds = glyphs
    .map(({ text }) => (isTelling(text) ? 'w' : /[.:'`·,il]/.test(text) ? '.' : ' '))
    .join('');
  return (
    glyphs.length > 3 &&
    !kinds.includes('www') &&
    kinds.replaceAll('.', '').length < 0.4 * glyphs.length &&
    !/^[a-z]+$/i.test(
      glyphs
        .map(({ text }) => text)
        .join('')
        .replace(/ii+/g, '.'),
    )
  );
}

/** Characters that a close button, a radio button, a magnifier, a menu or a check box is taken for. */
function isIconLike(text: string): boolean {
  return 'xXoOQcCDvVlIi口□三目日回十一二凸×'.includes(text) || (text > '~' && !isIdeograph(text));
}

/** Drops lone glyphs that the model was unsure of: icons beside a label, mostly. */
function dropStrays(strip: Strip, glyphs: readonly Glyph[], em: number): Glyph[] {
  return glyphs.filter((glyph, at) => {
    // The tip of an edge or of a cut letter, more often than a real accent.
    if ((strip.cutAbove || strip.cutBelow) && glyph.text === '`') return false;
    const before = glyphs[at - 1];
    const after = glyphs[at + 1];
    const alone = (!before || glyph.from - before.to > em / 3) && (!after || after.from - glyph.to > em / 3);
    if (!alone) return true;
    // A terminal gives each Chinese character two cells, which sets those of one word well apart.
    const isBeside = (other?: Glyph): boolean =>
      other !== undefined &&
      isIdeograph(other.text) &&
      Math.abs(other.from - glyph.from) < MAX_WIDE_STEP * em;
    if (isIdeograph(glyph.text) && (isBeside(before) || isBeside(after)))
      return glyph.confidence >= MIN_CONFIDENCE;
    const { top, bottom } = rowsOf(strip, glyph.from, glyph.to);
    // A magnifier or a close button is square, and larger than the capitals of its label.
    const isLarge = Math.min(bottom - top, glyph.to - glyph.from) > 0.75 * em && bottom - top > 0.82 * em;
    if (isLarge && glyph.text <= '~' && isIconLike(glyph.text) && (!before || !after)) return false;
    if (glyph.text > '~' && isIconLike(glyph.text) && !isIdeograph(before?.text ?? after?.text ?? ''))
      return !isLetterOrDigit(glyph.text) && glyph.confidence > MIN_DOUBTFUL_CONFIDENCE;
    return glyph.confidence >= (glyph.text > '~' ? MIN_DOUBTFUL_CONFIDENCE : 0.5);
  });
}
