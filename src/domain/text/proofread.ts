import type { Aligned } from './align.ts';
import { darkestIn, neckOf, peakOf, rowsOf, solidHeight, stemOf } from './anatomy.ts';
import { type Glyph, isIdeograph } from './letters.ts';
import { measureEm, median } from './spacing.ts';
import { isBlank, type Span, type Strip } from './strip.ts';

/** Letters whose capitals differ from them only in size. */
const CASE_TWINS = 'cosuvwxzCOSUVWXZ';
/** In ems: 0.5 in Times, 0.6 in monospaced fonts. */
const UNDERSCORE_WIDTH = 0.58;
/** Under the dot of an `i` the ink falls below half even at 11 px; the stem of an `l` hardly varies. */
const BROKEN_NECK = 0.4;
const WHOLE_NECK = 0.8;
/** A confidence that passes in a line, but is only half a vote for a template. */
const UNSURE = 0.9;
const SMALL_MARKS = ".,:;'`-_·，：；‘’";

/**
 * Corrects the model where geometry knows better. It was trained on photos of Chinese, so it is careless
 * about the case of round letters, about `0` and `O`, and about small punctuation, which it often skips.
 */
export function proofread(strip: Strip, read: readonly Aligned[], neighbours: readonly Glyph[]): Aligned[] {
  const around = [...read, ...neighbours];
  const chinese = around.some(({ text }) => isIdeograph(text));
  return joinUnderscores(strip, read).flatMap((glyph, at, all) => {
    const near = (other: Glyph): number => Math.abs(other.from - glyph.from);
    const nearest = (): Glyph[] => around.sort((a, b) => near(a) - near(b)).slice(0, 10);
    const em = (): number => measureEm(strip, nearest());
    let { text } = glyph;
    if (!chinese && text >= '！' && text <= '～') text = text.normalize('NFKC');
    const before = all[at - 1]?.text ?? '';
    const after = all[at + 1]?.text ?? '';
    if (text !== '' && '0OoQqC'.includes(text) && isBrackets(strip, glyph, em()))
      return { ...glyph, text: '()', confidence: 0.9, misfit: 0 };
    if (text === '0' || text === 'O' || text === 'o') text = roundCharacter(strip, glyph, before, after);
    if (text === '1' && !/\d/.test(before + after) && hasFlatArm(strip, glyph)) text = 'l';
    if (text === '1' && /[a-z]/.test(before + after))
      return { ...glyph, confidence: Math.min(glyph.confidence, UNSURE) };
    if (text === 'f') text += secondOfLigature(strip, glyph, em());
    if (text === 'i' || text === 'l' || text === 'I') {
      const neck = neckOf(strip, glyph);
      if (neck < BROKEN_NECK) text = 'i';
      else if (neck > WHOLE_NECK && text === 'i' && before !== 'f' && !strip.cutAbove) text = 'l';
    }
    if (text !== '' && CASE_TWINS.includes(text)) text = inMeasuredCase(strip, { ...glyph, text }, nearest());
    if (!chinese && SMALL_MARKS.includes(text) && (text !== '' || standsFree(strip, glyph))) {
      const mark = smallMark(strip, glyph, em());
      if (mark && (text === '' || glyph.confidence < 0.9 || mark.startsWith(text)))
        return {
          ...glyph,
          text: mark,
          confidence: mark === text ? 0.99 : 0.9,
          misfit: 0,
          guessed: glyph.guessed || text === '',
        };
    }
    return { ...glyph, text };
  });
}

/** Underscores run together, and the model counts them badly. Each run becomes one glyph, to be measured. */
function joinUnderscores(strip: Strip, read: readonly Aligned[]): Aligned[] {
  const isLow = ({ text, from, to }: Glyph): boolean =>
    (text === '' || text === '_') && rowsOf(strip, from, to).top >= strip.baseline - 1;
  const joined: Aligned[] = [];
  for (const glyph of read) {
    const last = joined.at(-1);
    if (last && last.to >= glyph.from - 1 && isLow(last) && isLow(glyph))
      joined[joined.length - 1] = { ...last, text: '_', to: glyph.to };
    else joined.push(glyph);
  }
  return joined;
}

/** A sliver that was left over beside a letter is no full stop. */
function standsFree(strip: Strip, { from, to }: Span): boolean {
  return to - from > 3 || (isBlank(strip, from - 1) && isBlank(strip, to));
}

