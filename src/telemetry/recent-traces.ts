import type { FinishedSpan, RecentTrace } from '../domain/inspection.ts';

/** A search with ten pictures makes about fifty. An export makes thousands, and keeps its last. */
const MOST_SPANS = 120;
/** Apart, so that a busy screen does not push the calls out. */
const MOST_TRACES = { call: 60, frame: 20 };
/** Traces whose root is still running, or whose spans came after it was dropped. */
const MOST_UNFINISHED = 64;

export type TraceKind = keyof typeof MOST_TRACES;

function trim(map: Map<string, unknown>, most: number): void {
  for (const key of map.keys()) {
    if (map.size <= most) return;
    map.delete(key);
  }
}

/** The latest traces, for the inspector. It is bounded in every direction. */
export class RecentTraces {
  readonly #unfinished = new Map<string, FinishedSpan[]>();
  readonly #finished = { call: new Map<string, FinishedSpan[]>(), frame: new Map<string, FinishedSpan[]>() };

  /** `rootOf` says that the span is the outermost in this process, and what it was for. */
  add(traceId: string, span: FinishedSpan, rootOf?: TraceKind): void {
    const shown = this.#finished.call.get(traceId) ?? this.#finished.frame.get(traceId);
    const spans = shown ?? this.#unfinished.get(traceId) ?? [];
    // Children end before their parents, so the oldest is never the parent of one that stays.
    if (spans.push(span) > MOST_SPANS) spans.shift();
    if (rootOf) {
      this.#unfinished.delete(traceId);
      this.#finished[rootOf].delete(traceId);
      trim(this.#finished[rootOf].set(traceId, spans), MOST_TRACES[rootOf]);
    } else if (!shown) trim(this.#unfinished.set(traceId, spans), MOST_UNFINISHED);
  }

  list(): RecentTrace[] {
    const traces = [...this.#finished.call, ...this.#finished.frame].map(([trace_id, spans]) => {
      const ids = new Set(spans.map(({ span_id }) => span_id));
      const isChild = ({ parent_id }: FinishedSpan): number => Number(ids.has(parent_id ?? ''));
      return {
        trace_id,
        spans: spans.toSorted((a, b) => isChild(a) - isChild(b) || a.started_at - b.started_at),
      };
    });
    return traces.sort((a, b) => (b.spans[0]?.started_at ?? 0) - (a.spans[0]?.started_at ?? 0));
  }
}
