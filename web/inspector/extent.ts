import type { RecentTrace } from '../../src/domain/inspection.ts';

/** From the start of a trace's first span to the end of its last, which may outlive the root. */
export function extentOf({ spans }: RecentTrace): { start: number; length: number } {
  const start = Math.min(...spans.map((span) => span.started_at));
  return { start, length: Math.max(...spans.map((span) => span.started_at - start + span.duration_ms)) };
}
