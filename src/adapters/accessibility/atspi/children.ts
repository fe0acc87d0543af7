import type { Rect } from '../../../domain/pixels/rect.ts';
import { extentsOf } from './accessible.ts';
import { asRef, optional } from './answers.ts';
import type { Bus, Ref } from './bus.ts';

/** Up to this many children are all asked about. Listing more makes the application build an object for each. */
export const ALL_UP_TO = 150;
/** Of a longer list, those beyond each edge of the view, and those at its two ends, where banners and dialogs are. */
const BEYOND_VIEW = 8;
/** More cells than any screen shows. */
const MOST_IN_VIEW = 1000;

/** The first index for which the test holds, given that it holds for all after it. */
async function firstWhere(count: number, test: (index: number) => Promise<boolean>): Promise<number> {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (await test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Of a long list of children, which is taken to run downwards, those in and around the view. */
export async function childrenInView(bus: Bus, parent: Ref, count: number, view: Rect): Promise<Ref[]> {
  const childAt = async (index: number): Promise<Ref | undefined> =>
    asRef(await optional(bus.call(parent, 'Accessible.GetChildAtIndex', 'i', index)));
  const boxAt = async (index: number): Promise<Rect | undefined> => {
    // A line break or a hidden row has no box, so a neighbour stands for it.
    for (let next = index; next < Math.min(count, index + BEYOND_VIEW); next++) {
      const child = await childAt(next);
      const box = child && (await extentsOf(bus, child));
      if (box) return box;
    }
    return undefined;
  };
  const [first, end] = await Promise.all([
    firstWhere(count, (index) => boxAt(index).then((box) => !!box && box.y + box.height > view.y)),
    firstWhere(count, (index) => boxAt(index).then((box) => !!box && box.y >= view.y + view.height)),
  ]);
  const range = (from: number, to: number): number[] =>
    Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
  const indices = new Set([
    ...range(0, BEYOND_VIEW),
    ...range(first - BEYOND_VIEW, Math.min(end, first + MOST_IN_VIEW) + BEYOND_VIEW),
    ...range(count - BEYOND_VIEW, count),
  ]);
  const children = await Promise.all(
    [...indices].filter((index) => index >= 0 && index < count).map(childAt),
  );
  return children.filter((child) => child !== undefined);
}
