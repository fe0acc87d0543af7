import type { StoredLine } from '../../domain/search/matches.ts';
import { inReadingOrder } from '../../domain/text/reading-order.ts';
import type { Database } from '../database.ts';

export interface FramePlace {
  readonly sceneId: number;
  readonly position: number;
}

const SHOWING = 'scene_id = ?1 AND first <= ?2 AND coalesce(last, ?2) >= ?2';

/** A frame's panes, from the front. */
export function panesOf(
  db: Database,
  { sceneId, position }: FramePlace,
): { pane: number; windowId: number; focused: number }[] {
  return db.all(
    `SELECT pane, window_id AS windowId, focused FROM placements WHERE ${SHOWING} ORDER BY depth`,
    sceneId,
    position,
  );
}

/** The lines of each of these panes of a frame, in reading order. */
export function frameLines(
  db: Database,
  { sceneId, position }: FramePlace,
  panes: readonly number[],
): StoredLine[][] {
  const rows = db.tuples<[number, string, string, number, number, number, number, number]>(
    'pane, text, hex(word_starts), percent_sure, x, y, width, height',
    `FROM sightings CROSS JOIN lines ON lines.id = line_id WHERE ${SHOWING}`,
    ...[sceneId, position],
  );
  return panes.map((wanted) => {
    const lines = rows
      .filter(([pane]) => pane === wanted)
      .map(([, text, wordStarts, percent, x, y, width, height]) => ({
        text,
        wordStarts,
        confidence: percent / 100,
        box: { x, y, width, height },
      }));
    return inReadingOrder(lines);
  });
}

export function windowOf(db: Database, id: number): { app: string; title: string } {
  return db.get('SELECT app, title FROM windows WHERE id = ?', id) ?? { app: '', title: '' };
}

/** A day has hundreds, and one query for all costs a tenth of one for each. */
export function windowsOf(db: Database, ids: readonly number[]): Map<number, ReturnType<typeof windowOf>> {
  const from = 'FROM json_each(?) CROSS JOIN windows w ON w.id = value';
  const rows = db.tuples<[number, string, string]>(
    'w.id, app, title',
    from,
    JSON.stringify([...new Set(ids)]),
  );
  return new Map(rows.map(([id, app, title]) => [id, { app, title }]));
}
