import { crop } from '../pixels/bitmap.ts';
import { intersect, type Rect, shift } from '../pixels/rect.ts';
import type { Shot } from '../screen/source.ts';
import type { TextLine } from '../text/line.ts';

/** As if only that area had been taken. */
export function shotWithin(shot: Shot, area: Rect): Shot {
  const panes = shot.panes.flatMap((pane) => {
    const box = intersect(pane.box, area);
    return box ? { ...pane, box: shift(box, -area.x, -area.y) } : [];
  });
  const { width, height, data } = crop(shot.bitmap, area);
  return { ...shot, bitmap: { width, height, data }, panes };
}

/** The characters whose middles are in the area, placed from its corner. */
export function linesWithin(lines: readonly TextLine[], area: Rect): TextLine[] {
  return lines.flatMap((line) => {
    const { box, offsets } = line;
    const middle = box.y + box.height / 2;
    if (middle < area.y || middle >= area.y + area.height) return [];
    const characters = [...line.text];
    const edge = (at: number): number => offsets[at] ?? box.width;
    const isShown = (character: string, at: number): boolean => {
      const x = box.x + (edge(at) + edge(at + 1)) / 2;
      return character !== ' ' && x >= area.x && x < area.x + area.width;
    };
    const [first, after] = [characters.findIndex(isShown), characters.findLastIndex(isShown) + 1];
    if (first < 0) return [];
    return {
      ...line,
      text: characters.slice(first, after).join(''),
      offsets: offsets.slice(first, after).map((offset) => offset - edge(first)),
      box: { ...shift(box, edge(first) - area.x, -area.y), width: Math.max(1, edge(after) - edge(first)) },
    };
  });
}
