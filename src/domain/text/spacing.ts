import { solidHeight } from './anatomy.ts';
import { type Glyph, isIdeograph, isWide, usualHeight } from './letters.ts';
import { emOf, type Span, type Strip } from './strip.ts';

/** In ems, beyond the letters' own margins. The narrowest space, that of Times, is 0.25. */
const MIN_SPACE = 0.13;
/** In ems. Typesetters put up to a quarter of an em between Chinese and Latin without any space. */
const MIN_SPACE_BESIDE_WIDE = 0.2;
/** Monospaced fonts advance by 0.5 to 0.62 em, and hinting moves the size that we measure by a tenth. */
const MIN_PITCH = 0.5;
const MAX_PITCH = 0.8;
/** In ems. Two letters closer than this, middle to middle, are not monospaced even if both sit off centre. */
const MIN_LETTER_STEP = 0.41;
/** In ems: the least that the common monospaced fonts measure. */
const USUAL_PITCH = 0.55;
/** In ems, middle to middle. The narrowest digit and space, those of Times, make 0.75. */
const MIN_SPACED_DIGITS = 0.72;

/** Ink is not quite centred in its cell: a bracket is off by a sixth of it. */
const BEAT_SLACK = 0.2;
/** Letters are better centred: an `r` by an eighth. */
const LETTER_BEAT_SLACK = 0.16;

/** Characters that a monospaced font may set well to one side of their cell. */
const OFF_CENTRE = /[^\w=+*-]/;

export function median(values: number[]): number | undefined {
  return values.sort((a, b) => a - b)[values.length >> 1];
}

/** The size of the font, from the heights of the letters that were read. */
export function measureEm(strip: Strip, glyphs: readonly Glyph[]): number {
  const sizes: number[] = [];
  for (const { text, from, to } of glyphs) {
    const usual = text.length === 1 ? usualHeight(text) : 0;
    if (usual === 0) continue;
    sizes.push(solidHeight(strip, { from, to }) / usual);
    if (sizes.length > 24) break;
  }
  return median(sizes) ?? emOf(strip);
}

/** The usual margins of characters in proportional fonts, in ems, where they are not about 0.04. */
const LEFT_MARGINS = margins({
  'AJTVWXYfvwxyt/_': 0.01,
  "bhijklmnpru.,:;!'": 0.07,
  'BDEFHIKLMNPRU[(': 0.08,
  '1|': 0.1,
});
const RIGHT_MARGINS = margins({
  'AKLTVWXYfkrtvwxy/_': 0.01,
  "adhijlmnqu.,:;!'": 0.07,
  'HIMNU])': 0.08,
  '1|': 0.1,
});

function margins(groups: Record<string, number>): Float32Array {
  const table = new Float32Array(128).fill(0.04);
  for (const [characters, margin] of Object.entries(groups))
    for (const character of characters) table[character.charCodeAt(0)] = margin;
  return table;
}

/** A letter without the hook or the tail that hangs over its neighbour, or in italics over a whole space. */
function bodyOf({ tops, bottoms, baseline }: Strip, { from, to }: Span, em: number): Span {
  const hangs = (x: number): boolean =>
    (tops[x] ?? 0) >= baseline || (bottoms[x] ?? 0) < baseline - 0.55 * em;
  let first = from;
  let last = to;
  while (first < last - 1 && hangs(first)) first++;
  while (first < last - 1 && hangs(last - 1)) last--;
  return { from: first, to: last };
}

/** Where ink begins, to a fraction of a pixel: small text has spaces of three pixels and gaps of two. */
function edge({ peaks }: Strip, x: number, inward: number): number {
  const full = Math.max(peaks[x] ?? 0, peaks[x + inward] ?? 0, peaks[x + 2 * inward] ?? 0, 1);
  const outside = (peaks[x - inward] ?? 0) / full;
  return 1 - (peaks[x] ?? 0) / full - (outside < 0.3 ? outside : 0);
}

/**
 * For each glyph, whether a space comes before it. The model drops spaces often, so they are judged from
 * the gaps alone: against the grid where the text is monospaced, and else against the letters' margins.
 */
