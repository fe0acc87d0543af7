import type { Box, Marks } from './marks.ts';
import type { View } from './view.ts';

/** xterm's default cell is 6 by 13 pixels, and few terminals have a smaller one. */
const MIN_WIDTH = 5;
const MIN_HEIGHT = 12;
/** Width over height. Cells have 0.45 to 0.55, the stem of a bold letter under 0.33, and a check box 1. */
const MIN_ASPECT = 0.38;
const MAX_ASPECT = 0.62;
/** One for each terminal of a tiled screen. More such blocks are a chart or a pattern, and each costs a pass. */
const MAX_CARETS = 16;

type Block = Omit<Box, 'crossings'>;

/**
 * Takes out the edges of empty block carets, filled or hollow. Such a caret is as high as its whole cell, so it
 * touches the descenders above it, and would tie their letters to its own line.
 */
export function withoutCarets(view: View, { rules, curves }: Marks): Marks {
  const carets = rules.flatMap((rule) => caretAt(view, rule) ?? []).slice(0, MAX_CARETS);
  const spare = (marks: readonly Box[]): readonly Box[] =>
    carets.reduce((kept, caret) => kept.flatMap((mark) => outside(mark, caret)), marks);
  return { rules: spare(rules), curves: spare(curves) };
}

/** The caret whose left side is the lower end of an edge. */
function caretAt({ pixels, stride, area }: View, { left, top: highest, bottom }: Box): Block | undefined {
  const colour = pixels[(bottom - 1) * stride + left];
  const is = (x: number, y: number): boolean => pixels[y * stride + x] === colour;
  const run = (y: number): number => {
    let x = left;
    while (x < area.x + area.width && x - left <= bottom - highest && is(x, y)) x++;
    return x - left;
  };
  const width = run(bottom - 1);
  // The paper between two stems is open below.
  if (width < MIN_WIDTH || is(left + (width >> 1), bottom)) return undefined;
  const right = left + width;
  let top = bottom;
  for (let y = bottom - 1; y >= highest && is(right - 1, y); y--) if (run(y) === width) top = y;
  const height = bottom - top;
  if (height < MIN_HEIGHT || width < MIN_ASPECT * height || width > MAX_ASPECT * height) return undefined;
  const inside = run(top + 1);
  for (let y = top + 2; y < bottom - 1; y++) if (run(y) !== inside) return undefined;
  return { left, top, right, bottom };
}

/** What is left of a mark: all of it, nothing, or the stem that stands on the caret. */
function outside(mark: Box, caret: Block): Box | [] {
  const { left, top, right, bottom } = mark;
  if (left < caret.left || right > caret.right + 1 || bottom <= caret.top || bottom > caret.bottom)
    return mark;
  return top < caret.top ? { ...mark, bottom: caret.top, crossings: caret.top - top } : [];
}
