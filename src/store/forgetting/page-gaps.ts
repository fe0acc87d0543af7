/**
 * When SQLite moves rows between pages, it can leave their old bytes in a page's unused middle, even with
 * `secure_delete`. Deleting such a row later misses that copy. No statement reaches it but VACUUM, which would stop
 * recording for as long as it takes to write the whole history twice, so the gaps are zeroed in the file itself.
 * Nothing reads them, so a write that is torn harms nothing. See https://sqlite.org/fileformat.html for the layout.
 */
import { closeSync, fsyncSync, openSync, readSync, statSync, writeSync } from 'node:fs';
import { Database, storeFault } from '../database.ts';

/** 16 MB, for which the writer waits. */
const PAGES_AT_ONCE = 4096;
/** The length of a b-tree page's header, by its first byte. */
const HEADER_BYTES = new Map([
  [2, 12],
  [5, 12],
  [10, 8],
  [13, 8],
]);
/** An overflow page begins with a page's number, which from here on could pass for such a byte. It is 137 GB. */
const MOST_PAGES = 2 ** 25;
const LOCK_BYTE = 2 ** 30;
const POINTER_BYTES = 5;

interface Layout {
  readonly pageSize: number;
  readonly pages: number;
  readonly hasPointerMaps: number;
}

/** The pages whose first byte does not say what they are. */
function isSpecial(page: number, { pageSize, hasPointerMaps }: Layout): boolean {
  const lockPage = LOCK_BYTE / pageSize + 1;
  const stride = Math.floor(pageSize / POINTER_BYTES) + 1;
  const map = page - ((page - 2) % stride);
  return page === lockPage || (hasPointerMaps > 0 && page === (map === lockPage ? map + 1 : map));
}

function zeroGaps(file: number, layout: Layout, first: number, last: number): void {
  const [bytes, zeros] = [Buffer.alloc(layout.pageSize), Buffer.alloc(layout.pageSize)];
  let changed = false;
  for (let page = first; page <= last; page++) {
    const offset = (page - 1) * layout.pageSize;
    if (isSpecial(page, layout) || readSync(file, bytes, 0, bytes.length, offset) < bytes.length) continue;
    const header = HEADER_BYTES.get(bytes.readUInt8(0));
    if (header === undefined) continue;
    // From the end of the cells' pointers to the first cell.
    const [start, end] = [header + 2 * bytes.readUInt16BE(3), bytes.readUInt16BE(5)];
    if (start >= end || end > bytes.length || bytes.compare(zeros, start, end, start, end) === 0) continue;
    writeSync(file, zeros, start, end - start, offset + start);
    changed = true;
  }
  if (changed) fsyncSync(file);
}

function wipeSome(db: Database, file: number, path: string, from: number): number | undefined {
  if (!db.emptyLog()) return from;
  return db.transaction('immediate', () => {
    // With the write lock held and the WAL empty, the file is the whole database, and stands still.
    if (statSync(`${path}-wal`).size > 0) return from;
    const layout = db.get<Layout & { format: number }>(
      `SELECT page_size AS pageSize, page_count AS pages, auto_vacuum AS hasPointerMaps, user_version AS format
       FROM pragma_page_size, pragma_page_count, pragma_auto_vacuum, pragma_user_version`,
    );
    if (!layout || layout.pages >= MOST_PAGES) return undefined;
    const last = Math.min(layout.pages, from + PAGES_AT_ONCE);
    // The first page has only the schema.
    zeroGaps(file, layout, Math.max(2, from), last);
    // A commit makes every other connection drop its cache, from which it would write the old bytes back.
    db.exec(`PRAGMA user_version = ${layout.format}`);
    return last < layout.pages ? last + 1 : undefined;
  });
}

/**
 * Use it in a process of its own, and close it only at the end: closing a file drops every lock that its process
 * holds on it, SQLite's included.
 */
export function createWiper() {
  let db: Database | undefined;
  let file: number | undefined;
  return {
    /** Gives the page to go on from, which is the same one if a reader was in the way, and nothing at the end. */
    wipePageGaps({ database, from }: { database: string; from: number }): number | undefined {
      try {
        file ??= openSync(database, 'r+');
        db ??= new Database(database, { readOnly: false });
        return wipeSome(db, file, database, from);
      } catch (error) {
        throw storeFault(error);
      }
    },
    close(): void {
      db?.close();
      if (file !== undefined) closeSync(file);
    },
  };
}

export type Wiper = ReturnType<typeof createWiper>;
