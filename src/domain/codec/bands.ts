/** Cuts a rectangle into bands of rows or of columns, along its blank or repeated ones. */
import type { Rect } from '../pixels/rect.ts';
import { MAX_SIDE } from './format.ts';
import { indexOf, isPlain, type Screen, type Surface } from './surface.ts';

export type Axis = 'rows' | 'columns';

export interface Band {
  readonly start: number;
  length: number;
  /** The band's one colour, or `MIXED`. */
  readonly colour: number;
}

/** No pixel has this value, since pixels are opaque. */
export const MIXED = 0;
/** Measured: narrower runs of columns are quicker to test one at a time. */
const MIN_WIDE_MARGIN = 64;

export function bandRect({ x, y, width, height }: Rect, axis: Axis, start: number, length: number): Rect {
  return axis === 'rows'
    ? { x, y: y + start, width, height: length }
    : { x: x + start, y, width: length, height };
}

/** How to walk the rows or the columns of a rectangle, which are called lanes here. */
function lanesOf(screen: Surface, rect: Rect, axis: Axis) {
  const corner = indexOf(screen, rect.x, rect.y);
  return axis === 'rows'
    ? { corner, count: rect.height, across: screen.stride, length: rect.width, along: 1 }
    : { corner, count: rect.width, across: 1, length: rect.height, along: screen.stride };
}

/**
 * Bands of one colour, and the mixed bands between them. A plain band inside the rectangle counts only if it
 * is `minGap` thick or, when a background is given, has another colour: that keeps words and lines whole.
 */
export function plainBands(
  screen: Screen,
  rect: Rect,
  axis: Axis,
  minGap: number,
  background = MIXED,
): Band[] {
  const { words } = screen;
  const { corner, count, across } = lanesOf(screen, rect, axis);
  const mixed = axis === 'rows' ? mixedRows(screen, rect) : mixedColumns(screen, rect);
  const bands: Band[] = [];
  let start = 0;
  let colour = MIXED;
  for (let lane = 0; lane <= count; lane++) {
    const next = lane < count && mixed[lane] === 0 ? (words[corner + lane * across] ?? MIXED) : MIXED;
    if (lane > 0 && (next !== colour || lane === count)) {
      const stands =
        start === 0 ||
        lane === count ||
        lane - start >= minGap ||
        (background !== MIXED && colour !== background);
      append(bands, start, lane - start, stands ? colour : MIXED);
      start = lane;
    }
    colour = next;
  }
  return bands;
}

/** Each search for bands is over before the next begins, so they all share one array of marks. */
const marks = new Uint8Array(MAX_SIDE);

function mixedRows(screen: Screen, { x, y, width, height }: Rect): Uint8Array {
  for (let row = 0; row < height; row++) {
    const start = indexOf(screen, x, y + row);
    marks[row] = screen.sameRun(start, screen.words, start + 1, width - 1) ? 0 : 1;
  }
  return marks;
}

function mixedColumns(screen: Screen, { x, y, width, height }: Rect): Uint8Array {
  marks.fill(0, 0, width);
  markColumns(screen, indexOf(screen, x, y), 0, width, 1, height);
  return marks;
}

/** Columns `from` up to `to` are plain above `row`. Wide margins go a row at a time, which is far faster. */
function markColumns(
  screen: Screen,
  corner: number,
  from: number,
  to: number,
  row: number,
  height: number,
): void {
  const { words, stride } = screen;
  if (to - from < MIN_WIDE_MARGIN) {
    for (let column = from; column < to; column++) {
      if (!isPlain(words, corner + column + (row - 1) * stride, stride, height - row + 1)) marks[column] = 1;
    }
    return;
  }
  let next = row;
  while (next < height && screen.sameRun(corner + from, words, corner + from + next * stride, to - from))
    next++;
  if (next === height) return;
  const middle = (from + to) >> 1;
  markColumns(screen, corner, from, middle, next, height);
  markColumns(screen, corner, middle, to, next, height);
}

function append(bands: Band[], start: number, length: number, colour: number): void {
  const last = bands.at(-1);
  if (last?.colour === colour) last.length += length;
  else bands.push({ start, length, colour });
}

/** Cuts around every `minRun` or more equal lanes: the gaps between lines, when a border crosses them. */
export function repeatedBands(screen: Screen, rect: Rect, axis: Axis, minRun: number): Band[] {
  const { words } = screen;
  const { corner, count, across, length, along } = lanesOf(screen, rect, axis);
  const bands: Band[] = [];
  let done = 0;
  let start = 0;
  for (let lane = 1; lane <= count; lane++) {
    if (lane < count) {
      let at = corner + lane * across;
      let left = length;
      for (; left > 0 && words[at] === words[at - across]; at += along) left--;
      if (left === 0) continue;
    }
    if (lane - start >= minRun) {
      if (start > done) bands.push({ start: done, length: start - done, colour: MIXED });
      bands.push({ start, length: lane - start, colour: MIXED });
      done = lane;
    }
    start = lane;
  }
  if (done < count) bands.push({ start: done, length: count - done, colour: MIXED });
  return bands;
}
