/** Gathers dirty tiles into a few rectangles to draw, which take in little that is unchanged and cut no letter. */
import type { Rect } from '../pixels/rect.ts';
import { type Axis, bandRect } from './bands.ts';
import { bestCut } from './best-cut.ts';
import { changedPart } from './changed-part.ts';
import { type DirtyTiles, TILE } from './dirty-tiles.ts';
import { indexOf, isPlain, type Surface, sameWords } from './surface.ts';

/** Unchanged ink in a region is drawn again from the dictionary, which beats cutting lines up to this share. */
const MAX_WASTE_SHARE = 0.1;
/** A few tiles of waste cost less than another operation. */
const FREE_WASTE_TILES = 4;
/** A blank tile costs only time, a tile of known text a few bytes, and a tile of a photo hundreds. */
const BLANK_WEIGHT = 1;
const TEXT_WEIGHT = 32;
const PHOTO_WEIGHT = 512;
/** Of the 15 steps along a tile's diagonal, text seldom changes colour at this many. */
const MIN_PHOTO_EDGES = 14;
/** How far a region may grow to take in the rest of a line or a letter that its edge cuts. */
const MAX_REACH = 24;
/** In a narrower region, two equal rows may be the stems of its letters. */
const MIN_REPEATED_ROW_WIDTH = 64;
/** Bounds the number of regions, however the changes are scattered. */
const MAX_DEPTH = 9;

export function findRegions(dirty: DirtyTiles): Rect[] {
  const regions: (Rect | undefined)[] = [];
  const visit = (candidate: Rect | undefined, depth: number): void => {
    const box = dirty.boxOfDirty(candidate);
    if (!box) return;
    const halves = depth < MAX_DEPTH ? split(dirty, box) : undefined;
    if (halves) for (const half of halves) visit(half, depth + 1);
    else regions.push(changedPart(dirty.screen, dirty.previous, dirty.pixelsOf(box)));
  };
  if (dirty.count > 0) visit(undefined, 0);
  return regions.flatMap((rect) => (rect ? widen(dirty.screen, rect) : []));
}

function split(dirty: DirtyTiles, box: Rect): Rect[] | undefined {
  const dirtyInRow = new Int32Array(box.height);
  const wasteInRow = new Int32Array(box.height);
  const dirtyInColumn = new Int32Array(box.width);
  const wasteInColumn = new Int32Array(box.width);
  let excess = -FREE_WASTE_TILES * TEXT_WEIGHT;
  for (let y = 0; y < box.height; y++) {
    for (let x = 0; x < box.width; x++) {
      const isDirty = dirty.flags[(box.y + y) * dirty.across + box.x + x] === 1;
      const weight = isDirty ? TEXT_WEIGHT : wasteOf(dirty.screen, (box.x + x) * TILE, (box.y + y) * TILE);
      const inRow = isDirty ? dirtyInRow : wasteInRow;
      const inColumn = isDirty ? dirtyInColumn : wasteInColumn;
      inRow[y] = (inRow[y] ?? 0) + weight;
      inColumn[x] = (inColumn[x] ?? 0) + weight;
      excess += isDirty ? -weight * MAX_WASTE_SHARE : weight;
    }
  }
  if (excess <= 0) return undefined;
  const rows = bestCut(dirtyInRow, wasteInRow, 1);
  const columns = bestCut(dirtyInColumn, wasteInColumn, 1);
  const axis: Axis = rows.gain >= columns.gain ? 'rows' : 'columns';
  const { at } = axis === 'rows' ? rows : columns;
  if (at === 0) return undefined;
  return [
    bandRect(box, axis, 0, at),
    bandRect(box, axis, at, (axis === 'rows' ? box.height : box.width) - at),
  ];
}

/** What it costs to store a clean tile again, guessed from its diagonal. */
function wasteOf(screen: Surface, x: number, y: number): number {
  const { words, stride, bounds } = screen;
  const length = Math.min(TILE, bounds.width - x, bounds.height - y);
  let edges = 0;
  for (let at = indexOf(screen, x, y), left = length - 1; left > 0; at += stride + 1, left--) {
    if (words[at] !== words[at + stride + 1]) edges++;
  }
  if (edges === 0) return BLANK_WEIGHT;
  return edges < MIN_PHOTO_EDGES ? TEXT_WEIGHT : PHOTO_WEIGHT;
}

/** Moves each edge out to a nearby blank, if there is one: a whole letter is known, and half of one is not. */
function widen(screen: Surface, rect: Rect): Rect {
  const { words, stride, bounds } = screen;
  let { x, y, width, height } = rect;
  const isBlankRow = (row: number, outward: number): boolean => {
    const start = indexOf(screen, x, row);
    if (isPlain(words, start, 1, width)) return true;
    const next = row + outward;
    const mayRepeat = width >= MIN_REPEATED_ROW_WIDTH && next >= 0 && next < bounds.height;
    return mayRepeat && sameWords(words, start, words, start + outward * stride, width);
  };
  const isBlankColumn = (column: number): boolean =>
    isPlain(words, indexOf(screen, column, y), stride, height);

  const up = reach(y, -1, bounds.height, isBlankRow);
  height += up + reach(y + height - 1, 1, bounds.height, isBlankRow);
  y -= up;
  const left = reach(x, -1, bounds.width, isBlankColumn);
  width += left + reach(x + width - 1, 1, bounds.width, isBlankColumn);
  x -= left;
  return { x, y, width, height };
}

/** How many lanes lie between `edge` and the next blank one, or 0 if none is near. */
function reach(
  edge: number,
  step: number,
  lanes: number,
  isBlank: (lane: number, step: number) => boolean,
): number {
  for (let distance = 0, lane = edge; distance <= MAX_REACH; distance++, lane += step) {
    if (lane < 0 || lane >= lanes) break;
    if (isBlank(lane, step)) return Math.max(0, distance - 1);
  }
  return 0;
}
