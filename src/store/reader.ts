import { Fault, messageOf } from '../domain/fault.ts';
import type { PresenceState } from '../domain/recording/presence.ts';
import type { SearchPage } from '../domain/search/hit.ts';
import type { TimeRange } from '../domain/time/parse.ts';
import { Database, storeFault } from './database.ts';
import { PictureFiles } from './picture-files.ts';
import { type StoreSearch, search } from './reading/search.ts';
import type { StorePaths } from './writer.ts';

export interface StoreReader {
  search(request: StoreSearch): SearchPage;
  /** The records from which a frame's picture is rebuilt. */
  pictureRecords(frameId: number): Uint8Array[];
  /** What the recorder saw of the user during a range. None means that it was not recording. */
  presenceStates(range: TimeRange): PresenceState[];
  lastFrameAt(input: undefined): number | undefined;
  close(): void;
}

function pictureRecords(db: Database, files: PictureFiles, frameId: number): Uint8Array[] {
  const row = db.get<{ id: number; key: Uint8Array | null; end: number }>(
    'SELECT c.id, c.key, f.chain_end AS end FROM frames f LEFT JOIN chains c ON c.id = f.chain_id WHERE f.id = ?',
    frameId,
  );
  if (!row) throw new Fault('not_found', `There is no frame ${frameId}. Take a frame_id from a search hit.`);
  if (!row.key) throw new Fault('not_found', `Frame ${frameId} has text but no picture.`);
  try {
    return files.read({ id: row.id, key: row.key }, row.end);
  } catch (error) {
    const message = `The picture file of frame ${frameId} is missing or damaged (${messageOf(error)}). Its text can still be searched.`;
    throw new Fault('gone', message);
  }
}

function presenceStates(
  db: Database,
  { start = 0, end = Number.MAX_SAFE_INTEGER }: TimeRange,
): PresenceState[] {
  const rows = db.all<{ state: PresenceState }>(
    `SELECT DISTINCT state FROM presence WHERE ended_at >= ?1 AND started_at <= ?2
     AND started_at >= coalesce((SELECT max(started_at) FROM presence WHERE started_at <= ?1), 0)`,
    start,
    end,
  );
  return rows.map(({ state }) => state);
}

/** A read-only connection. Each request sees one snapshot and then lets go of it, so the WAL can be emptied. */
export function createReader(paths: StorePaths): StoreReader {
  const files = new PictureFiles(paths.pictures);
  let connection: Database | undefined;
  const read = <T>(work: (db: Database) => T): T => {
    try {
      connection ??= new Database(paths.database, { readOnly: true });
      const db = connection;
      return db.transaction('deferred', () => work(db));
    } catch (error) {
      throw storeFault(error);
    }
  };
  return {
    search: (request) => read((db) => search(db, request)),
    pictureRecords: (frameId) => read((db) => pictureRecords(db, files, frameId)),
    presenceStates: (range) => read((db) => presenceStates(db, range)),
    lastFrameAt: () =>
      read((db) => db.get<{ at: number }>('SELECT at FROM frames ORDER BY id DESC LIMIT 1')?.at),
    close: () => connection?.close(),
  };
}
