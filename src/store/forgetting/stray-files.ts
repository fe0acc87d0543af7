import { truncateSync } from 'node:fs';
import type { Database } from '../database.ts';
import type { PictureFiles } from '../picture-files.ts';

/** A picture is written before its frame is committed, so a crash leaves bytes that no frame accounts for. */
export interface StrayFile {
  readonly id: number;
  /** Where its last frame ends, of those up to `lastFrameId`. 0 if it has none. */
  readonly end: number;
  readonly lastFrameId: number;
}

export function findStrayFiles(db: Database, files: PictureFiles): StrayFile[] {
  const ends = new Map(
    db.tuples<[number, number]>(
      'id, end',
      'FROM (SELECT chain_id AS id, max(chain_end) AS end FROM frames WHERE chain_id IS NOT NULL GROUP BY chain_id)',
    ),
  );
  const lastFrameId = db.get<{ id: number | null }>('SELECT max(id) AS id FROM frames')?.id ?? 0;
  return files
    .list()
    .map((id) => ({ id, end: ends.get(id) ?? 0, lastFrameId }))
    .filter(({ id, end }) => end === 0 || files.sizeOf(id) > end);
}

/** Only the writer can tell a stray from a record that was on its way in, so it looks at the frames that came since. */
export function removeStrayFile(
  db: Database,
  files: PictureFiles,
  { id, end, lastFrameId }: StrayFile,
): void {
  const since = 'SELECT max(chain_end) AS end FROM frames WHERE id > ? AND chain_id = ?';
  const needed = db.get<{ end: number | null }>(since, lastFrameId, id)?.end ?? end;
  if (needed === 0) files.remove(id);
  else if (files.sizeOf(id) > needed) truncateSync(files.pathOf(id), needed);
}
