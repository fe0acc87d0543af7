import { enclose, intersect, type Rect } from './rect.ts';

/** Groups equal tiles of one grid into those that touch along a side. */
export function clusters<Tile extends Rect>(tiles: readonly Tile[]): Tile[][] {
  const place = (x: number, y: number): number => y * 2 ** 17 + x;
  const waiting = new Map(tiles.map((tile) => [place(tile.x, tile.y), tile]));
  const groups: Tile[][] = [];
  for (const [start, first] of waiting) {
    waiting.delete(start);
    const group = [first];
    for (const { x, y, width, height } of group) {
      for (const at of [
        place(x - width, y),
        place(x + width, y),
        place(x, y - height),
        place(x, y + height),
      ]) {
        const neighbour = waiting.get(at);
        if (neighbour) group.push(neighbour);
        waiting.delete(at);
      }
    }
    groups.push(group);
  }
  return groups;
}

/** The squares of the picture's grid that lie wholly inside `rect`. */
export function tilesIn({ x, y, width, height }: Rect, side: number): Rect[] {
  const tiles: Rect[] = [];
  for (let top = Math.ceil(y / side) * side; top + side <= y + height; top += side)
    for (let left = Math.ceil(x / side) * side; left + side <= x + width; left += side)
      tiles.push({ x: left, y: top, width: side, height: side });
  return tiles;
}

/** Replaces boxes that overlap with the box around them, until none do. */
export function joinOverlapping(boxes: readonly Rect[]): Rect[] {
  const fewer = boxes.reduce<Rect[]>((joined, box) => {
    const touched = joined.filter((other) => intersect(other, box));
    return [...joined.filter((other) => !touched.includes(other)), surround([box, ...touched])];
  }, []);
  return fewer.length < boxes.length ? joinOverlapping(fewer) : fewer;
}

export function surround(tiles: readonly Rect[]): Rect {
  const { x, y, width, height } = tiles.reduce(enclose);
  return { x, y, width, height };
}
