import { decode, type Guess, type Recogniser, SHEET_HEIGHT } from './recogniser.ts';
import { isBlank, type Span, type Strip } from './strip.ts';

/** Part of a line, cut out for the model. */
export interface Clipping extends Span {
  readonly strip: Strip;
  /** How many times wider than its proportions it is drawn. */
  readonly stretch?: number;
}

/** The rows that the ink above the baseline takes. At 24 the model begins to merge doubled letters. */
const ASCENT_ROWS = 28;
/** This leaves descenders their 7 rows above the margin. */
const BASELINE_ROW = 31;
const MIN_MARGIN = 2;
/** Paper at both ends of a clipping, so that two of them stand a wide space apart. */
const PADDING = 6;
/** The model's working memory grows with every column; narrower sheets cost more a column to run. */
export const MAX_SHEET_WIDTH = 640;

function scaleOf({ top, bottom, baseline }: Strip): number {
  return Math.min(ASCENT_ROWS / (baseline - top), (SHEET_HEIGHT - 2 * MIN_MARGIN) / (bottom - top));
}

/** The columns that a clipping takes on a sheet, to which the cost of reading it is proportional. */
export function sheetColumns({ strip, from, to, stretch = 1 }: Clipping): number {
  return Math.ceil((to - from) * scaleOf(strip) * stretch) + 2 * PADDING;
}

/** Cuts a clipping that is too long for one sheet at its widest gaps. */
export function fitToSheets(clipping: Clipping): Clipping[] {
  const { strip, from, to } = clipping;
  if (sheetColumns(clipping) <= MAX_SHEET_WIDTH) return [clipping];
  const room = Math.floor((MAX_SHEET_WIDTH - 2 * PADDING - 1) / scaleOf(strip));
  let end = from + room;
  let widest = 0;
  for (let x = from + (room >> 1), gap = 0; x < from + room; x++) {
    gap = isBlank(strip, x) ? gap + 1 : 0;
    if (gap === 0 || gap < widest) continue;
    widest = gap;
    end = x + 1 - gap;
  }
  let next = end;
  while (next < to && isBlank(strip, next)) next++;
  return [{ strip, from, to: end }, ...fitToSheets({ strip, from: next, to })];
}

/** Reads clippings side by side in one run of the model. Guesses are placed in the columns of their strips. */
export async function readClippings(
  recogniser: Recogniser,
  clippings: readonly Clipping[],
): Promise<Guess[][]> {
  const width = 8 * Math.ceil(clippings.reduce((sum, clipping) => sum + sheetColumns(clipping), 0) / 8);
  const values = new Float32Array(width * SHEET_HEIGHT).fill(1);
  let left = 0;
  const placed = clippings.map((clipping) => {
    const start = left;
    left += sheetColumns(clipping);
    paint(clipping, values, width, start + PADDING);
    return { clipping, start, end: left };
  });
  const guesses = decode(await recogniser.recognise({ values, width }), width);
  return placed.map(({ clipping, start, end }) => {
    const scale = scaleOf(clipping.strip) * (clipping.stretch ?? 1);
    return guesses
      .filter(({ x }) => x >= start && x < end)
      .map(({ text, x, confidence }) => ({
        text,
        x: clipping.from + (x - start - PADDING) / scale,
        confidence,
      }));
  });
}

/** Draws a clipping as black on white, whatever its colours were. */
function paint(clipping: Clipping, values: Float32Array, width: number, left: number): void {
  const { strip, from, to, stretch = 1 } = clipping;
  const { ink, height, peaks } = strip;
  const scale = scaleOf(strip);
  const baselineRow = Math.min(
    BASELINE_ROW,
    SHEET_HEIGHT - MIN_MARGIN - (strip.bottom - strip.baseline) * scale,
  );
  const reach = (strip.bottom - strip.top) >> 1;
  const tall = new Float32Array((to - from) * SHEET_HEIGHT);
  for (let x = from; x < to; x++) {
    // Each stretch is brought to full black by itself, as one line of code has many colours.
    let peak = 1;
    for (let near = Math.max(from, x - reach); near <= x + reach && near < to; near++)
      peak = Math.max(peak, peaks[near] ?? 0);
    for (let row = 0; row < SHEET_HEIGHT; row++) {
      const y = strip.baseline + (row + 0.5 - baselineRow) / scale;
      tall[row * (to - from) + x - from] = sample(ink, x * height, height, y, scale) / peak;
    }
  }
  const across = scale * stretch;
  const columns = sheetColumns(clipping) - 2 * PADDING;
  for (let row = 0; row < SHEET_HEIGHT; row++) {
    for (let column = -2; column < columns + 2; column++) {
      const value = sample(tall, row * (to - from), to - from, (column + 0.5) / across, across);
      values[row * width + left + column] = 1 - 2 * value;
    }
  }
}

/** The value at `position` of `length` samples, by a tent filter that widens when shrinking. */
function sample(
  samples: Uint8Array | Float32Array,
  start: number,
  length: number,
  position: number,
  scale: number,
): number {
  const radius = Math.max(1, 1 / scale);
  let sum = 0;
  let weights = 0;
  for (let at = Math.ceil(position - 0.5 - radius); at < position - 0.5 + radius; at++) {
    const weight = 1 - Math.abs(at + 0.5 - position) / radius;
    weights += weight;
    if (at >= 0 && at < length) sum += weight * (samples[start + at] ?? 0);
  }
  return sum / weights;
}
