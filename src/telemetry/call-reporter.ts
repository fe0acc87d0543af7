import type { CallReport } from '../domain/reports/events.ts';

const MOST_PENDING = 8;

/** One connection's reports of its tool calls. Nothing waits for one, and none is tried twice. */
export class CallReporter {
  readonly #deliver: (report: CallReport) => Promise<unknown>;
  #pending = 0;
  #dropped = 0;

  /** `deliver` must end by itself, and fail unless the report arrived. */
  constructor(deliver: (report: CallReport) => Promise<unknown>) {
    this.#deliver = deliver;
  }

  report(report: Omit<CallReport, 'dropped_reports'>): void {
    if (this.#pending >= MOST_PENDING) {
      this.#dropped++;
      return;
    }
    const dropped_reports = this.#dropped;
    this.#dropped = 0;
    this.#pending++;
    this.#deliver({ ...report, dropped_reports })
      .catch(() => {
        // The losses that it was to tell of are untold again.
        this.#dropped += dropped_reports + 1;
      })
      .finally(() => this.#pending--);
  }
}
