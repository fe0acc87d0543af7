import type { Rect } from '../pixels/rect.ts';
import { indexOf, type Screen, type Surface } from './surface.ts';

/** The smallest rectangle around the pixels of `rect` that differ from the previous frame, if any do. */
export function changedPart(screen: Screen, previous: Surface, rect: Rect): Rect | undefined {
  let { x, y, width, height } = rect;
  const sameRow = (row: number): boolean => {
    const start = indexOf(screen, x, row);
    return screen.sameRun(start, previous.words, start, width);
  };
  const sameColumn = (column: number): boolean => {
    const end = indexOf(screen, column, y + height);
    for (let at = indexOf(screen, column, y); at < end; at += screen.stride) {
      if (screen.words[at] !== previous.words[at]) return false;
    }
    return true;
  };
  for (; height > 0 && sameRow(y); height--) y++;
  if (height === 0) return undefined;
  while (height > 1 && sameRow(y + height - 1)) height--;
  for (; width > 1 && sameColumn(x); width--) x++;
  while (width > 1 && sameColumn(x + width - 1)) width--;
  return { x, y, width, height };
}
