import { AWAY_AFTER_MS, type PresenceState, SAVE_EVERY_MS } from '../../domain/recording/presence.ts';
import { clipOnce, type Span, spansBetween, without } from '../../domain/time/spans.ts';
import type { Day } from '../../domain/timeline.ts';
import type { Database } from '../database.ts';
import { windowOf } from './frame-text.ts';

export interface DayQuery extends Span {
  /** The recorder is still in its newest span at this time. */
  readonly seenUntil?: number;
}

/** A span that was last written longer ago than this belongs to a recorder that has since stopped. */
const LONGEST_LAG_MS = 3 * SAVE_EVERY_MS;

interface Frame {
  readonly id: number;
  readonly at: number;
  readonly windowId: number;
  readonly monitor: string;
  readonly focused: boolean;
  readonly added: boolean;
}

type FrameRow = [id: number, at: number, windowId: number, monitor: string, focused: number, added: number];
const FRAME_COLUMNS = 'f.id, max(f.at, ?1), f.window_id, m.name, f.focused, s.added';

/** Those that began in the span, and those that were up already. No scene is longer than the longest, which bounds the look back. */
function framesIn(db: Database, { start, end }: Span): Frame[] {
  const begun = db.tuples<FrameRow>(
    FRAME_COLUMNS,
    `FROM frames f CROSS JOIN scenes s ON s.id = f.scene_id CROSS JOIN monitors m ON m.id = s.monitor_id
     WHERE f.at >= ?1 AND f.at < ?2`,
    ...[start, end],
  );
  const stillUp = db.tuples<FrameRow>(
    FRAME_COLUMNS,
    `FROM scenes s CROSS JOIN frames f ON f.scene_id = s.id CROSS JOIN monitors m ON m.id = s.monitor_id
     WHERE (s.index_key IS NULL OR s.index_key BETWEEN ?1 AND ?1 + (SELECT max(index_key - started_at) FROM scenes))
       AND s.started_at < ?1 AND f.at < ?1 AND f.until > ?1`,
    start,
  );
  return [...stillUp, ...begun]
    .map(([id, at, windowId, monitor, focused, added]) => {
      return { id, at, windowId, monitor, focused: focused === 1, added: added === 1 };
    })
    .sort((a, b) => a.at - b.at || a.id - b.id);
}

function presenceIn(db: Database, { start, end, seenUntil }: DayQuery) {
  return db
    .tuples<[number, number, PresenceState, number]>(
      `started_at, iif(started_at = (SELECT max(started_at) FROM presence) AND ?3 - ended_at BETWEEN 0 AND ${LONGEST_LAG_MS}, ?3, ended_at),
       state, coalesce(window_id, 0)`,
      'FROM presence WHERE started_at BETWEEN coalesce((SELECT max(started_at) FROM presence WHERE started_at <= ?1), ?1) AND ?2',
      ...[start, end, seenUntil ?? null],
    )
    .map(([from, to, state, windowId]) => ({ start: from, end: to, state, windowId }))
    .sort((a, b) => a.start - b.start);
}

/** Frames that a caller added have no presence. They count as the activity summary counts them. */
function bandOf(db: Database, query: DayQuery, frames: readonly Frame[]): Day['band'] {
  const presence = presenceIn(db, query);
  const added = frames.filter((frame) => frame.added);
  const focused = added.filter((frame) => frame.focused);
  const between = without(spansBetween(focused.length > 0 ? focused : added, AWAY_AFTER_MS), presence);
  const spans = [...presence, ...between.map((span) => ({ ...span, state: 'active' as const }))];
  spans.sort((a, b) => a.start - b.start);
  return clipOnce(spans, query).map(({ start, end, state, windowId }) => [start, end, state, windowId]);
}

export function day(db: Database, query: DayQuery): Day {
  const { start, end } = query;
  const frames = framesIn(db, query);
  const band = bandOf(db, query, frames);
  const windowIds = new Set([...frames.map(({ windowId }) => windowId), ...band.map((span) => span[3])]);
  const monitors = new Map<string, [number, number, number][]>();
  for (const { id, at, windowId, monitor } of frames) {
    const own = monitors.get(monitor) ?? [];
    monitors.set(monitor, own);
    own.push([id, at, windowId]);
  }
  const timeOf = (sql: string, edge: number): number | null =>
    db.get<{ at: number | null }>(sql, edge)?.at ?? null;
  return {
    start,
    end,
    windows: Object.fromEntries([...windowIds].map((id) => [id, { ...windowOf(db, id) }])),
    monitors: [...monitors]
      .map(([name, own]) => ({ name, frames: own }))
      .sort((a, b) => a.name.localeCompare(b.name)),
    band,
    earlier: timeOf('SELECT max(at) AS at FROM frames WHERE at < ?', start),
    later: timeOf('SELECT min(at) AS at FROM frames WHERE at >= ?', end),
  };
}
