import {
  type Activity,
  type ActivityQuery,
  busiestFirst,
  type WindowActivity,
} from '../../domain/recording/activity.ts';
import { joinLines } from '../../domain/recording/frame.ts';
import { fold } from '../../domain/search/fold.ts';
import type { Span } from '../../domain/time/spans.ts';
import type { Database } from '../database.ts';
import { type FramePlace, frameLines, panesOf, windowOf } from './frame-text.ts';
import { whereabouts } from './presence.ts';

const WINDOWS_WITH_TEXT = 20;

function lastText(db: Database, frameId: number): { at: number; frameId: number; text: string } | undefined {
  const frame = db.get<FramePlace & { at: number }>(
    'SELECT scene_id AS sceneId, position, at FROM frames WHERE id = ?',
    frameId,
  );
  const [front] = frame ? panesOf(db, frame) : [];
  const text = frame && front && joinLines(frameLines(db, frame, [front.pane]));
  return text ? { at: frame.at, frameId, text } : undefined;
}

export function activity(db: Database, query: ActivityQuery & { seenUntil?: number }): Activity {
  const sums = new Map<number, WindowActivity & { lastFrameId: number }>();
  const count = (
    windowId: number,
    seen: Span,
    activeMs: number,
    frames: number,
    lastFrameId: number,
  ): void => {
    const sum = sums.get(windowId);
    sums.set(windowId, {
      ...(sum ?? windowOf(db, windowId)),
      activeMs: (sum?.activeMs ?? 0) + activeMs,
      frames: (sum?.frames ?? 0) + frames,
      firstSeen: Math.min(sum?.firstSeen ?? seen.start, seen.start),
      lastSeen: Math.max(sum?.lastSeen ?? seen.end, seen.end),
      lastFrameId,
    });
  };
  for (const span of whereabouts(db, query).filter(({ state }) => state === 'active'))
    count(span.windowId, span, span.end - span.start, 0, 0);
  const framed = db.all<Span & { windowId: number; frames: number; lastFrameId: number }>(
    `SELECT window_id AS windowId, count(*) AS frames, min(at) AS start, max(at) AS end, max(id) AS lastFrameId
     FROM frames WHERE at BETWEEN ? AND ? GROUP BY window_id`,
    ...[query.start, query.end],
  );
  for (const row of framed) count(row.windowId, row, 0, row.frames, row.lastFrameId);

  const windows = [...sums.values()]
    .filter(({ app }) => fold(app) === fold(query.app ?? app))
    .sort(busiestFirst);
  const texts = windows.slice(0, WINDOWS_WITH_TEXT).flatMap(({ app, title, lastFrameId }) => {
    const found = lastText(db, lastFrameId);
    return found ? [{ app, title, ...found }] : [];
  });
  const apps = [...new Set([...sums.values()].map(({ app }) => app))];
  return { windows, apps, texts, lastFrameAt: latest(db, 'frames'), lastAudioAt: latest(db, 'transcripts') };
}

export function latest(db: Database, table: 'frames' | 'transcripts'): number | undefined {
  return db.get<{ at: number | null }>(`SELECT max(at) AS at FROM ${table}`)?.at ?? undefined;
}
