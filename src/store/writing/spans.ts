import type { Rect } from '../../domain/pixels/rect.ts';
import type { TextLine } from '../../domain/text/line.ts';
import type { Database } from '../database.ts';
import { signatureOf } from '../index-tokens.ts';
import type { Sources } from '../sources.ts';
import { lineId } from './names.ts';

export const SPAN_TABLES = ['sightings', 'placements', 'tree_spans'] as const;

export interface Place {
  readonly sceneId: number;
  readonly position: number;
}

export const boxKey = ({ x, y, width, height }: Rect): string => `${x},${y},${width},${height}`;

/** Keeps the spans that go on, ends those that do not, and begins the rest. */
export function reconcile<Wanted>(
  db: Database,
  table: (typeof SPAN_TABLES)[number],
  { sceneId, position }: Place,
  showing: ReadonlyMap<string, { readonly ordinal: number }>,
  wanted: ReadonlyMap<string, Wanted>,
  begin: (item: Wanted, ordinal: number) => void,
): void {
  const ended = [...showing].flatMap(([key, { ordinal }]) => (wanted.has(key) ? [] : ordinal));
  if (ended.length > 0) {
    const these = 'scene_id = ?1 AND ordinal IN (SELECT value FROM json_each(?2))';
    const values = [sceneId, JSON.stringify(ended), position];
    // A frame that is amended ends spans that began with it.
    db.run(`DELETE FROM ${table} WHERE ${these} AND first = ?3`, ...values);
    db.run(`UPDATE ${table} SET last = ?3 - 1 WHERE ${these}`, ...values);
  }
  let ordinal =
    db.get<{ n: number | null }>(`SELECT max(ordinal) AS n FROM ${table} WHERE scene_id = ?`, sceneId)?.n ??
    -1;
  for (const [key, item] of wanted) if (!showing.has(key)) begin(item, ++ordinal);
}

export interface Sighted extends TextLine {
  readonly pane: number;
  readonly source: number;
}

/** `lines` are all that the frame has of these sources. */
export function sight(db: Database, at: Place, sources: Sources, lines: readonly Sighted[]): void {
  const rows = db.tuples<[number, string]>(
    `ordinal, concat_ws(' ', pane, source, concat_ws(',', x, y, width, height), text)`,
    'FROM sightings CROSS JOIN lines ON lines.id = line_id WHERE scene_id = ? AND last IS NULL AND source BETWEEN ? AND ?',
    ...[at.sceneId, ...sources],
  );
  const showing = new Map(rows.map(([ordinal, key]) => [key, { ordinal }]));
  const wanted = new Map(
    lines.map((line) => [`${line.pane} ${line.source} ${boxKey(line.box)} ${line.text}`, line]),
  );
  reconcile(db, 'sightings', at, showing, wanted, (line, ordinal) =>
    db.run(
      'INSERT INTO sightings VALUES (?, ?, ?, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[at.sceneId, ordinal, at.position, line.pane, lineId(db, line), signatureOf(line.text)],
      ...[
        Math.round(line.confidence * 100),
        line.box.x,
        line.box.y,
        line.box.width,
        line.box.height,
        line.source,
      ],
    ),
  );
}