/** Capitals are 1.3 to 1.45 times as high as small letters, which leaves room for overshoot and rounding. */
function inMeasuredCase(strip: Strip, glyph: Glyph, nearest: readonly Glyph[]): string {
  const heightOf = (pattern: RegExp): number | undefined =>
    median(nearest.filter(({ text }) => pattern.test(text)).map((other) => solidHeight(strip, other)));
  // An `f` or a `T` may hang over the left of it.
  const height = solidHeight(strip, { from: (glyph.from + glyph.to) >> 1, to: glyph.to });
  const small = heightOf(/^[aemnr]$/);
  const tall = heightOf(/^[bdfhkABD-HKLMNPRTY2-9]$/);
  if (small ? height <= 1.13 * small : tall && height <= 0.8 * tall) return glyph.text.toLowerCase();
  if (small ? height >= 1.22 * small : tall && height >= 0.9 * tall) return glyph.text.toUpperCase();
  return glyph.text;
}

/** An empty pair of brackets looks like a ring, but reaches from the ascenders down to the descenders. */
function isBrackets(strip: Strip, { from, to }: Span, em: number): boolean {
  const { top, bottom } = rowsOf(strip, from, to);
  const half = rowsOf(strip, from + 1, (from + to) >> 1);
  const isTall = half.bottom - half.top > 0.8 * em && half.bottom - strip.baseline > 0.1 * em;
  return isTall && bottom - top > 1.15 * (to - from) && to - from > 0.3 * em;
}

/** The `l` of a monospaced font has a level arm at its very top, where a `1` has a flag that hangs. */
function hasFlatArm(strip: Strip, glyph: Glyph): boolean {
  const stem = stemOf(strip, glyph);
  const arm = { from: stem.from - 2, to: stem.from - 1 };
  const { top } = rowsOf(strip, stem.from, stem.to);
  const level = darkestIn(strip, arm, top);
  return (
    arm.from >= glyph.from &&
    level > 0.6 * darkestIn(strip, stem, top) &&
    darkestIn(strip, arm, top + 1) < 0.5 * level
  );
}

/** The model often sees only the `f` of `fi`, `fl` and `ff`. The second stem tells what it left out. */
function secondOfLigature(strip: Strip, { from, to }: Span, em: number): string {
  const waist = strip.baseline - Math.round(0.25 * em);
  const half = peakOf(strip, from, to) / 2;
  const isInked = (x: number): boolean => (strip.ink[x * strip.height + waist] ?? 0) > half;
  const stems: number[] = [];
  for (let x = from; x < to; x++) if (isInked(x) && (x === from || !isInked(x - 1))) stems.push(x);
  const [first = 0, second] = stems;
  if (second === undefined || second - first < 0.2 * em) return '';
  if (to - second > 0.3 * em) return 'f';
  return neckOf(strip, { from: second, to: Math.min(to, second + 2) }) > WHOLE_NECK ? 'l' : 'i';
}

function roundCharacter(strip: Strip, glyph: Glyph, before: string, after: string): string {
  const { top, bottom } = rowsOf(strip, glyph.from, glyph.to);
  const middle = (glyph.from + glyph.to) >> 1;
  const peak = peakOf(strip, glyph.from, glyph.to);
  const centre = middle * strip.height + ((top + bottom) >> 1);
  // Programmers' fonts put a dot or a slash in their zero.
  const marked = Math.max(strip.ink[centre] ?? 0, strip.ink[centre - 1] ?? 0) > peak / 2;
  if (marked) return glyph.to - glyph.from >= 6 && bottom - top >= 8 ? '0' : glyph.text;
  if (glyph.text !== '0') return glyph.text;
  const inWord = /[a-z]/i.test(before) && /[a-z]/i.test(after);
  return inWord || glyph.to - glyph.from >= 0.95 * (bottom - top) ? 'O' : '0';
}

/** Tells small punctuation by its size and by where it stands against the baseline. */
function smallMark(strip: Strip, { from, to }: Span, em: number): string | undefined {
  const { top, bottom } = rowsOf(strip, from, to);
  const width = (to - from) / em;
  const height = (bottom - top) / em;
  const rise = (strip.baseline - top) / em;
  const sink = (bottom - strip.baseline) / em;
  if (width >= 0.2 && height <= 0.17 && width > 1.7 * height) {
    if (rise <= 0.05) return '_'.repeat(Math.max(1, Math.round(width / UNDERSCORE_WIDTH)));
    return rise > 0.2 && rise < 0.5 && width <= 0.75 ? '-' : undefined;
  }
  if (width > 0.3) return undefined;
  if (rise <= 0.25 && sink >= 0) return sink > 0.06 ? ',' : '.';
  if (sink < -0.35 && rise > 0.6) return to - from >= bottom - top ? '`' : "'";
  if (rise < 0.4 || rise > 0.62 || sink < 0) return undefined;
  const waist = strip.baseline - Math.round(0.55 * rise * em);
  for (let x = from; x < to; x++) if ((strip.ink[x * strip.height + waist] ?? 0) > 0) return undefined;
  return sink > 0.06 ? ';' : ':';
}
