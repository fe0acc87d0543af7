import type { Database } from '../database.ts';

/** Lines, windows and trees are stored once and shared, so erasing a frame leaves them behind. */
export interface Orphans {
  readonly table: 'lines' | 'windows' | 'trees';
  /** As JSON. */
  readonly ids: string;
  /** The scenes that may have taken one of them up since: these, as JSON, and any after `lastSceneId`. */
  readonly openScenes: string;
  readonly lastSceneId: number;
}

/** A tenth of a second of the writer's time, or so. */
const BATCH_SIZE = 5000;

const USES = {
  lines: (scenes: string) => `SELECT line_id FROM sightings WHERE ${scenes}`,
  windows: (scenes: string) =>
    `SELECT window_id FROM placements WHERE ${scenes} UNION ALL SELECT window_id FROM presence WHERE window_id IS NOT NULL
     UNION ALL SELECT window_id FROM inputs WHERE window_id IS NOT NULL`,
  trees: (scenes: string) => `SELECT tree_id FROM tree_spans WHERE ${scenes}`,
};

/** It reads every sighting, since an index on their lines would make each frame dearer. Call it on one snapshot. */
export function findOrphans(db: Database): Orphans[] {
  const openScenes = JSON.stringify(db.tuples<[number]>('id', 'FROM scenes WHERE index_key IS NULL').flat());
  const lastSceneId = db.get<{ id: number | null }>('SELECT max(id) AS id FROM scenes')?.id ?? 0;
  return (['lines', 'windows', 'trees'] as const).flatMap((table) =>
    db
      .all<{ ids: string }>(
        `SELECT json_group_array(id) AS ids FROM ${table} WHERE id NOT IN (${USES[table]('true')}) GROUP BY id / ${BATCH_SIZE}`,
      )
      .map(({ ids }) => ({ table, ids, openScenes, lastSceneId })),
  );
}

export function removeOrphans(db: Database, { table, ids, openScenes, lastSceneId }: Orphans): void {
  const scenes =
    'scene_id IN (SELECT value FROM json_each(?2) UNION ALL SELECT id FROM scenes WHERE id > ?3)';
  db.run(
    `DELETE FROM ${table} WHERE id IN (SELECT value FROM json_each(?1)) AND id NOT IN (${USES[table](scenes)})`,
    ...[ids, openScenes, lastSceneId],
  );
}

/** These are few enough to need no batches. */
export function removeUnusedNames(db: Database): void {
  db.run('DELETE FROM tags WHERE NOT EXISTS (SELECT 1 FROM taggings WHERE tag_id = tags.id)');
  db.run('DELETE FROM monitors WHERE id NOT IN (SELECT monitor_id FROM scenes)');
}
