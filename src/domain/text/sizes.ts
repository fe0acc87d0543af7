import { rowsOf, solidHeight } from './anatomy.ts';
import type { Glyph } from './letters.ts';
import { SMALL_RATIO } from './rings.ts';
import type { Strip } from './strip.ts';

/** Letters whose capitals differ from them only in size. */
const CASE_TWINS = /^[cosuvwxz]$/i;
/** All the characters that may be another one of a different size or on a different level. */
export const SIZE_TWINS = /^[cosuvwxzCOSUVWXZpP059]$/;
/** The small letters that the model takes for digits. */
const SMALL_FOR_DIGIT: Readonly<Record<string, string>> = { 0: 'o', 5: 's' };
/** Small letters are 0.66 to 0.78 of the height of tall ones, and capitals 0.93 or more of it. */
const SMALL_OF_TALL = 0.8;
const CAPITAL_OF_TALL = 0.9;
/** In x-heights: under the 1.3 of the lowest capitals, and over any overshoot of a round letter. */
const CAPITAL_OF_SMALL = 1.22;
/** In rows. A round letter may dip one below the baseline. */
const MIN_DESCENT = 2;
/** Glyphs on each side. Further off, a line may be set in another font. */
const REACH = 8;

/** The heights of small and of tall letters near a glyph, if there are any. */
export interface Heights {
  readonly small: number | undefined;
  readonly tall: number | undefined;
}

export function heightsOf(strip: Strip, glyphs: readonly Glyph[]): Heights {
  const heightOf = (pattern: RegExp): number | undefined =>
    lowMedian(glyphs.filter(({ text }) => pattern.test(text)).map((other) => solidHeight(strip, other)));
  return { small: heightOf(/^[aemnr]$/), tall: heightOf(/^[bdhkABD-HKLMNRTY2-46-8]$/) ?? heightOf(/^[il]$/) };
}

/** Of two letters the lower is the truer, since a neighbour may hang over the other. */
function lowMedian(values: number[]): number | undefined {
  return values.sort((a, b) => a - b)[(values.length - 1) >> 1];
}

/** What a character is by its size. Digits change only beside a letter, as some fonts draw them small. */
export function bySize(strip: Strip, glyph: Glyph, { small, tall }: Heights, beside: string): string {
  const { text, from, to } = glyph;
  if (!SIZE_TWINS.test(text) || (/\d/.test(text) && !/[a-z]/.test(beside))) return text;
  const isSmall = (height: number): boolean =>
    small ? height <= SMALL_RATIO * small : tall !== undefined && height <= SMALL_OF_TALL * tall;
  const { top, bottom } = rowsOf(strip, from, to);
  if ('pP9'.includes(text)) {
    const hangs = bottom - strip.baseline >= MIN_DESCENT && isSmall(strip.baseline - top - 1);
    return hangs ? (text === '9' ? 'g' : 'p') : text;
  }
  // An `f` or a `T` may hang over the left of it, whereas the right arm of a `V` hangs over the next letter.
  const isWhole = /[VW]/.test(text) && /^[a-eg-z]*$/.test(beside);
  const height = solidHeight(strip, { from: isWhole ? from : (from + to) >> 1, to });
  if (isSmall(height)) return SMALL_FOR_DIGIT[text] ?? text.toLowerCase();
  const isTall = small ? height >= CAPITAL_OF_SMALL * small : tall && height >= CAPITAL_OF_TALL * tall;
  return isTall && CASE_TWINS.test(text) ? text.toUpperCase() : text;
}

/**
 * Measures the twins of a whole line again. One that was read when it had few neighbours, as while it was
 * typed, may have had nothing to be compared with.
 */
export function settleSizes(strip: Strip, glyphs: readonly Glyph[]): Glyph[] {
  const ofLine = heightsOf(strip, glyphs.slice(0, 3 * REACH));
  return glyphs.map((glyph, at) => {
    const beside = (glyphs[at - 1]?.text ?? '') + (glyphs[at + 1]?.text ?? '');
    // Nearly all agree with the line as a whole, which spares measuring their neighbours.
    if (bySize(strip, glyph, ofLine, beside) === glyph.text) return glyph;
    const near = heightsOf(strip, glyphs.slice(Math.max(0, at - REACH), at + REACH));
    return { ...glyph, text: bySize(strip, glyph, near, beside) };
  });
}
