import { Fault } from '../../domain/fault.ts';
import { excerpt } from '../../domain/search/excerpt.ts';
import type { Hit, SearchPage, SearchRequest } from '../../domain/search/hit.ts';
import { Stretches } from '../../domain/search/stretches.ts';
import type { Database } from '../database.ts';
import { candidates } from './candidates.ts';
import { Examiner, type Found, windowOf } from './examine.ts';
import { frameText } from './frame-text.ts';

export interface StoreSearch extends SearchRequest {
  /** The recorder has seen the last stored frames still up at this time. */
  readonly seenUntil?: number;
  /** Another thread sets its one word to stop the search. */
  readonly cancelled?: Int32Array;
}

/** Once the page is known, counting goes on through this many scenes in all. Then the total is a lower bound. */
const COUNTED_SCENES = 40;

function newestFirst(a: Found, b: Found): number {
  return b.lastSeen - a.lastSeen || a.placement.depth - b.placement.depth || b.frameId - a.frameId;
}

/**
 * The index proposes scenes, latest end first, and each is examined exactly. A match is final once no scene still
 * to come can end after it, so a search reads as much as its page needs, however long the history is.
 */
export function search(db: Database, request: StoreSearch): SearchPage {
  const { limit, offset, minLength = 0, maxLength = Number.POSITIVE_INFINITY } = request;
  const examiner = new Examiner(db, request, request.seenUntil);
  const textOf = ({ sceneId, position, panes }: Found): string =>
    frameText(db, sceneId, position, request.wholeScreen ? undefined : panes);
  const fitsLength = (found: Found): boolean => {
    if (request.minLength === undefined && request.maxLength === undefined) return true;
    const { length } = [...textOf(found)];
    return length >= minLength && length <= maxLength;
  };

  const stretches = new Stretches<Found>();
  let waiting: Found[] = [];
  const settle = (after: number): void => {
    const final = waiting.filter(({ lastSeen }) => lastSeen > after);
    waiting = waiting.filter(({ lastSeen }) => lastSeen <= after);
    for (const found of final.sort(newestFirst)) stretches.add(found);
  };
  const page = (): typeof stretches.all => stretches.all.slice(offset, offset + limit);

  let examined = 0;
  let totalIsCapped = false;
  for (const scene of candidates(db, examiner.tokens, request)) {
    if (request.cancelled && Atomics.load(request.cancelled, 0))
      throw new Fault('cancelled', 'The search was stopped.');
    const bound = scene.indexKey ?? Number.POSITIVE_INFINITY;
    settle(bound);
    totalIsCapped =
      examined++ >= COUNTED_SCENES &&
      stretches.all.length > offset + limit &&
      !page().some((stretch) => stretches.mayGrow(stretch, bound));
    if (totalIsCapped) break;
    waiting.push(...examiner.examine(scene).filter(fitsLength));
  }
  if (!totalIsCapped) settle(Number.NEGATIVE_INFINITY);

  const hits = page().map(
    ({ newest, oldest }): Hit => ({
      ...windowOf(db, newest.windowId),
      frameId: newest.frameId,
      firstSeen: oldest.firstSeen,
      lastSeen: newest.lastSeen,
      focused: newest.placement.focused,
      monitor: newest.monitor,
      text: excerpt(textOf(newest), examiner.terms, request.textLimit),
    }),
  );
  return { hits, total: stretches.all.length, totalIsCapped };
}
