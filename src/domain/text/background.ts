import { intersect, type Rect } from '../pixels/rect.ts';
import { contrast } from './colour.ts';
import type { View } from './view.ts';

/** A line's box and the margin around it, as the contrast of each pixel with what lies behind the text. */
export interface Foreground {
  /** Column after column. */
  readonly ink: Uint8Array;
  readonly width: number;
  readonly height: number;
  /** The share of the outermost pixels that is background: near 1 on a page, low on a photo. */
  readonly plainness: number;
  /** Whether something else begins right above or below, so that letters there may be cut off. */
  readonly closedAbove: boolean;
  readonly closedBelow: boolean;
}

/** Colours this close are one background: enough for dithering and for the noise of compressed video. */
const SAME_COLOUR = 10;
/** In heights. A block caret is half as wide as it is high; the stem of a bold capital under a third. */
const MIN_HIGHLIGHT_WIDTH = 0.38;
/** Letters touch the rim of a highlight here and there; the arms of a bold `E` fill 0.55 of its open side. */
const HIGHLIGHT_RIM = 0.85;
const HIGHLIGHT_SIDE = 0.62;

/** Room for the faint fringe of the letters, and for a sight of the background. */
export function withMargin({ x, y, width, height }: Rect): Rect {
  return { x: x - 2, y: y - 1, width: width + 4, height: height + 2 };
}

/** No pixel has this value, since alpha is always 255. */
const HIDDEN = 0;

let scratch = new Int32Array(0);

export function releaseScratch(): void {
  scratch = new Int32Array(0);
}

export function separateForeground(view: View, box: Rect): Foreground {
  const frame = withMargin(box);
  const { width, height } = frame;
  const colours = copyVisible(view, frame);
  const paper = commonestOnRim(colours, width, height);
  const highlights = findHighlights(colours, width, height, paper);
  const ink = new Uint8Array(width * height);
  const papers: number[] = [];
  for (let y = 0; y < height; y++) {
    const rowPaper = paperOfRow(colours, y * width, width, paper, highlights);
    papers.push(rowPaper);
    for (let x = 0, at = y * width; x < width; x++, at++) {
      const colour = colours[at] ?? 0;
      const highlight = highlights[x] ?? 0;
      if (highlight === HIDDEN) {
        if (colour !== rowPaper && colour !== HIDDEN) ink[x * height + y] = contrast(colour, rowPaper);
      } else if (colour !== highlight && colour !== HIDDEN && y > 0 && y < height - 1)
        ink[x * height + y] = contrast(colour, highlight);
    }
  }
  trimHighlights(ink, height, highlights);
  let plain = 0;
  for (let x = 0; x < width; x++) {
    if ((ink[x * height] ?? 0) <= 2 * SAME_COLOUR) plain++;
    if ((ink[x * height + height - 1] ?? 0) <= 2 * SAME_COLOUR) plain++;
  }
  const step = (from: number, to: number): number => contrast(papers[from] ?? 0, papers[to] ?? 0);
  // A gradient steps as much inside the box as at its rim.
  const closed = (outer: number, inward: number): boolean =>
    colours[outer * width + (width >> 1)] === HIDDEN ||
    step(outer, outer + inward) > 4 + 2 * step(outer + inward, outer + 2 * inward);
  return {
    ink,
    width,
    height,
    plainness: plain / (2 * width),
    closedAbove: closed(0, 1),
    closedBelow: closed(height - 1, -1),
  };
}

function copyVisible({ pixels, stride, area, holes }: View, frame: Rect): Int32Array {
  const size = frame.width * frame.height;
  if (scratch.length < size) scratch = new Int32Array(2 * size);
  const colours = scratch;
  const seen = intersect(frame, area);
  if (!seen || seen.width * seen.height < size) colours.fill(HIDDEN, 0, size);
  if (!seen) return colours;
  for (let y = seen.y; y < seen.y + seen.height; y++) {
    const start = y * stride + seen.x;
    colours.set(pixels.subarray(start, start + seen.width), (y - frame.y) * frame.width + seen.x - frame.x);
  }
  for (const hole of holes) {
    const hidden = intersect(hole, frame);
    if (!hidden) continue;
    for (let y = hidden.y; y < hidden.y + hidden.height; y++) {
      const start = (y - frame.y) * frame.width + hidden.x - frame.x;
      colours.fill(HIDDEN, start, start + hidden.width);
    }
  }
  return colours;
}

