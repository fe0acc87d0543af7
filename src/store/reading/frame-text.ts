import type { Rect } from '../../domain/pixels/rect.ts';
import { inReadingOrder } from '../../domain/text/reading-order.ts';
import type { Database } from '../database.ts';

/** The text of a frame: of the given panes in their order, or of all, from the front. */
export function frameText(
  db: Database,
  sceneId: number,
  position: number,
  panes?: readonly number[],
): string {
  const showing = 'scene_id = ?1 AND first <= ?2 AND coalesce(last, ?2) >= ?2';
  const rows = db.all<Rect & { pane: number; text: string }>(
    `SELECT pane, text, x, y, width, height FROM sightings JOIN lines ON lines.id = line_id WHERE ${showing}`,
    sceneId,
    position,
  );
  const order =
    panes ??
    db
      .all<{ pane: number }>(`SELECT pane FROM placements WHERE ${showing} ORDER BY depth`, sceneId, position)
      .map(({ pane }) => pane);
  return order
    .map((pane) =>
      rows
        .filter((row) => row.pane === pane)
        .map((row) => ({ text: row.text, box: row, confidence: 1, offsets: [] })),
    )
    .filter((lines) => lines.length > 0)
    .map((lines) =>
      inReadingOrder(lines)
        .map(({ text }) => text)
        .join('\n'),
    )
    .join('\n\n');
}
