import { isFringe, rowsOf } from './anatomy.ts';
import { type Glyph, hasParts, isIdeograph, isWide, widthRange } from './letters.ts';
import type { Guess } from './recogniser.ts';
import { isBlank, type Span, type Strip, tie } from './strip.ts';

/** A guess that was given its ink. `misfit` is 0 when the ink is just where and as wide as expected. */
export interface Aligned extends Glyph {
  readonly misfit: number;
  /** False where the model saw nothing. */
  readonly guessed: boolean;
}

// The costs below are relative to that of a character one em from where the model put it.
/** Cutting through one pixel of full ink, in a font of 16 px. */
const CUT_COST = 0.3;
/** Any cut but through a blank column. */
const TOUCH_COST = 0.02;
/** The most that a cut costs between two glyphs that merely touch. */
const LOOSE_COST = 0.1;
/** For each em by which ink is too wide or too narrow for its character. */
const WIDTH_COST = 8;
/** A blank column inside a letter that is drawn in one piece. */
const GAP_COST = 0.95;
/** Ink with no character, such as an icon; and a character with no ink. */
const UNREAD_COST = 0.8;
/** A glyph known from its template, which the model skipped or confirmed. */
const SKIPPED_COST = 0.3;
const AGREEMENT = 0.3;
/** Pairs that fonts draw as one shape, and what taking them for one costs against cutting them apart. */
const LIGATURES = new Set(['fi', 'fl', 'ff', 'ft', 'tt', 'ti', 'rt']);
const LIGATURE_COST = 0.3;
/** Ink of a height that the character cannot have. */
const MISPLACED_COST = 1.5;
const STOPS = '.,．，';
const INVENTED_COST = 1;
/** In ems. The model places a character within one of its steps, a fifth of an em. */
const PLACE_SLACK = 0.15;
/** In ems: an `i` with its serifs, which is what the model skips within a run of touching letters. */
const MAX_SKIPPED_WIDTH = 0.33;
const MAX_DRIFT = 1.3;

/** A rough size for the font, from the height of its tallest letters. */
export function emOf({ top, bottom, baseline }: Strip): number {
  return Math.max((baseline - top) / 0.8, (bottom - top) / 1.05);
}

interface Cut {
  /** Where the ink before the cut ends, and where the ink after it begins. */
  readonly end: number;
  readonly start: number;
  readonly cost: number;
}

function findCuts(strip: Strip, { from, to }: Span, em: number, known: readonly Glyph[]): Cut[] {
  const cuts: Cut[] = [{ end: from, start: from, cost: 0 }];
  for (let x = from + 1; x < to; x++) {
    if (isBlank(strip, x)) {
      const end = x;
      while (x < to && isBlank(strip, x)) x++;
      if (x < to) cuts.push({ end, start: x, cost: 0 });
      continue;
    }
    const isKnown = known.some((glyph) => glyph.from === x || glyph.to === x);
    const here = tie(strip, x);
    const isDip = here <= tie(strip, x - 1) || here <= tie(strip, x + 1);
    if (isKnown || ((isDip || here < 1) && here < em / 4))
      cuts.push({ end: x, start: x, cost: TOUCH_COST + (CUT_COST * here * 16) / em });
  }
  cuts.push({ end: to, start: to, cost: 0 });
  return cuts;
}

/** The model adds a full stop or doubles a letter now and then, which must not get a sliver of its neighbour. */
function heightMisfit(strip: Strip, text: string, from: number, to: number, em: number): number {
  if (to - from === 1 && isFringe(strip, from)) return MISPLACED_COST;
  if (to - from > 0.5 * em) return 0;
  const { top, bottom } = rowsOf(strip, from, to);
  if (STOPS.includes(text))
    return strip.baseline - top > 0.4 * em ||
      (to - from < 0.25 * em && isFringe(strip, from) && isFringe(strip, to - 1))
      ? MISPLACED_COST
      : 0;
  if (':;：；'.includes(text)) return bottom < strip.baseline - 1 ? MISPLACED_COST : 0;
  return /[a-z\d]/i.test(text) && bottom - top < 0.3 * em ? MISPLACED_COST : 0;
}

/** A small letter is level on top. One that is not has taken in an `i` or an apostrophe that touches it. */
function humpMisfit(strip: Strip, from: number, to: number, em: number): number {
  const middle = (from + to) >> 1;
  const step = Math.abs(rowsOf(strip, from, middle + 1).top - rowsOf(strip, middle, to).top);
  return to - from > 0.4 * em && step >= Math.max(3, 0.17 * em) ? GAP_COST : 0;
}

/**
 * Shares the ink of a span out among the model's guesses, by the cheapest path through the places where it
 * can be cut. Ink that no guess accounts for becomes a glyph with no text.
 */
