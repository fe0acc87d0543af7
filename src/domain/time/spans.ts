/** From `start` up to `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/**
 * The time between instants that follow each other closely, each gap going to the earlier one.
 *
 *     instants   a  a   b             b  a
 *     spans      [a][a ]              [b]
 */
export function spansBetween<T extends { readonly at: number }>(
  instants: readonly T[],
  longestGap: number,
): (T & Span)[] {
  return instants.flatMap((instant, index) => {
    const end = instants[index + 1]?.at ?? Number.POSITIVE_INFINITY;
    return end - instant.at < longestGap ? [{ ...instant, start: instant.at, end }] : [];
  });
}

/**
 * The parts of `spans` that none of `holes` covers. Both are in order of their start.
 *
 *     spans    [--------]  [-----]
 *     holes       [--]   [---]
 *     result   [-]    [-]     [--]
 */
export function without<T extends Span>(spans: readonly T[], holes: readonly Span[]): T[] {
  let first = 0;
  return spans.flatMap((span) => {
    while ((holes[first]?.end ?? Number.POSITIVE_INFINITY) <= span.start) first++;
    const parts: T[] = [];
    let { start } = span;
    for (let index = first, hole = holes[index]; hole && hole.start < span.end; hole = holes[++index]) {
      if (hole.start > start) parts.push({ ...span, start, end: hole.start });
      start = Math.max(start, hole.end);
    }
    return start < span.end ? [...parts, { ...span, start }] : parts;
  });
}

/**
 * Spans, in order of their start, cut to a range and so that no moment is in two of them.
 *
 *     spans    [------]
 *                 [------]   [------]
 *     range      [---------------]
 *     result     [----][-]   [---]
 */
export function clipOnce<T extends Span>(spans: readonly T[], range: Span): T[] {
  let covered = range.start;
  return spans.flatMap((span) => {
    const [start, end] = [Math.max(span.start, covered), Math.min(span.end, range.end)];
    if (end <= start) return [];
    covered = end;
    return [{ ...span, start, end }];
  });
}
