import { darkestIn, peakOf, rowsOf, solidHeight } from './anatomy.ts';
import type { Glyph } from './letters.ts';
import { median } from './spacing.ts';
import type { Strip } from './strip.ts';

/** A zero is at most 0.8 times as wide as high, even in bold; a proportional `O` at least 0.87. */
const ROUND = 0.92;
/** Capitals and digits are 1.3 to 1.45 times as high as small letters. */
export const SMALL_RATIO = 1.15;
const UNITS = /^(st|th|p[xtm]|r?em|ms|min|sec|am|[kmgt]i?b|[kcm]m|kg|ml|fr|v[hw]|deg|x[\da-f]*)$/i;

/** Decides between `0`, `O` and `o` by the ring's shape or else by its word, and between `1` and `l` by its word. */
export function settleRings(strip: Strip, glyphs: readonly Glyph[], spaces: readonly boolean[]): Glyph[] {
  const run = (at: number, step: number): string => {
    let text = '';
    for (let next = at + step; !spaces[Math.max(next, next - step)]; next += step) {
      const other = glyphs[next]?.text ?? '';
      if (!/^[a-z\d]/i.test(other)) break;
      text += other;
    }
    return text;
  };
  return glyphs.map((glyph, at) => {
    if (!'0Oo1'.includes(glyph.text)) return glyph;
    const before = run(at, -1);
    const after = run(at, 1);
    const word = before + after;
    // `0px`, `1st`, `CPU0` and hashes are common; a digit inside a word or before a long one is not.
    const isInWord =
      /^[a-z01]+$/i.test(word) &&
      /[g-z]/i.test(word) &&
      (before === ''
        ? /^[a-z]{2}/i.test(after) && !UNITS.test(after)
        : /[a-z]/i.test(after) && word.length >= 3);
    if (glyph.text === '1') return isInWord && /^0?[a-z]/.test(after) ? { ...glyph, text: 'l' } : glyph;
    if (glyph.text === 'o' && word !== '' && !/\d/.test(word)) return glyph;
    const { top, bottom } = rowsOf(strip, glyph.from, glyph.to);
    const width = glyph.to - glyph.from;
    const middle = { from: (glyph.from + glyph.to) >> 1, to: ((glyph.from + glyph.to) >> 1) + 1 };
    // Programmers' fonts put a dot or a slash in their zero.
    const isMarked =
      darkestIn(strip, middle, (top + bottom) >> 1) > 0.55 * peakOf(strip, glyph.from, glyph.to);
    if (isMarked && width >= 6 && bottom - top >= 8) return { ...glyph, text: '0' };
    const smalls = glyphs.slice(Math.max(0, at - 8), at + 8).filter(({ text }) => 'aemnr'.includes(text));
    const small = median(smalls.map((other) => solidHeight(strip, other)));
    const isSmall =
      small !== undefined && solidHeight(strip, { from: middle.from, to: glyph.to }) <= SMALL_RATIO * small;
    if (
      /^\d*$/.test(word) &&
      !isSmall &&
      (word !== '' || small !== undefined) &&
      width < ROUND * (bottom - top)
    )
      return { ...glyph, text: '0' };
    if (isSmall && /^[a-z]{2}/.test(before)) return { ...glyph, text: 'o' };
    if (glyph.text !== '0' || /[2-9]/.test(word) || !/[a-z]/i.test(word)) return glyph;
    if (isSmall) return { ...glyph, text: 'o' };
    const isLetter = isInWord || width >= ROUND * (bottom - top);
    return isLetter ? { ...glyph, text: 'O' } : glyph;
  });
}
