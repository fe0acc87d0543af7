import type { TimeRange } from '../../domain/time/parse.ts';
import type { Database } from '../database.ts';

export interface Candidate {
  readonly id: number;
  readonly monitorId: number;
  readonly monitor: string;
  readonly startedAt: number;
  readonly added: number;
  /** No earlier than the scene's end. Null while it is open. */
  readonly indexKey: number | null;
}

export interface Wanted extends TimeRange {
  /** An FTS5 expression. Empty lets every scene through. */
  readonly match: string;
  /** Only the scenes of these frames. */
  readonly frameIds?: readonly number[];
  readonly oldestFirst?: boolean;
}

const SELECT =
  'SELECT s.id, s.monitor_id AS monitorId, m.name AS monitor, s.started_at AS startedAt, s.added, s.index_key AS indexKey';
const MONITOR = 'CROSS JOIN monitors m ON m.id = s.monitor_id';

function longestScene(db: Database): number {
  return db.get<{ ms: number | null }>('SELECT max(index_key - started_at) AS ms FROM scenes')?.ms ?? 0;
}

function closedScenes(
  db: Database,
  { match, frameIds, oldestFirst }: Wanted,
  from: number,
  to: number,
): Iterable<Candidate> {
  const direction = oldestFirst ? 'ASC' : 'DESC';
  if (frameIds) {
    return db.each(
      `${SELECT} FROM scenes s ${MONITOR} WHERE s.id IN (SELECT scene_id FROM json_each(?) CROSS JOIN frames ON frames.id = value)
       AND +index_key BETWEEN ? AND ? ORDER BY +index_key ${direction}`,
      ...[JSON.stringify(frameIds), from, to],
    );
  }
  if (!match) {
    return db.each(
      `${SELECT} FROM scenes s ${MONITOR} WHERE index_key BETWEEN ? AND ? ORDER BY index_key ${direction}`,
      from,
      to,
    );
  }
  // FTS5 seeks by row id only when it is given integers.
  return db.each(
    `${SELECT} FROM scene_words w CROSS JOIN scenes s ON s.index_key = w.rowid ${MONITOR}
     WHERE scene_words MATCH ? AND w.rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER) ORDER BY w.rowid ${direction}`,
    ...[match, from, to],
  );
}

/** The scenes that may match and that touch the range: the open ones, and then the others by their end. */
export function* candidates(db: Database, wanted: Wanted): Generator<Candidate> {
  const { start = Number.MIN_SAFE_INTEGER, end = Number.MAX_SAFE_INTEGER } = wanted;
  yield* db.all<Candidate>(
    `${SELECT} FROM scenes s ${MONITOR} WHERE index_key IS NULL AND started_at <= ?`,
    end,
  );
  for (const scene of closedScenes(
    db,
    wanted,
    start,
    Math.min(end + longestScene(db), Number.MAX_SAFE_INTEGER),
  )) {
    if (scene.startedAt <= end) yield scene;
  }
}

/** The earliest start among the scenes that end no sooner than this one. */
export function earliestStartFrom(db: Database, { indexKey, startedAt }: Candidate): number {
  if (indexKey === null) return Number.NEGATIVE_INFINITY;
  const sql = 'SELECT min(started_at) AS at FROM scenes WHERE index_key BETWEEN ? AND ?';
  return db.get<{ at: number }>(sql, indexKey, startedAt + longestScene(db))?.at ?? startedAt;
}
