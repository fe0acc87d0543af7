import {
  type Activity,
  type ActivityQuery,
  busiestFirst,
  type WindowActivity,
} from '../../domain/recording/activity.ts';
import { joinLines } from '../../domain/recording/frame.ts';
import { AWAY_AFTER_MS, type PresenceState, SAVE_EVERY_MS } from '../../domain/recording/presence.ts';
import { fold } from '../../domain/search/fold.ts';
import type { TimeRange } from '../../domain/time/parse.ts';
import { clipOnce, type Span, spansBetween, without } from '../../domain/time/spans.ts';
import type { Database } from '../database.ts';
import { type FramePlace, frameLines, panesOf, windowOf } from './frame-text.ts';

const WINDOWS_WITH_TEXT = 20;

interface PresenceRow extends Span {
  readonly state: PresenceState;
  readonly windowId: number;
}

/** The spans that touch a range. The newest is written only now and then, so it is drawn out to `seenUntil`. */
function presenceDuring(db: Database, range: TimeRange, seenUntil?: number): PresenceRow[] {
  const { start = 0, end = Number.MAX_SAFE_INTEGER } = range;
  const rows = db.tuples<[number, number, PresenceState, number]>(
    `started_at, iif(started_at = (SELECT max(started_at) FROM presence) AND ?3 - ended_at BETWEEN 0 AND ${3 * SAVE_EVERY_MS}, ?3, ended_at),
     state, coalesce(window_id, 0)`,
    'FROM presence WHERE started_at BETWEEN coalesce((SELECT max(started_at) FROM presence WHERE started_at <= ?1), 0) AND ?2',
    ...[start, end, seenUntil ?? null],
  );
  return rows
    .map(([from, to, state, windowId]) => ({ start: from, end: to, state, windowId }))
    .filter((span) => span.end >= start)
    .sort((a, b) => a.start - b.start);
}

/** What is known of a range, for saying why a search of it found nothing. None means that nothing was recorded. */
export function presenceStates(
  db: Database,
  { start = 0, end, seenUntil }: TimeRange & { end: number; seenUntil?: number },
): PresenceState[] {
  // A year's spans need not all be read to say this.
  const recent = db.get<{ at: number }>(
    'SELECT started_at AS at FROM presence WHERE started_at <= ? ORDER BY 1 DESC LIMIT 1 OFFSET 2000',
    end,
  );
  const states = presenceDuring(db, { start: Math.max(start, recent?.at ?? 0), end }, seenUntil).map(
    ({ state }) => state,
  );
  const hasFrames = db.get('SELECT 1 FROM frames WHERE at BETWEEN ? AND ?', start, end) !== undefined;
  return [...new Set(hasFrames ? [...states, 'active' as const] : states)];
}

/** Frames that a caller added come with no presence. There, frames close together stand for the time between them. */
function addedSpans(db: Database, { start, end }: Span): (Span & { windowId: number })[] {
  const instants = db.all<{ at: number; focused: number; windowId: number }>(
    `SELECT at, focused, window_id AS windowId FROM scenes s CROSS JOIN frames f ON f.scene_id = s.id
     WHERE s.index_key BETWEEN ? AND ? AND s.added ORDER BY at, f.id`,
    ...[start - AWAY_AFTER_MS, end + AWAY_AFTER_MS],
  );
  const focused = instants.filter((instant) => instant.focused);
  return spansBetween(focused.length > 0 ? focused : instants, AWAY_AFTER_MS);
}

function lastText(db: Database, frameId: number): { at: number; frameId: number; text: string } | undefined {
  const frame = db.get<FramePlace & { at: number }>(
    'SELECT scene_id AS sceneId, position, at FROM frames WHERE id = ?',
    frameId,
  );
  const [front] = frame ? panesOf(db, frame) : [];
  const text = frame && front && joinLines(frameLines(db, frame, [front.pane]));
  return text ? { at: frame.at, frameId, text } : undefined;
}

export function activity(db: Database, query: ActivityQuery & { seenUntil?: number }): Activity {
  const presence = presenceDuring(db, query, query.seenUntil);
  const active = [
    ...presence.filter(({ state }) => state === 'active'),
    ...without(addedSpans(db, query), presence),
  ];
  const sums = new Map<number, WindowActivity & { lastFrameId: number }>();
  const count = (
    windowId: number,
    seen: Span,
    activeMs: number,
    frames: number,
    lastFrameId: number,
  ): void => {
    const sum = sums.get(windowId);
    sums.set(windowId, {
      ...(sum ?? windowOf(db, windowId)),
      activeMs: (sum?.activeMs ?? 0) + activeMs,
      frames: (sum?.frames ?? 0) + frames,
      firstSeen: Math.min(sum?.firstSeen ?? seen.start, seen.start),
      lastSeen: Math.max(sum?.lastSeen ?? seen.end, seen.end),
      lastFrameId,
    });
  };
  for (const span of clipOnce(
    active.sort((a, b) => a.start - b.start),
    query,
  ))
    count(span.windowId, span, span.end - span.start, 0, 0);
  const framed = db.all<Span & { windowId: number; frames: number; lastFrameId: number }>(
    `SELECT window_id AS windowId, count(*) AS frames, min(at) AS start, max(at) AS end, max(id) AS lastFrameId
     FROM frames WHERE at BETWEEN ? AND ? GROUP BY window_id`,
    ...[query.start, query.end],
  );
  for (const row of framed) count(row.windowId, row, 0, row.frames, row.lastFrameId);

  const windows = [...sums.values()]
    .filter(({ app }) => fold(app) === fold(query.app ?? app))
    .sort(busiestFirst);
  const texts = windows.slice(0, WINDOWS_WITH_TEXT).flatMap(({ app, title, lastFrameId }) => {
    const found = lastText(db, lastFrameId);
    return found ? [{ app, title, ...found }] : [];
  });
  const apps = [...new Set([...sums.values()].map(({ app }) => app))];
  return { windows, apps, texts, lastFrameAt: latest(db, 'frames'), lastAudioAt: latest(db, 'transcripts') };
}

export function latest(db: Database, table: 'frames' | 'transcripts'): number | undefined {
  return db.get<{ at: number | null }>(`SELECT max(at) AS at FROM ${table}`)?.at ?? undefined;
}
