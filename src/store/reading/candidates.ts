import type { TimeRange } from '../../domain/time/parse.ts';
import type { Database } from '../database.ts';

export interface Candidate {
  readonly id: number;
  readonly monitorId: number;
  readonly monitor: string;
  /** No earlier than the scene's end. Null while it is open. */
  readonly indexKey: number | null;
}

const BATCH = 64;
const COLUMNS = 's.id, s.monitor_id AS monitorId, m.name AS monitor, s.index_key AS indexKey';
const MONITOR = 'JOIN monitors m ON m.id = s.monitor_id';

/** The scenes that have all the tokens somewhere and touch the range: open ones, then the latest end first. */
export function* candidates(db: Database, tokens: readonly string[], range: TimeRange): Generator<Candidate> {
  const { start = 0, end = Number.MAX_SAFE_INTEGER } = range;
  yield* db.all<Candidate>(
    `SELECT ${COLUMNS} FROM scenes s ${MONITOR} WHERE index_key IS NULL AND started_at <= ?`,
    end,
  );
  const longest =
    db.get<{ ms: number | null }>('SELECT max(index_key - started_at) AS ms FROM scenes')?.ms ?? 0;
  // Tokens hold only letters, digits and marks, so quoting them leaves nothing that FTS5 reads as syntax.
  const match = [...new Set(tokens)].map((token) => `"${token}"`).join(' ');
  for (let upTo = Math.min(end + longest, Number.MAX_SAFE_INTEGER); ; ) {
    const batch = match
      ? db.all<Candidate & { startedAt: number }>(
          `SELECT ${COLUMNS}, s.started_at AS startedAt FROM scene_words w CROSS JOIN scenes s ON s.index_key = w.rowid ${MONITOR}
           WHERE scene_words MATCH ? AND w.rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER)
           ORDER BY w.rowid DESC LIMIT ${BATCH}`,
          ...[match, start, upTo],
        )
      : db.all<Candidate & { startedAt: number }>(
          `SELECT ${COLUMNS}, s.started_at AS startedAt FROM scenes s ${MONITOR}
           WHERE index_key BETWEEN ? AND ? ORDER BY index_key DESC LIMIT ${BATCH}`,
          ...[start, upTo],
        );
    yield* batch.filter(({ startedAt }) => startedAt <= end);
    if (batch.length < BATCH) return;
    upTo = (batch.at(-1)?.indexKey ?? 0) - 1;
  }
}
