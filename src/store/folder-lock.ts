import { truncateSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { messageOf } from '../domain/fault.ts';

/**
 * Takes the data folder for this process, or gives nothing if another has it. The lock is SQLite's lock on an empty
 * file, which the system releases however the process ends, so there is never a stale one. The caller must keep the
 * result: it is released when collected.
 */
export function lockFolder(path: string): { close(): void } | undefined {
  for (let mended = false; ; mended = true) {
    const db = new DatabaseSync(path, { timeout: 0 });
    try {
      db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
      return db;
    } catch (error) {
      db.close();
      if (/locked/.test(messageOf(error))) return undefined;
      if (mended) throw error;
      // Something wrote into the file. It is emptied rather than replaced, so that all rivals lock the same one.
      truncateSync(path);
    }
  }
}
