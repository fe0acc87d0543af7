/** Tells photos from text and widgets, and finds where one ends and the other begins. */
import { area, type Rect } from '../pixels/rect.ts';
import { type Axis, bandRect } from './bands.ts';
import { bestCut } from './best-cut.ts';
import { indexOf, type Surface } from './surface.ts';

/** Enough to tell a share of a fifth from a share of a half. */
const SAMPLES = 96;
/** The two irrational steps of the R2 sequence, which covers a rectangle evenly and follows no grid. */
const STEP_X = 0.7548776662466927;
const STEP_Y = 0.5698402909980532;
/** Text is flat in over half of its pixels and photos in almost none; parts of either differ by less. */
const MIN_CONTRAST = 0.3;
/** A thinner part is not worth an operation of its own. */
const MIN_PART = 8;
/** One pixel in this many is tested. Every row and column is visited, so an edge is found exactly. */
const SAMPLE_STEP = 8;

/** Roughly the commonest colour, and its share of the rectangle. */
export function commonestColour(screen: Surface, rect: Rect): { colour: number; share: number } {
  const samples = Math.min(SAMPLES, area(rect));
  const counts = new Map<number, number>();
  let colour = 0;
  let most = 0;
  for (let sample = 1; sample <= samples; sample++) {
    const x = rect.x + Math.floor(((sample * STEP_X) % 1) * rect.width);
    const y = rect.y + Math.floor(((sample * STEP_Y) % 1) * rect.height);
    const pixel = screen.words[indexOf(screen, x, y)] ?? 0;
    const count = (counts.get(pixel) ?? 0) + 1;
    counts.set(pixel, count);
    if (count > most) {
      most = count;
      colour = pixel;
    }
  }
  return { colour, share: most / samples };
}

/** The two sides of a straight edge between flat and grainy pixels, such as a window's on a wallpaper. */
export function splitByTexture(screen: Surface, rect: Rect): Rect[] | undefined {
  const { words, stride } = screen;
  const { width, height } = rect;
  const flatInRow = new Int32Array(height);
  const grainyInRow = new Int32Array(height);
  const flatInColumn = new Int32Array(width);
  const grainyInColumn = new Int32Array(width);
  for (let y = 1; y < height; y++) {
    const start = indexOf(screen, rect.x, rect.y + y);
    for (let x = 1 + ((y * 3) % SAMPLE_STEP); x < width; x += SAMPLE_STEP) {
      const pixel = words[start + x];
      const flat = pixel === words[start + x - 1] && pixel === words[start + x - stride];
      const inRow = flat ? flatInRow : grainyInRow;
      const inColumn = flat ? flatInColumn : grainyInColumn;
      inRow[y] = (inRow[y] ?? 0) + 1;
      inColumn[x] = (inColumn[x] ?? 0) + 1;
    }
  }
  const rows = bestCut(flatInRow, grainyInRow, MIN_PART);
  const columns = bestCut(flatInColumn, grainyInColumn, MIN_PART);
  const axis: Axis = rows.gain >= columns.gain ? 'rows' : 'columns';
  const { at, contrast } = axis === 'rows' ? rows : columns;
  if (contrast < MIN_CONTRAST) return undefined;
  return [bandRect(rect, axis, 0, at), bandRect(rect, axis, at, (axis === 'rows' ? height : width) - at)];
}

/** The row from `from` up to `to` that has the least ink: where two lines of text that touch should part. */
export function quietestRow(screen: Surface, rect: Rect, from: number, to: number): number {
  const { words } = screen;
  let best = from;
  let fewest = Number.POSITIVE_INFINITY;
  for (let row = from; row < to; row++) {
    const start = indexOf(screen, rect.x, rect.y + row);
    let edges = 0;
    for (let at = start + 1; at < start + rect.width && edges < fewest; at++) {
      if (words[at] !== words[at - 1]) edges++;
    }
    if (edges < fewest) {
      fewest = edges;
      best = row;
    }
  }
  return best;
}
