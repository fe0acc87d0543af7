import type { Rect } from '../pixels/rect.ts';

interface Boxed {
  readonly box: Rect;
}

/** In line heights. Narrower gutters are the gaps of a table or of aligned code, which is read by rows. */
const MIN_GUTTER = 1.2;
/** Fewer lines than this on either side of a gutter are a toolbar or a form, not columns. */
const MIN_COLUMN_LINES = 3;
/** In line heights. A column of prose is wider than this; one of a table or of line numbers seldom is. */
const MIN_COLUMN_WIDTH = 14;

/** Orders the lines of one pane: column by column where a clear gutter parts them, else row by row. */
export function inReadingOrder<Line extends Boxed>(lines: readonly Line[]): Line[] {
  if (lines.length < 2) return [...lines];
  const parts = splitColumns(lines) ?? splitAtWidestGap(lines);
  return parts
    ? parts.flatMap(inReadingOrder)
    : [...lines].sort((a, b) => a.box.x - b.box.x || a.box.y - b.box.y);
}

function splitColumns<Line extends Boxed>(lines: readonly Line[]): Line[][] | undefined {
  if (lines.length < 2 * MIN_COLUMN_LINES) return undefined;
  const sorted = [...lines].sort((a, b) => a.box.x - b.box.x);
  const height = lines.reduce((sum, { box }) => sum + box.height, 0) / lines.length;
  let right = Number.NEGATIVE_INFINITY;
  for (const [at, { box }] of sorted.entries()) {
    if (
      at >= MIN_COLUMN_LINES &&
      lines.length - at >= MIN_COLUMN_LINES &&
      box.x - right >= MIN_GUTTER * height
    ) {
      const sides = [sorted.slice(0, at), sorted.slice(at)];
      if (!isTable(sides[0] ?? [], sides[1] ?? [], height)) return sides;
    }
    right = Math.max(right, box.x + box.width);
  }
  return undefined;
}

/** Whether the lines on the two sides of a gutter pair up in rows, and are not both prose. */
function isTable(left: readonly Boxed[], right: readonly Boxed[], height: number): boolean {
  const isProse = (side: readonly Boxed[]): boolean =>
    side.filter(({ box }) => box.width > MIN_COLUMN_WIDTH * height).length > side.length / 2;
  if (isProse(left) && isProse(right)) return false;
  const [few, many] = left.length < right.length ? [left, right] : [right, left];
  const paired = few.filter((a) => many.some((b) => Math.abs(middle(a) - middle(b)) < height / 4));
  return paired.length > 0.8 * few.length;
}

function middle({ box }: Boxed): number {
  return box.y + box.height / 2;
}

/** Parts lines at their widest blank bands, which takes a header off the columns below it. */
function splitAtWidestGap<Line extends Boxed>(lines: readonly Line[]): Line[][] | undefined {
  const sorted = [...lines].sort((a, b) => middle(a) - middle(b));
  let bottom = Number.NEGATIVE_INFINITY;
  const gaps = sorted.map(({ box }, at) => {
    // Only the middle half of a box counts, as the boxes of tight lines overlap.
    const gap = at === 0 ? 0 : box.y + box.height / 4 - bottom;
    bottom = Math.max(bottom, box.y + (3 * box.height) / 4);
    return gap;
  });
  const widest = gaps.reduce((most, gap) => Math.max(most, gap), 0);
  if (widest <= 0) return undefined;
  const parts: Line[][] = [[]];
  sorted.forEach((line, at) => {
    if ((gaps[at] ?? 0) >= 0.8 * widest) parts.push([]);
    parts.at(-1)?.push(line);
  });
  return parts;
}
