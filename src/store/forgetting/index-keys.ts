import type { Database } from '../database.ts';
import { INDEXES, type Index } from './contents.ts';

/** A megabyte of the index in each step. */
const PAGES_AT_ONCE = 250;
/** No scene ends this early, and no transcript has such an id. */
const UNUSED_ROW = Number.MIN_SAFE_INTEGER;

/**
 * FTS5's `secure-delete` takes a token out of its page, but not out of `%_idx`, where each page is filed under the
 * beginning of the token that was its first. That beginning can be the whole word.
 */
export function indexesWithStaleKeys(db: Database): Index[] {
  return INDEXES.filter((index) => {
    db.exec(
      `CREATE VIRTUAL TABLE IF NOT EXISTS temp.${index}_tokens USING fts5vocab (main, ${index}, instance)`,
    );
    // A key's first byte only names the index. The rest may end within a character, so bytes are compared.
    return db.get(
      `SELECT 1 FROM (SELECT substr(term, 2) AS key FROM ${index}_idx WHERE length(term) > 1) WHERE key IS NOT
       (SELECT substr(CAST(term AS BLOB), 1, length(key)) FROM temp.${index}_tokens WHERE term >= CAST(key AS TEXT) LIMIT 1)`,
    );
  });
}

/** One step of writing an index anew, which files its pages afresh. Says whether there is more to do. */
export function rewriteIndex(db: Database, { index, first }: { index: Index; first: boolean }): boolean {
  const changes = (): number => db.get<{ n: number }>('SELECT total_changes() AS n')?.n ?? 0;
  const merge = (pages: number): void =>
    db.exec(`INSERT INTO ${index} (${index}, rank) VALUES ('merge', ${pages})`);
  if (first) {
    // An index of one segment counts as merged already, so it is given a second.
    db.exec(`INSERT INTO ${index} (rowid, tokens) VALUES (${UNUSED_ROW}, '0')`);
    merge(-PAGES_AT_ONCE);
    db.exec(`INSERT INTO ${index} (${index}, rowid, tokens) VALUES ('delete', ${UNUSED_ROW}, '0')`);
    return true;
  }
  const before = changes();
  merge(PAGES_AT_ONCE);
  // The command itself counts as one.
  return changes() - before > 1;
}