/** The commonest colour in the two outermost rows at the top and at the bottom, and at both ends. */
function commonestOnRim(colours: Int32Array, width: number, height: number): number {
  const counts = new Map<number, number>();
  const count = (at: number, weight: number): void => {
    const colour = colours[at] ?? HIDDEN;
    if (colour !== HIDDEN) counts.set(colour, (counts.get(colour) ?? 0) + weight);
  };
  const step = 1 + (width >> 5);
  for (let x = 0; x < width; x += step) {
    count(x, 2 * step);
    count(width + x, step);
    count((height - 2) * width + x, step);
    count((height - 1) * width + x, 2 * step);
  }
  for (let y = 0; y < height; y += 2) {
    count(y * width, 4);
    count(y * width + width - 1, 4);
  }
  let best = HIDDEN;
  let most = 0;
  for (const [colour, times] of counts) {
    if (times <= most) continue;
    best = colour;
    most = times;
  }
  return best;
}

/** A row has a background of its own in a gradient, and where a border runs along it. */
function paperOfRow(
  colours: Int32Array,
  start: number,
  width: number,
  paper: number,
  highlights: Int32Array,
): number {
  const first = colours[start] || (colours[start + width - 1] ?? HIDDEN);
  const last = colours[start + width - 1] || first;
  if (first === paper || first === HIDDEN || contrast(first, last) > SAME_COLOUR) return paper;
  let votes = 0;
  for (let x = 0; x < width; x++) {
    if (highlights[x] !== HIDDEN) continue;
    const colour = colours[start + x] ?? 0;
    if (colour === first) votes++;
    else if (colour === paper) votes--;
  }
  return votes > 0 ? first : paper;
}

/** For each column, the colour of the selection, block caret or badge behind it, if there is one. */
function findHighlights(colours: Int32Array, width: number, height: number, paper: number): Int32Array {
  const highlights = new Int32Array(width);
  const inner = height - 2;
  const last = (height - 1) * width;
  const share = (x: number, colour: number): number => {
    let same = 0;
    for (let at = width + x; at < last; at += width) if (colours[at] === colour) same++;
    return same / inner;
  };
  for (let from = 0; from < width; from++) {
    const colour = colours[width + from] ?? 0;
    if (colour === paper || colour === HIDDEN || colour !== colours[last - width + from]) continue;
    let to = from;
    let rim = 0;
    for (; to < width; to++) {
      const above = colours[to] === colour || colours[width + to] === colour;
      const below = colours[last + to] === colour || colours[last - width + to] === colour;
      if (above && below) rim++;
      else if (!(above || below) || share(to, colour) < 0.1) break;
    }
    // Only a block as narrow as a letter could be one.
    const isWide = to - from > 1.5 * inner;
    while (!isWide && to > from && share(to - 1, colour) < HIGHLIGHT_SIDE) to--;
    const columns = to - from;
    if (columns < Math.max(3, MIN_HIGHLIGHT_WIDTH * inner) || rim < HIGHLIGHT_RIM * columns) continue;
    let filled = 0;
    for (let x = from; x < to; x++) filled += share(x, colour);
    if (filled < columns / 2 || (!isWide && share(from, colour) < HIGHLIGHT_SIDE)) continue;
    highlights.fill(colour, from, to);
    from = to - 1;
  }
  return highlights;
}

/** Wipes the rounded or blended ends of highlights: columns beside one that are inked through the middle. */
function trimHighlights(ink: Uint8Array, height: number, highlights: Int32Array): void {
  for (let x = 1; x < highlights.length; x++) {
    if ((highlights[x] === HIDDEN) === (highlights[x - 1] === HIDDEN)) continue;
    const step = highlights[x] === HIDDEN ? 1 : -1;
    let needed = 0.7 * (height - 2);
    for (
      let end = step > 0 ? x : x - 1, n = 0;
      highlights[end] === HIDDEN && n < height / 2;
      end += step, n++
    ) {
      const column = ink.subarray(end * height, (end + 1) * height);
      const inked = column.reduce((sum, value) => sum + (value > SAME_COLOUR ? 1 : 0), 0);
      if (inked < needed || (column[height >> 1] ?? 0) <= SAME_COLOUR) break;
      column.fill(0);
      needed = inked / 2;
    }
  }
}
