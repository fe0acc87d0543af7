import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Span } from '../../src/domain/time/spans.ts';
import type { ShownDay } from './day.ts';

/** Frames come no faster than a few a second, so at this width each has room of its own. */
const NARROWEST_MS = 10_000;
/** A step in or out. */
export const ZOOM_STEP = 2;

export interface Zoom {
  /** The part of the day that is drawn. */
  readonly view: Span;
  /** Widens the view by a factor, with the time `around` staying where it is. */
  scale(factor: number, around: number): void;
  slide(ms: number): void;
  /** Back to the recorded part of the day. */
  fit(): void;
  readonly isFitted: boolean;
  readonly isNarrowest: boolean;
  readonly isWidest: boolean;
}

function inside(day: Span, start: number, wanted: number): Span {
  const length = Math.round(Math.min(Math.max(wanted, NARROWEST_MS), day.end - day.start));
  const from = Math.round(Math.min(Math.max(start, day.start), day.end - length));
  return { start: from, end: from + length };
}

/** The view follows the playhead when that leaves it. */
export function useZoom(day: ShownDay, playhead: number): Zoom {
  const [chosen, choose] = useState<Span>();
  const view = useMemo(() => {
    const { start, end } = chosen ?? day.recorded;
    return inside(day, Math.min(start, (start + end - NARROWEST_MS) / 2), end - start);
  }, [chosen, day]);
  const length = view.end - view.start;

  // Only a move of the playhead counts: the user may slide the view away from it.
  useLayoutEffect(() => {
    if (playhead >= view.start && playhead <= view.end) return;
    const { start, end } = day.recorded;
    const [from, to] = [Math.min(start, playhead), Math.max(end, playhead)];
    choose(chosen ? inside(day, playhead - length / 2, length) : inside(day, from, to - from));
  }, [playhead]);

  return {
    view,
    scale(factor, around) {
      const next = Math.max(length * factor, NARROWEST_MS);
      const held = Math.min(Math.max(around, view.start), view.end);
      choose(inside(day, held - ((held - view.start) / length) * next, next));
    },
    slide: (ms) => choose(inside(day, view.start + ms, length)),
    fit: () => choose(undefined),
    isFitted: chosen === undefined,
    isNarrowest: length <= NARROWEST_MS,
    isWidest: length >= day.end - day.start,
  };
}
