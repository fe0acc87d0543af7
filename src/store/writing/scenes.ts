import { captionOf, type WindowName } from '../../domain/screen/layout.ts';
import type { Database } from '../database.ts';
import { indexTokens } from '../index-tokens.ts';
import { lastPosition, saveWordTimes, slicesOf } from '../word-times.ts';

/** A search reads every sighting of each scene that it examines. This many take about a millisecond. */
const MAX_SIGHTINGS = 800;
/** A dense screen is close to that by itself, and its scene must still outlast a few frames. */
const MAX_SCREENFULS = 4;
const MAX_FRAMES = 400;
/** A search by time must reach back as far as the longest scene, so one that changes ends after an hour. */
const MAX_AGE_MS = 3_600_000;

export interface OpenScene {
  readonly id: number;
  readonly startedAt: number;
  readonly frameId: number;
  /** Of its last frame. */
  readonly position: number;
}

const OPEN_SCENES = `
  SELECT s.id, s.started_at AS startedAt, f.id AS frameId, f.position, m.name AS monitor
  FROM scenes s JOIN monitors m ON m.id = s.monitor_id
  JOIN frames f ON f.scene_id = s.id AND f.position = (SELECT max(position) FROM frames WHERE scene_id = s.id)
  WHERE s.index_key IS NULL`;

/** At most one a monitor. With no names, those of every monitor. */
export function openScenes(db: Database, monitors?: readonly string[]): OpenScene[] {
  return db
    .all<OpenScene & { monitor: string }>(OPEN_SCENES)
    .filter(({ monitor }) => monitors?.includes(monitor) ?? true);
}

export function extendScene(db: Database, scene: OpenScene, until: number): void {
  db.run('UPDATE frames SET until = max(at, ?) WHERE id = ?', until, scene.frameId);
}

export function isFull(db: Database, scene: OpenScene, at: number, linesShowing: number): boolean {
  const last =
    db.get<{ n: number }>('SELECT max(ordinal) AS n FROM sightings WHERE scene_id = ?', scene.id)?.n ?? 0;
  return (
    last >= Math.max(MAX_SIGHTINGS, MAX_SCREENFULS * linesShowing) ||
    scene.position + 1 >= MAX_FRAMES ||
    at - scene.startedAt >= MAX_AGE_MS
  );
}

/** A scene's tokens, each with the slices of the scene in which it was up. */
export function sceneTokens(db: Database, sceneId: number): Map<string, number> {
  const end = lastPosition(db, sceneId);
  const merge = (into: Map<string, number>, keys: readonly string[], slices: number): void => {
    for (const key of keys) into.set(key, (into.get(key) ?? 0) | slices);
  };
  const [lines, tokens] = [new Map<string, number>(), new Map<string, number>()];
  for (const [first, last, text] of db.tuples<[number, number | null, string]>(
    'first, last, text',
    'FROM sightings CROSS JOIN lines ON lines.id = line_id WHERE scene_id = ?',
    sceneId,
  ))
    merge(lines, [text], slicesOf(first, last, end));
  for (const [text, slices] of lines) merge(tokens, indexTokens('text', text), slices);
  for (const { first, last, ...window } of db.all<WindowName & { first: number; last: number | null }>(
    'SELECT first, last, app, title, url, path FROM placements CROSS JOIN windows w ON w.id = window_id WHERE scene_id = ?',
    sceneId,
  )) {
    const named = [
      ...indexTokens('text', captionOf(window)),
      ...indexTokens('title', window.title),
      ...indexTokens('app', window.app),
    ];
    merge(tokens, named, slicesOf(first, last, end));
  }
  return tokens;
}

/** The scene's document in the index. */
export const documentOf = (tokens: ReadonlyMap<string, number>): string => [...tokens.keys()].join(' ');

/** Indexes a scene as one document. Until then, searches read it directly, so a frame costs no index write. */
export function closeScene(db: Database, scene: { readonly id: number }): void {
  let key =
    db.get<{ end: number }>('SELECT max(until) AS end FROM frames WHERE scene_id = ?', scene.id)?.end ?? 0;
  // In growing random steps, since a caller may add thousands of frames under one timestamp.
  for (let reach = 1; db.get('SELECT 1 FROM scenes WHERE index_key = ?', key); reach *= 2) {
    key += 1 + Math.floor(Math.random() * reach);
  }
  db.run('UPDATE scenes SET index_key = ? WHERE id = ?', key, scene.id);
  const tokens = sceneTokens(db, scene.id);
  db.run('INSERT INTO scene_words (rowid, tokens) VALUES (?, ?)', key, documentOf(tokens));
  saveWordTimes(db, scene.id, tokens);
}
