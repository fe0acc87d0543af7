import type { Database } from '../database.ts';
import { closeScene, documentOf, sceneTokens } from '../writing/scenes.ts';
import { SPAN_TABLES } from '../writing/spans.ts';

/** Spans shrink to the frames that are left, and go if none is. */
function trimSpans(db: Database, sceneId: number): void {
  for (const table of SPAN_TABLES) {
    const covered = `FROM frames f WHERE f.scene_id = ?1 AND f.position BETWEEN first AND coalesce(last, ${Number.MAX_SAFE_INTEGER})`;
    db.run(`DELETE FROM ${table} WHERE scene_id = ?1 AND NOT EXISTS (SELECT 1 ${covered})`, sceneId);
    db.run(
      `UPDATE ${table} SET first = (SELECT min(position) ${covered}),
         last = iif(last IS NULL, NULL, (SELECT max(position) ${covered})) WHERE scene_id = ?1`,
      sceneId,
    );
  }
}

/**
 * Lets `edit` remove or shorten a scene's frames, and then brings its spans and its index in line. An open scene is
 * closed by it, so the recorder's next frame begins another.
 */
export function editScene(db: Database, id: number, edit: () => void): void {
  const key =
    db.get<{ key: number | null }>('SELECT index_key AS key FROM scenes WHERE id = ?', id)?.key ?? null;
  if (key !== null) {
    // The index keeps no copy of a document, so it must be told exactly what it was given.
    db.run(
      "INSERT INTO scene_words (scene_words, rowid, tokens) VALUES ('delete', CAST(? AS INTEGER), ?)",
      key,
      documentOf(sceneTokens(db, id)),
    );
    db.run('DELETE FROM word_times WHERE scene_id = ?', id);
    db.run('UPDATE scenes SET index_key = NULL WHERE id = ?', id);
  }
  edit();
  trimSpans(db, id);
  const start =
    db.get<{ at: number | null }>('SELECT min(at) AS at FROM frames WHERE scene_id = ?', id)?.at ?? null;
  if (start === null) {
    db.run('DELETE FROM scenes WHERE id = ?', id);
    return;
  }
  db.run('UPDATE scenes SET started_at = ? WHERE id = ?', start, id);
  closeScene(db, { id });
}
