import { enclose, intersect, type Rect } from '../pixels/rect.ts';
import type { TextLine } from '../text/line.ts';
import { type Finding, markerOf, merged } from './finding.ts';

export interface Redacted {
  readonly lines: readonly TextLine[];
  /** What to paint over. They may reach past the picture's edge. */
  readonly covers: readonly Rect[];
}

/** Around the ink, for antialiasing. */
const MARGIN = 2;
/** In line heights, where a finding reaches its line's end: the reader may have left out a last character. */
const OVERHANG = 0.75;
/** A finding of this many rows is covered as one block, so that a row that was not read is covered too. */
const BLOCK_ROWS = 3;

function paneOf(panes: readonly Rect[], { x, y, width, height }: Rect): number {
  const middle = { x: x + (width >> 1), y: y + (height >> 1), width: 1, height: 1 };
  return panes.findIndex((pane) => intersect(pane, middle));
}

function isSameRow(a: Rect, b: Rect): boolean {
  return b.x > a.x && Math.abs(a.y + a.height / 2 - b.y - b.height / 2) < Math.max(a.height, b.height) / 2;
}

/** The lines as one text: a tab within a row, a newline between rows, and a blank line between windows. */
function flowOf(lines: readonly TextLine[], panes: readonly Rect[]): { text: string; starts: number[] } {
  let text = '';
  let last: { readonly box: Rect; readonly pane: number } | undefined;
  const starts = lines.map(({ box, text: own }) => {
    const pane = paneOf(panes, box);
    if (last) text += last.pane !== pane ? '\n\n' : isSameRow(last.box, box) ? '\t' : '\n';
    last = { box, pane };
    text += own;
    return text.length - own.length;
  });
  return { text, starts };
}

/** Replaces part of a line, given in UTF-16 units, and says where that part was. */
function cutOut(line: TextLine, { start, end, kind }: Finding): { line: TextLine; cover: Rect } {
  const { text, box, offsets } = line;
  const [first = 0, after = 0] = [start, end].map((at) => [...text.slice(0, at)].length);
  const [left, right] = [offsets[first] ?? 0, offsets[after] ?? box.width];
  const marker = markerOf({ kind });
  const spread = [...marker].map((_, at) => Math.floor(left + ((right - left) * at) / marker.length));
  const overhang = Math.ceil(OVERHANG * box.height);
  const from = left - (start === 0 ? overhang : MARGIN);
  const to = right + (end === text.length ? overhang : MARGIN);
  return {
    line: {
      ...line,
      text: text.slice(0, start) + marker + text.slice(end),
      offsets: [...offsets.slice(0, first), ...spread, ...offsets.slice(after)],
    },
    cover: { x: box.x + from, y: box.y - MARGIN, width: to - from, height: box.height + 2 * MARGIN },
  };
}

/** Takes what `find` finds out of lines that are in reading order, where it may run from one into the next. */
export function redactLines(
  given: readonly TextLine[],
  panes: readonly Rect[],
  find: (text: string) => readonly Finding[],
): Redacted {
  const { text, starts } = flowOf(given, panes);
  const lines = [...given];
  const covers: Rect[] = [];
  let at = lines.length - 1;
  // From the end, so that a cut moves nothing that is still to be cut.
  for (const finding of merged(find(text)).reverse()) {
    const own: Rect[] = [];
    for (; at >= 0; at--) {
      const [line, lineStart = 0] = [lines[at], starts[at]];
      const start = Math.max(0, finding.start - lineStart);
      const end = Math.min(given[at]?.text.length ?? 0, finding.end - lineStart);
      if (line && start < end) {
        const cut = cutOut(line, { ...finding, start, end });
        lines[at] = cut.line;
        own.push(cut.cover);
      }
      if (lineStart <= finding.start) break;
    }
    const isBlock = own.length >= BLOCK_ROWS && !own.some((a, index) => isSameRow(own[index + 1] ?? a, a));
    covers.push(...(isBlock ? [own.reduce(enclose)] : own));
  }
  return { lines, covers };
}