export function align(
  strip: Strip,
  span: Span,
  allGuesses: readonly Guess[],
  known: readonly Glyph[],
): Aligned[] {
  const guesses = allGuesses.filter(({ text }) => text.trim() !== '');
  const em = guesses.some(({ text }) => isIdeograph(text))
    ? Math.min(emOf(strip), strip.bottom - strip.top)
    : emOf(strip);
  const cuts = findCuts(strip, span, em, known);
  const count = cuts.length;
  const knownAt = (first: number, last: number): Glyph | undefined =>
    known.find(
      ({ from, to }) =>
        Math.abs(from - (cuts[first]?.start ?? 0)) <= 1 &&
        Math.abs(to - (cuts[last]?.end ?? 0)) <= 1 &&
        from < (cuts[last]?.end ?? 0) &&
        to > (cuts[first]?.start ?? 0),
    );
  const costs = new Float32Array((guesses.length + 1) * count).fill(Number.POSITIVE_INFINITY);
  const cameFrom = new Int32Array(costs.length);
  const misfits = new Float32Array(costs.length);
  const offer = (state: number, previous: number, cost: number, misfit: number): void => {
    const total = (costs[previous] ?? 0) + cost;
    if (total >= (costs[state] ?? 0)) return;
    costs[state] = total;
    cameFrom[state] = previous;
    misfits[state] = misfit;
  };
  costs[0] = 0;
  for (let done = 0; done <= guesses.length; done++) {
    const guess = guesses[done];
    const isOverhung = /[fFPTVWY]/.test((guesses[done - 1]?.text ?? '') + (guesses[done + 1]?.text ?? ''));
    const mayHideDot = /^[aemnrsu]$/.test(guess?.text ?? '') && !isOverhung;
    const [narrowest, widest] = widthRange(guess?.text ?? '');
    for (let first = 0; first < count; first++) {
      const state = done * count + first;
      if (costs[state] === Number.POSITIVE_INFINITY) continue;
      const start = cuts[first]?.start ?? 0;
      let blobEnd = first + 1;
      while (blobEnd < count - 1 && (cuts[blobEnd]?.cost ?? 0) > 0 && !knownAt(first, blobEnd)) blobEnd++;
      if (blobEnd < count)
        offer(done * count + blobEnd, state, knownAt(first, blobEnd) ? SKIPPED_COST : UNREAD_COST, 0);
      if (cuts[first + 1]?.end === start + 1 && isFringe(strip, start))
        offer(state + 1, state, TOUCH_COST, 0);
      for (
        let last = first + 1;
        last < blobEnd && (cuts[last]?.end ?? 0) - start <= MAX_SKIPPED_WIDTH * em;
        last++
      )
        offer(done * count + last, state, UNREAD_COST + (cuts[last]?.cost ?? 0), 0);
      if (!guess) continue;
      offer(state + count, state, INVENTED_COST, 0);
      if (Math.abs(start - guess.x) > (MAX_DRIFT + 0.5) * em) continue;
      let gaps = 0;
      for (let last = first + 1; last < count; last++) {
        const cut = cuts[last];
        if (!cut || (last > first + 1 && cut.end - start > 1.7 * em)) break;
        const width = (cut.end - start) / em;
        const slack = isWide(guess.text) ? 2 * PLACE_SLACK : PLACE_SLACK;
        const drift = Math.max(0, Math.abs((start + cut.end) / 2 - guess.x) / em - slack);
        const hump = mayHideDot ? humpMisfit(strip, start, cut.end, em) : 0;
        const misfit =
          drift +
          gaps +
          hump +
          heightMisfit(strip, guess.text, start, cut.end, em) +
          WIDTH_COST * Math.max(0, narrowest - width, width - widest);
        const agrees = knownAt(first, last)?.text === guess.text;
        offer(
          (done + 1) * count + last,
          state,
          agrees ? drift / 2 - AGREEMENT : misfit + cut.cost,
          agrees ? 0 : misfit,
        );
        const partner = guesses[done + 1];
        if (partner && LIGATURES.has(guess.text + partner.text) && width > 0.35 && width < 0.8) {
          const off = Math.abs((start + cut.end - guess.x - partner.x) / 2) / em;
          offer(
            (done + 2) * count + last,
            state,
            LIGATURE_COST + Math.max(0, off - slack) + gaps + cut.cost,
            gaps,
          );
        }
        // The model often skips an `i` or an `l` that touches its neighbour, which must not then swallow it.
        const parts =
          cut.cost === 0 || (cut.cost < LOOSE_COST && known.some(({ from }) => from === cut.start));
        if (parts && !hasParts(guess.text)) gaps += GAP_COST;
      }
    }
  }
  const glyphs: Aligned[] = [];
  for (let state = costs.length - 1; state > 0; state = cameFrom[state] ?? 0) {
    const previous = cameFrom[state] ?? 0;
    if (previous % count === state % count) continue;
    const done = Math.floor(previous / count);
    const taken = guesses.slice(done, Math.floor(state / count));
    const guess =
      taken.length > 0
        ? {
            text: taken.map(({ text }) => text).join(''),
            confidence: Math.min(...taken.map(({ confidence }) => confidence)),
          }
        : undefined;
    const skipped = guess ? undefined : knownAt(previous % count, state % count);
    glyphs.push({
      text: (guess ?? skipped)?.text ?? '',
      from: cuts[previous % count]?.start ?? 0,
      to: cuts[state % count]?.end ?? 0,
      confidence: (guess ?? skipped)?.confidence ?? 0,
      guessed: guess !== undefined,
      misfit: misfits[state] ?? 0,
    });
  }
  return glyphs
    .reverse()
    .filter(({ from, to }) => to - from > 2 || !isFringe(strip, from) || !isFringe(strip, to - 1));
}
