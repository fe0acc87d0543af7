import type { Access, AccessQuery } from '../domain/privacy/access.ts';
import type { Database } from './database.ts';

/** Years of an agent's ordinary use, in about 10 MB. */
const MOST_ROWS = 100_000;

export function addAccesses(db: Database, accesses: readonly Access[]): void {
  let last = 0;
  for (const { at, client, transport, operation, start, end, frameId, outcome, calls } of accesses) {
    last = db.run(
      'INSERT INTO accesses VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[at, client, transport, operation, start, end, frameId, outcome, calls],
    );
  }
  db.run('DELETE FROM accesses WHERE id <= ?', last - MOST_ROWS);
}

/** Newest first. */
export function findAccesses(
  db: Database,
  { start = 0, end = Number.MAX_SAFE_INTEGER, client = '', limit, offset }: AccessQuery,
): Access[] {
  return db.all(
    `SELECT at, client, transport, operation, range_start AS start, range_end AS end, frame_id AS frameId, outcome, calls
     FROM accesses WHERE at BETWEEN ? AND ? AND instr(lower(client), lower(?)) > 0 ORDER BY id DESC LIMIT ? OFFSET ?`,
    ...[start, end, client, limit, offset],
  );
}
