/** Positions of frames in a scene, both inclusive. */
interface FrameSpan {
  readonly first: number;
  readonly last: number;
}

/** A span in which a window showed in one place under one title. */
export interface Placement extends FrameSpan {
  /** Numbers the windows of a scene, whatever their titles. */
  readonly pane: number;
  readonly windowId: number;
  readonly focused: boolean;
  /** 0 for the window in front. Panels come after all windows, and the bare desktop last. */
  readonly depth: number;
  /** Whether the search's filters on the app, the title and focus let it in. */
  readonly allowed: boolean;
  /** The indexes of the query's terms that its title has. */
  readonly terms: readonly number[];
}

/** A span in which a line that has one of the query's terms showed. */
export interface MatchingLine extends FrameSpan {
  readonly pane: number;
  readonly lineId: number;
  readonly term: number;
}

/** A span in which every term was on the screen. */
export interface SceneMatch extends FrameSpan {
  readonly placement: Placement;
  /** The panes that hold the terms: the placement's own, then any others that were needed. */
  readonly panes: readonly number[];
  /** The matching lines at its two ends. They are seldom needed, so they are found on demand. */
  readonly lineIds: () => readonly number[];
}

function edges(spans: readonly FrameSpan[], frames: FrameSpan): FrameSpan[] {
  const cuts = [frames.first, frames.last + 1, ...spans.flatMap(({ first, last }) => [first, last + 1])];
  const sorted = [...new Set(cuts)].filter((cut) => cut >= frames.first && cut <= frames.last + 1);
  sorted.sort((a, b) => a - b);
  return sorted.slice(1).map((next, index) => ({ first: sorted[index] ?? 0, last: next - 1 }));
}

/** For each term and pane, the spans in which any line had it. A common word has hundreds of lines and few of these. */
function mergeRuns(lines: readonly MatchingLine[]): (FrameSpan & { pane: number; term: number })[] {
  const runs: { first: number; last: number; pane: number; term: number }[] = [];
  for (const { first, last, pane, term } of lines.toSorted((a, b) => a.first - b.first)) {
    const run = runs.findLast((other) => other.pane === pane && other.term === term);
    if (run && first <= run.last + 1) run.last = Math.max(run.last, last);
    else runs.push({ first, last, pane, term });
  }
  return runs;
}

function touchesEnd({ first, last }: FrameSpan, span: FrameSpan): boolean {
  return (first <= span.first && span.first <= last) || (first <= span.last && span.last <= last);
}

/**
 * When all the terms were on the screen together, and in which window.
 *
 *     "deploy"   ------------      -------
 *     "failed"         -----------------
 *     match            ------      -----
 *
 * Each window that has them all matches. When they are spread over several, the one with most of them stands for
 * the screen. With no terms, the allowed window that is furthest in front matches.
 */
export function matchScene(
  termCount: number,
  frames: FrameSpan,
  placements: readonly Placement[],
  lines: readonly MatchingLine[],
): SceneMatch[] {
  const allowed = placements.filter((placement) => placement.allowed).sort((a, b) => a.depth - b.depth);
  const merged = mergeRuns(lines);
  return edges([...allowed, ...merged], frames).flatMap((span) => {
    const showing = ({ first, last }: FrameSpan): boolean => first <= span.first && span.last <= last;
    const visible = merged.filter(showing);
    const windows = allowed.filter(showing).map((placement) => {
      const own = visible.filter(({ pane }) => pane === placement.pane);
      const terms = new Set([...placement.terms, ...own.map(({ term }) => term)]);
      return {
        placement,
        terms,
        lineIds: () =>
          lines
            .filter((line) => line.pane === placement.pane && touchesEnd(line, span))
            .map(({ lineId }) => lineId),
      };
    });
    const complete = windows.filter(({ terms }) => terms.size === termCount);
    if (complete.length > 0) {
      return (termCount === 0 ? complete.slice(0, 1) : complete).map(({ placement, lineIds }) => ({
        ...span,
        placement,
        panes: [placement.pane],
        lineIds,
      }));
    }
    const holders = windows.filter(({ terms }) => terms.size > 0).sort((a, b) => b.terms.size - a.terms.size);
    const [best] = holders;
    if (!best || new Set(holders.flatMap(({ terms }) => [...terms])).size < termCount) return [];
    const panes = holders.map(({ placement }) => placement.pane);
    return [{ ...span, placement: best.placement, panes, lineIds: best.lineIds }];
  });
}
