import type { Work } from '../../domain/recording/health.ts';
import type { Trace } from '../../domain/request.ts';
import { recordDuration } from '../../telemetry/metrics.ts';
import { traced } from '../../telemetry/tracing.ts';

/** A few hundred traces an hour show what frames cost. One for each frame would be most of what a collector holds. */
const TRACE_EVERY_MS = 10_000;
const STAGES = ['read', 'encode', 'store'] as const;

/** Adds up what frames cost, and traces a sample of them. */
export class FrameMeter {
  readonly #total = { read: 0, encode: 0, store: 0, pictureBytes: 0 };
  #tracedAt = Number.NEGATIVE_INFINITY;

  get total(): Work {
    return { ...this.#total };
  }

  async measure(
    backlog: number,
    store: (trace: Trace | undefined) => Promise<Work | undefined>,
  ): Promise<void> {
    const work = await (performance.now() - this.#tracedAt < TRACE_EVERY_MS
      ? store(undefined)
      : this.#trace(backlog, store));
    if (!work) return;
    this.#total.pictureBytes += work.pictureBytes;
    for (const stage of STAGES) {
      this.#total[stage] += work[stage];
      recordDuration('afterimage.pipeline.stage.duration', work[stage], { 'afterimage.stage': stage });
    }
  }

  #trace(backlog: number, store: (trace: Trace) => Promise<Work | undefined>): Promise<Work | undefined> {
    this.#tracedAt = performance.now();
    return traced(
      { name: 'record frame', rootOf: 'frame', attributes: { 'afterimage.backlog': backlog } },
      async (span) => {
        const work = await store(span.trace);
        span.set({ 'afterimage.picture_bytes': work?.pictureBytes });
        return work;
      },
    );
  }
}
