import type { Aligned } from './align.ts';
import { darkestIn, neckOf, peakOf, rowsOf, solidHeight, stemOf, stemsAcross } from './anatomy.ts';
import { type Glyph, isIdeograph } from './letters.ts';
import { SMALL_RATIO } from './rings.ts';
import { isSerifedL, isSlash } from './serifs.ts';
import { measureEm, median } from './spacing.ts';
import { isBlank, type Span, type Strip } from './strip.ts';
import { BROKEN_NECK, smallMark, uprightStroke, WHOLE_NECK } from './strokes.ts';

/** Letters whose capitals differ from them only in size. */
const CASE_TWINS = /^[cosuvwxz]$/i;
/** Characters that may be another one when nothing beside them gives their size or their baseline. */
const SIZE_TWINS = /^[cosuvwxzp5]$/i;
const SMALL_MARKS = /^[.,:;'`\-_·‘’]?$/;
/** Confidences: of a whole vote for a template, of half of one, and of none. */
const MEASURED = 0.99;
const UNSURE = 0.9;
const SUSPECT = 0.45;

/** A glyph's surroundings in its line. */
interface Context {
  readonly before: string;
  readonly after: string;
  readonly em: number;
  /** The heights of small and of tall letters nearby, if there are any. */
  readonly small: number | undefined;
  readonly tall: number | undefined;
  /** The letters and digits right beside it, in the same word. */
  readonly touching: string;
  readonly chinese: boolean;
  readonly nearest: readonly Glyph[];
}

/**
 * Corrects the model where geometry knows better. It was trained on photos of Chinese, so it is careless
 * about the case of round letters, about thin strokes, and about small punctuation, which it often skips.
 */
export function proofread(strip: Strip, read: readonly Aligned[], neighbours: readonly Glyph[]): Aligned[] {
  const around = [...read, ...neighbours];
  const chinese = around.some(({ text }) => isIdeograph(text));
  return joinUnderscores(strip, read).map((glyph, at, all) => {
    if (isIdeograph(glyph.text)) return glyph;
    const distance = (other: Glyph): number => Math.abs(other.from - glyph.from);
    const nearest = around.sort((a, b) => distance(a) - distance(b)).slice(0, 10);
    const heightOf = (pattern: RegExp): number | undefined =>
      median(nearest.filter(({ text }) => pattern.test(text)).map((other) => solidHeight(strip, other)));
    const context = {
      before: all[at - 1]?.text ?? '',
      after: all[at + 1]?.text ?? '',
      em: measureEm(strip, nearest),
      small: heightOf(/^[aemnr]$/),
      tall: heightOf(/^[bdhkABD-HKLMNPRTY2-9]$/),
      touching: nearest
        .filter(
          (other) =>
            other !== glyph &&
            /\w/.test(other.text) &&
            Math.abs(Math.max(other.from - glyph.to, glyph.from - other.to)) < 0.7 * (glyph.to - glyph.from),
        )
        .map(({ text }) => text)
        .join(''),
      chinese,
      nearest,
    };
    const isFullWidth = glyph.text >= '！' && glyph.text <= '～';
    const narrow = isFullWidth && !chinese ? { ...glyph, text: glyph.text.normalize('NFKC') } : glyph;
    return asStroke(strip, narrow, context) ?? asLetter(strip, narrow, context);
  });
}

function asStroke(
  strip: Strip,
  glyph: Aligned,
  { em, chinese, before, nearest }: Context,
): Aligned | undefined {
  const { text, from, to, confidence } = glyph;
  const as = (found: string, sureness: number): Aligned => ({
    text: found,
    from,
    to,
    confidence: sureness,
    misfit: 0,
    guessed: true,
  });
  // A sliver that was left over beside a letter is nothing by itself.
  const standsFree = to - from > 3 || (isBlank(strip, from - 1) && isBlank(strip, to));
  if (/^[1lI|!\][]?$/.test(text) && (text !== '' || standsFree || /\w/.test(before))) {
    const stroke = uprightStroke(strip, glyph, em);
    if (stroke && text !== '!') return as(stroke === 'l' && text === 'I' ? text : stroke, MEASURED);
  }
  if (/^[1lI|]?$/.test(text) && standsFree) {
    if (isSerifedL(strip, glyph, em)) return as('l', MEASURED);
    if (isSlash(strip, glyph, nearest, em)) return as('/', MEASURED);
  }
  if (chinese || (text === '' && !standsFree)) return undefined;
  const mark = smallMark(strip, glyph, em);
  if (!mark) return undefined;
  if (text !== '' && mark.startsWith(text)) return as(mark, MEASURED);
  if (SMALL_MARKS.test(text))
    return confidence < UNSURE || [';:', '-_', '_-'].includes(text + mark[0]) ? as(mark, UNSURE) : undefined;
  // No letter is as small as a dot, or empty in the middle like a colon.
  return /[.:]/.test(mark) && standsFree && text !== 'i' && (confidence < UNSURE || !/[a-z]/.test(text))
    ? as(mark, UNSURE)
    : undefined;
}

function asLetter(strip: Strip, glyph: Aligned, context: Context): Aligned {
  const { before, after, em, small, tall } = context;
  let { text, confidence } = glyph;
  if (/^[0OoQqC]$/.test(text) && isBrackets(strip, glyph, em))
    return { ...glyph, text: '()', confidence: UNSURE, misfit: 0 };
  if (text === '1' && /^[a-z]+$/i.test(context.touching) && hasFlatArm(strip, glyph)) text = 'l';
  if ((text === '1' || text === '0') && /[a-z]/.test(before + after))
    confidence = Math.min(confidence, UNSURE);
  if (text === 'P' && small !== undefined && hangsLow(strip, glyph, small)) text = 'p';
  if (text === 'f') text += secondOfLigature(strip, glyph, em);
  if (text === 'i' || text === 'l' || text === 'I') {
    const neck = neckOf(strip, glyph);
    if (neck < BROKEN_NECK) text = 'i';
    else if (neck > WHOLE_NECK && text === 'i' && before !== 'f' && !strip.cutAbove) text = 'l';
  }
  if (CASE_TWINS.test(text)) text = inMeasuredCase(strip, glyph, context);
  if (text === '5' && small !== undefined && solidHeight(strip, glyph) <= SMALL_RATIO * small) text = 's';
  if (text === 'n' && stemsAcross(strip, glyph) === 3) text = 'm';
  const isStunted =
    small !== undefined && /^[bdfhkl]$/.test(text) && solidHeight(strip, glyph) <= 1.1 * small;
  const unmeasured = small === undefined && tall === undefined && SIZE_TWINS.test(text);
  return { ...glyph, text, unmeasured, confidence: isStunted ? Math.min(confidence, SUSPECT) : confidence };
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

function inMeasuredCase(strip: Strip, { text, from, to }: Glyph, { small, tall }: Context): string {
  // An `f` or a `T` may hang over the left of it.
  const height = solidHeight(strip, { from: (from + to) >> 1, to });
  if (small ? height <= SMALL_RATIO * small : tall && height <= 0.8 * tall) return text.toLowerCase();
  if (small ? height >= 1.22 * small : tall && height >= 0.9 * tall) return text.toUpperCase();
  return text;
}

/** Whether a letter rises no higher than the small ones, and sinks below them. */
function hangsLow(strip: Strip, { from, to }: Span, small: number): boolean {
  const { top, bottom } = rowsOf(strip, from, to);
  return bottom - strip.baseline >= 2 && strip.baseline - top <= SMALL_RATIO * small + 1;
}

/** An empty pair of brackets looks like a ring, but reaches from the ascenders down to the descenders. */
function isBrackets(strip: Strip, { from, to }: Span, em: number): boolean {
  const { top, bottom } = rowsOf(strip, from + 1, (from + to) >> 1);
  const isTall = bottom - top > 0.8 * em && bottom - strip.baseline > 0.1 * em;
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
    darkestIn(strip, arm, top + 1) < 0.3 * level
  );
}

/** The model often sees only the `f` of `fi`, `fl` and `ff`. The second stem tells what it left out. */
function secondOfLigature(strip: Strip, { from, to }: Span, em: number): string {
  const waist = strip.baseline - Math.round(0.25 * em);
  const half = peakOf(strip, from, to) / 2;
  const isStem = (x: number): boolean =>
    [-0.15, 0, 0.15].every(
      (sink) => darkestIn(strip, { from: x, to: x + 1 }, waist + Math.round(sink * em)) > half,
    );
  const stems: number[] = [];
  for (let x = from; x < to; x++) if (isStem(x) && (x === from || !isStem(x - 1))) stems.push(x);
  const [first = 0, second] = stems;
  if (second === undefined || second - first < 0.2 * em || to - from > 0.8 * em) return '';
  if (to - second > 0.3 * em) return 'f';
  return neckOf(strip, { from: second, to: Math.min(to, second + 2) }) > WHOLE_NECK ? 'l' : 'i';
}
