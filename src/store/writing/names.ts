import { fnv1a } from '../../domain/hash.ts';
import type { WindowName } from '../../domain/screen/layout.ts';
import { UNPLACED } from '../../domain/search/matches.ts';
import type { TextLine } from '../../domain/text/line.ts';
import type { Database } from '../database.ts';

/** Each of these gives the id of a thing that is stored once, and stores it if it is new. */

export function monitorId(db: Database, name: string): number {
  const known = db.get<{ id: number }>('SELECT id FROM monitors WHERE name = ?', name);
  return known?.id ?? db.run('INSERT INTO monitors (name) VALUES (?)', name);
}

export function windowId(db: Database, { app, title, url = '', path = '' }: WindowName): number {
  const name = [app, title, url, path];
  const known = db.get<{ id: number }>(
    'SELECT id FROM windows WHERE (app, title, url, path) = (?, ?, ?, ?)',
    ...name,
  );
  return known?.id ?? db.run('INSERT INTO windows VALUES (NULL, ?, ?, ?, ?)', ...name);
}

export function lineId(db: Database, line: TextLine): number {
  // An index on this is a fraction of the size of one on the text, and holds none of it.
  const hash = fnv1a(line.text);
  const known = db.get<{ id: number; unplaced: number }>(
    `SELECT id, word_starts = x'${UNPLACED.toString(16)}' AS unplaced FROM lines WHERE hash = ? AND text = ?`,
    ...[hash, line.text],
  );
  if (!known)
    return db.run(
      'INSERT INTO lines (hash, text, word_starts) VALUES (?, ?, ?)',
      hash,
      line.text,
      wordStarts(line),
    );
  // A tree or a caller gave these words first, and now pixels say where they are.
  if (known.unplaced && line.offsets.length > 0)
    db.run('UPDATE lines SET word_starts = ? WHERE id = ?', wordStarts(line), known.id);
  return known.id;
}

/** Where each word after the first begins, in 255ths of the line's width, so it holds at any size. */
function wordStarts({ text, offsets, box }: TextLine): Uint8Array {
  if (offsets.length === 0) return Uint8Array.of(UNPLACED);
  const starts = [...text].flatMap((character, index) =>
    character === ' ' ? [offsets[index + 1] ?? box.width] : [],
  );
  // A leading 0 keeps the blob from being empty, which the binding would store as null.
  return Uint8Array.from([0, ...starts], (start) => Math.min(255, Math.round((255 * start) / box.width)));
}
