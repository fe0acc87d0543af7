import { darkestIn, neckOf, peakOf, rowsOf, stemOf } from './anatomy.ts';
import type { Glyph } from './letters.ts';
import type { Span, Strip } from './strip.ts';
import { WHOLE_NECK } from './strokes.ts';

/** In ems. Ascenders rise 0.68 to 0.8, and the size of a short line's font is known only to a tenth. */
const MIN_RISE = 0.62;
/** Of the darkest ink: over this a pixel is part of a stroke, and not its fringe. */
const SOLID = 0.45;
/** In pixels. The side of a stem wavers by a third of one, and the serifs of Times at 16 px jut by over half. */
const MIN_SERIF = 0.45;
/** In ems, both sides together: the foot of an `l` in a serif font. That of a `1` juts by 0.2 to 0.35. */
const MAX_FOOT = 0.19;
/** Columns for each row. The steepest slash, that of Arial, leans by 0.28, and an upright stem by nothing. */
const MIN_LEAN = 0.18;

/** Where the ink of one row begins and ends, to a fraction of a pixel. */
function inkInRow({ ink, height }: Strip, { from, to }: Span, y: number, peak: number): Span | undefined {
  const share = (x: number): number => (x < from || x >= to ? 0 : (ink[x * height + y] ?? 0) / peak);
  let first = from;
  let last = to - 1;
  while (first <= last && share(first) < SOLID) first++;
  while (first <= last && share(last) < SOLID) last--;
  if (first > last) return undefined;
  return { from: first + 1 - share(first) - share(first - 1), to: last + share(last) + share(last + 1) };
}

function outlineOf(strip: Strip, span: Span): Span[] {
  const { top, bottom } = rowsOf(strip, span.from, span.to);
  const peak = peakOf(strip, span.from, span.to);
  return Array.from(
    { length: bottom - top },
    (_, row) => inkInRow(strip, span, top + row, peak) ?? [],
  ).flat();
}

/**
 * Whether ink is an `l` by its serifs. Like a `1` and unlike an `I` it has one at the top left only. Unlike a
 * `1` it has a tail in place of a foot, or else that serif is level where the flag of a `1` hangs.
 */
export function isSerifedL(strip: Strip, glyph: Glyph, em: number): boolean {
  const { top, bottom } = rowsOf(strip, glyph.from, glyph.to);
  if (strip.baseline - top < MIN_RISE * em || Math.abs(bottom - strip.baseline) > 1) return false;
  const rows = outlineOf(strip, glyph);
  const stem = rows[rows.length >> 1];
  if (!stem || stem.to - stem.from > rows.length / 3 || neckOf(strip, glyph) < WHOLE_NECK / 2) return false;
  const quarter = Math.round(rows.length / 4);
  const juts = (part: readonly Span[]): { left: boolean; right: boolean } => ({
    left: part.some(({ from }) => stem.from - from >= MIN_SERIF),
    right: part.some(({ to }) => to - stem.to >= MIN_SERIF),
  });
  const head = juts(rows.slice(0, quarter));
  const waist = juts(rows.slice(quarter, -quarter));
  const foot = juts(rows.slice(-quarter));
  if (!head.left || head.right || waist.left || waist.right || !(foot.left || foot.right)) return false;
  if (neckOf(strip, stemOf(strip, glyph)) < WHOLE_NECK) return false;
  if (!foot.left || glyph.text === 'I') return true;
  const [first, second] = rows;
  const last = rows.at(-1);
  if (!first || !second || !last) return false;
  // The hook of a `J` curves away from under its stem.
  if (last.to < stem.to) return false;
  const isNarrow = last.to - last.from - (stem.to - stem.from) <= MAX_FOOT * em;
  if (isNarrow && second.from - first.from >= MIN_SERIF) return true;
  // One row of serif with nothing under it, as a bitmap font or full hinting draws it.
  const arm = { from: glyph.from, to: Math.round(stem.from) };
  return (
    darkestIn(strip, arm, top) === peakOf(strip, glyph.from, glyph.to) && darkestIn(strip, arm, top + 1) === 0
  );
}

/** Whether ink is one straight stroke that leans to the right, among letters that do not. */
export function isSlash(strip: Strip, span: Span, neighbours: readonly Glyph[], em: number): boolean {
  const rows = outlineOf(strip, span);
  const middles = rows.map(({ from, to }) => (from + to) / 2);
  const [first = 0] = middles;
  const lean = (first - (middles.at(-1) ?? 0)) / (rows.length - 1);
  if (rows.length < MIN_RISE * em || lean < MIN_LEAN) return false;
  const isStraight = middles.every((middle, row) => Math.abs(first - lean * row - middle) < 1);
  const isThin = rows.every(({ from, to }) => to - from < rows.length / 3);
  return isStraight && isThin && neighbours.some((other) => isUpright(strip, other));
}

function isUpright(strip: Strip, glyph: Glyph): boolean {
  if (!/^[bdhkmnpr]$/.test(glyph.text)) return false;
  const stem = stemOf(strip, glyph);
  const { top, bottom } = rowsOf(strip, glyph.from, glyph.to);
  const solid = SOLID * peakOf(strip, glyph.from, glyph.to);
  for (let y = top + 1; y < bottom - 1; y++) if (darkestIn(strip, stem, y) < solid) return false;
  return true;
}
