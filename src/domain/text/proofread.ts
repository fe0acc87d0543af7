import type { Aligned } from './align.ts';
import { darkestIn, neckOf, peakOf, rowsOf, solidHeight, stemOf, stemsAcross } from './anatomy.ts';
import { type Glyph, isIdeograph } from './letters.ts';
import { isSerifedL, isSlash } from './serifs.ts';
import { bySize, type Heights, heightsOf, SIZE_TWINS } from './sizes.ts';
import { measureEm } from './spacing.ts';
import { isBlank, type Span, type Strip } from './strip.ts';
import { BROKEN_NECK, smallMark, uprightStroke, WHOLE_NECK } from './strokes.ts';

const SMALL_MARKS = /^[.,:;'`\-_·‘’]?$/;
/** In ems: the width and height of a full stop in a bold font. */
const MAX_STOP = 0.22;
/** Confidences: of a whole vote for a template, of half of one, and of none. */
const MEASURED = 0.99;
const UNSURE = 0.9;
const SUSPECT = 0.45;

/** A glyph's surroundings in its line. */
interface Context extends Heights {
  readonly before: string;
  readonly after: string;
  readonly em: number;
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
    const context = {
      before: all[at - 1]?.text ?? '',
      after: all[at + 1]?.text ?? '',
      em: measureEm(strip, nearest),
      ...heightsOf(strip, nearest),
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
  if ((chinese && !(text === '' && /\w/.test(before))) || (text === '' && !standsFree)) return undefined;
  const mark = smallMark(strip, glyph, em);
  if (!mark) return undefined;
  if (text !== '' && mark.startsWith(text)) return as(mark, MEASURED);
  if (SMALL_MARKS.test(text))
    return confidence < UNSURE || [';:', '-_', '_-'].includes(text + mark[0]) ? as(mark, UNSURE) : undefined;
  // A bitmap font draws its full stop as a tiny cross.
  if (text === '+' && /[.,]/.test(mark)) return as('.', MEASURED);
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
  if (text === 'f') text += secondOfLigature(strip, glyph, em);
  if (text === 'i' || text === 'l' || text === 'I') {
    const neck = neckOf(strip, glyph);
    if (neck < BROKEN_NECK) text = 'i';
    else if (neck > WHOLE_NECK && text === 'i' && before !== 'f' && !strip.cutAbove) text = 'l';
  }
  if (SIZE_TWINS.test(text)) text = bySize(strip, glyph, context, context.touching);
  if (text === 'j' && /^\w+$/.test(before) && hasStopOnTail(strip, glyph, em)) text = '.j';
  if (text === 'n' && confidence < UNSURE && stemsAcross(strip, glyph) === 3) text = 'm';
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

/** The tail of a `j` reaches under a full stop before it, so that no column parts the two. */
function hasStopOnTail(strip: Strip, glyph: Glyph, em: number): boolean {
  const half = peakOf(strip, glyph.from, glyph.to) / 2;
  const isInk = (x: number, y: number): boolean => darkestIn(strip, { from: x, to: x + 1 }, y) > half;
  const row = strip.baseline - 1;
  let x = stemOf(strip, glyph).from;
  while (x >= glyph.from && isInk(x, row)) x--;
  while (x >= glyph.from && !isInk(x, row)) x--;
  if (x < glyph.from) return false;
  const to = x + 1;
  while (isInk(x, row)) x--;
  // The foot of the letter before, and a hook that curls up, go on above or below.
  const isClear = (y: number): boolean => darkestIn(strip, { from: x, to }, y) <= half;
  return (
    to - x - 1 <= MAX_STOP * em &&
    isClear(row - Math.ceil(MAX_STOP * em)) &&
    x >= glyph.from - 1 &&
    !isInk(to - 1, row + 1)
  );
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
