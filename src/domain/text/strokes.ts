import { darkestIn, isBare, neckOf, peakOf, rowsOf, stemOf } from './anatomy.ts';
import type { Span, Strip } from './strip.ts';

// Sizes are in ems, and span what DejaVu, Liberation, Noto and xterm's bitmap font draw.
/** 0.5 in Times, 0.6 in monospaced fonts. */
const UNDERSCORE_WIDTH = 0.58;
const MAX_MARK_WIDTH = 0.3;
const MAX_DASH_HEIGHT = 0.17;
/** Under the dot of an `i` the ink falls below half even at 11 px; the stem of an `l` hardly varies. */
export const BROKEN_NECK = 0.4;
export const WHOLE_NECK = 0.8;

/** Tells small punctuation by its size and by where it stands against the baseline. */
export function smallMark(strip: Strip, span: Span, em: number): string | undefined {
  const { from, to } = span;
  const { top, bottom } = rowsOf(strip, from, to);
  const width = (to - from) / em;
  const height = (bottom - top) / em;
  const rise = (strip.baseline - top) / em;
  const sink = (bottom - strip.baseline) / em;
  if (width >= 0.2 && height <= MAX_DASH_HEIGHT && width > 1.7 * height) {
    if (rise <= 0.05) return '_'.repeat(Math.max(1, Math.round(width / UNDERSCORE_WIDTH)));
    return rise > 0.2 && rise < 0.5 && width <= 0.75 ? '-' : undefined;
  }
  if (width > MAX_MARK_WIDTH) return undefined;
  const hasTail = (dotTop: number): boolean =>
    sink > 0.06 && bottom - dotTop > Math.min(to - from, 0.27 * em);
  if (rise <= 0.25 && sink >= 0) return hasTail(top) ? ',' : '.';
  if (sink < -0.35 && rise > 0.6) return to - from >= bottom - top ? '`' : "'";
  if (rise < 0.4 || rise > 0.65 || sink < 0) return undefined;
  let waist = strip.baseline - Math.round(0.5 * rise * em);
  const faint = peakOf(strip, from, to) / 3;
  if (darkestIn(strip, span, waist) > faint) return undefined;
  while (waist < bottom && darkestIn(strip, span, waist) <= faint) waist++;
  return hasTail(waist) ? ';' : ':';
}

/** Tells `i`, `|` and `l`, which stands for `I` too, where they are plain upright strokes. */
export function uprightStroke(strip: Strip, span: Span, em: number): string | undefined {
  const stem = stemOf(strip, span);
  const { top, bottom } = rowsOf(strip, stem.from, stem.to);
  const rise = (strip.baseline - top) / em;
  if (span.to - span.from > MAX_MARK_WIDTH * em || rise < 0.62 || rise > 0.9) return undefined;
  const neck = neckOf(strip, stem);
  const sink = bottom - strip.baseline;
  if (Math.abs(sink) <= 1 && neckOf(strip, span) < BROKEN_NECK) return 'i';
  // The darkest column of a bracket or of a slanted letter holds only a part of it.
  const whole = rowsOf(strip, span.from, span.to);
  if (whole.bottom - whole.top > bottom - top + 1) return undefined;
  const isWhole =
    darkestIn(strip, stem, bottom - Math.ceil(0.2 * em)) > peakOf(strip, span.from, span.to) / 2;
  if (neck < WHOLE_NECK || !isWhole || !isBare(strip, span, top, bottom) || sink < -1) return undefined;
  return sink > 1 ? '|' : 'l';
}