export function findSpaces(strip: Strip, glyphs: readonly Glyph[], em: number): boolean[] {
  const bodies = glyphs.map((glyph) => (/[fjpy]/.test(glyph.text) ? bodyOf(strip, glyph, em) : glyph));
  const lefts = bodies.map(({ from }) => from + edge(strip, from, 1));
  const rights = bodies.map(({ to }) => to - edge(strip, to - 1, -1));
  const steps: number[] = [0];
  const excesses: number[] = [0];
  for (let at = 1; at < glyphs.length; at++) {
    const before = glyphs[at - 1]?.text ?? '';
    const text = glyphs[at]?.text ?? '';
    const left = lefts[at] ?? 0;
    const right = rights[at - 1] ?? 0;
    const first = (right - (lefts[at - 1] ?? 0)) / Math.max(1, before.length);
    const second = ((rights[at] ?? 0) - left) / Math.max(1, text.length);
    steps.push(left - right + (first + second) / 2);
    const margin =
      (RIGHT_MARGINS[before.charCodeAt(before.length - 1)] ?? 0.06) +
      (LEFT_MARGINS[text.charCodeAt(0)] ?? 0.06);
    excesses.push((left - right) / em - margin);
  }
  const pitch = pitchOf(glyphs, steps, em);
  // A few letters of like width fit a grid in any font; an `i` or an `l` that fits it too settles it.
  const isSurelyMonospaced = glyphs.length > 24 || glyphs.some(({ text }) => text === 'i' || text === 'l');
  const tracking = glyphs.length > 5 ? Math.max(0, Math.min(0.2, median(excesses.slice(1)) ?? 0)) : 0;
  return glyphs.map(({ text }, at) => {
    if (at === 0) return false;
    const before = glyphs[at - 1]?.text ?? '';
    const excess = excesses[at] ?? 0;
    if (isWide(before) || isWide(text)) {
      if (isWide(before) && isWide(text)) return false;
      return (isIdeograph(before) || isIdeograph(text)) && excess > MIN_SPACE_BESIDE_WIDE;
    }
    const step = steps[at] ?? 0;
    const letters = /^[a-z]+$/i.test(before + text);
    if (pitch && (isSurelyMonospaced || OFF_CENTRE.test(before + text))) return step > 1.5 * pitch;
    if (pitch) return step > 1.22 * pitch || excess > 2.2 * MIN_SPACE;
    if (excess - tracking < MIN_SPACE) return false;
    if (step > MAX_PITCH * em) return true;
    if (step < MIN_SPACED_DIGITS * em && /^\d\d[^a-z]*$/.test(before + text + (glyphs[at + 1]?.text ?? '')))
      return false;
    // Code set within prose: the gap is no space if it keeps the beat of its neighbours.
    if ([-3, -2, -1, 0, 1, 2, 3].some((offset) => isProportional(glyphs, steps, at + offset, em)))
      return true;
    return (
      (letters && excess > 2 * MIN_SPACE) ||
      !keepsBeat(steps, at, em, letters ? LETTER_BEAT_SLACK : BEAT_SLACK)
    );
  });
}

/** Whether a letter is too close to the one before it, or too wide, for any monospaced font. */
function isProportional(glyphs: readonly Glyph[], steps: readonly number[], at: number, em: number): boolean {
  const { text = '', from = 0, to = 0 } = glyphs[at] ?? {};
  if (text === 'm' || text === 'w' || text === 'M') return to - from > 0.8 * em;
  return at > 0 && (steps[at] ?? 0) < MIN_LETTER_STEP * em && /^[a-z]{2}$/.test(glyphs[at - 1]?.text + text);
}

/** The width of a cell, if the glyphs stand on a grid. */
function pitchOf(glyphs: readonly Glyph[], steps: number[], em: number): number {
  if (glyphs.some((_, at) => isProportional(glyphs, steps, at, em))) return 0;
  const narrow: number[] = [];
  for (let at = 1; at < glyphs.length; at++)
    if (!isWide(glyphs[at]?.text ?? '') && !isWide(glyphs[at - 1]?.text ?? '')) narrow.push(steps[at] ?? 0);
  const single = narrow.filter((step) => step < 0.95 * em);
  const rough = median(single);
  if (!rough || single.length < 2) return 0;
  const near = single.filter((step) => Math.abs(step - rough) < 0.3 * rough);
  const pitch = near.reduce((sum, step) => sum + step, 0) / near.length;
  if (pitch < MIN_PITCH * em * 0.9 || pitch > MAX_PITCH * em) return 0;
  if (glyphs.some(({ text, from, to }) => /^[a-z]$/i.test(text) && to - from > 1.1 * pitch + 1)) return 0;
  let error = 0;
  for (const step of narrow) {
    const cells = step / pitch;
    error += cells > 3.5 ? 0.08 : Math.abs(cells - Math.max(1, Math.round(cells)));
  }
  return error / narrow.length < 0.1 ? pitch : 0;
}

function keepsBeat(steps: number[], at: number, em: number, slack: number): boolean {
  const step = steps[at] ?? 0;
  const inBeat = (other: number): boolean => Math.abs((steps[other] ?? 0) - step) <= slack * step;
  const endsWord = (other: number): boolean => other < 1 || (steps[other] ?? 2 * step) > 1.4 * step;
  if (step < (slack < BEAT_SLACK ? USUAL_PITCH : MIN_PITCH) * em) return false;
  if (inBeat(at - 1) && inBeat(at + 1)) {
    // Off-centre ink cancels out over three cells, whereas a narrow space adds to them.
    const outer = [at - 3, at - 2, at + 2, at + 3].map((other) => steps[other] ?? 0);
    const pitch = median(outer.filter((other) => Math.abs(other - step) < 0.3 * step)) ?? step;
    return (steps[at - 1] ?? 0) + step + (steps[at + 1] ?? 0) < 3.3 * pitch;
  }
  if (endsWord(at + 1)) return inBeat(at - 1) && inBeat(at - 2);
  return endsWord(at - 1) && inBeat(at + 1) && inBeat(at + 2);
}
