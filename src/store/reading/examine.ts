import { fold } from '../../domain/search/fold.ts';
import type { SearchRequest } from '../../domain/search/hit.ts';
import { hasAll, occursIn, parseQuery, type Term } from '../../domain/search/query.ts';
import { type MatchingLine, matchScene, type Placement, type SceneMatch } from '../../domain/search/scene.ts';
import type { Appearance } from '../../domain/search/stretches.ts';
import type { Database } from '../database.ts';
import { indexTokens } from '../index-tokens.ts';
import type { Candidate } from './candidates.ts';

export interface Found extends Appearance {
  readonly monitor: string;
  readonly frameId: number;
  readonly position: number;
  readonly placement: Placement;
  readonly panes: readonly number[];
}

interface FrameRow {
  readonly id: number;
  readonly position: number;
  readonly at: number;
  readonly until: number;
}

interface WindowVerdict {
  readonly allowed: boolean;
  readonly terms: readonly number[];
}

/** Stands for "to the scene's end" in spans. */
const END = 1_000_000;

/** Finds the exact matches of one search in the scenes that the index proposes. */
export class Examiner {
  readonly terms: readonly Term[];
  readonly #db: Database;
  readonly #request: SearchRequest;
  readonly #appTerms: readonly Term[];
  readonly #titleTerms: readonly Term[];
  readonly #seenUntil: number | undefined;
  readonly #windows = new Map<number, WindowVerdict>();
  /** A JSON array of LIKE patterns. A plain line that fits none of them has none of the terms. */
  readonly #patterns: string;

  constructor(db: Database, request: SearchRequest, seenUntil: number | undefined) {
    this.#db = db;
    this.#request = request;
    this.#seenUntil = seenUntil;
    this.terms = parseQuery(request.query);
    this.#appTerms = parseQuery(request.app);
    this.#titleTerms = parseQuery(request.window);
    this.#patterns = JSON.stringify(this.terms.map(({ text }) => `%${text}%`));
  }

  get tokens(): string[] {
    return [
      ...this.terms.flatMap(({ text }) => indexTokens('text', text)),
      ...this.#appTerms.flatMap(({ text }) => indexTokens('app', text)),
      ...this.#titleTerms.flatMap(({ text }) => indexTokens('title', text)),
    ];
  }

  examine(scene: Candidate): Found[] {
    const { monitor = '', start = 0, end = Number.MAX_SAFE_INTEGER } = this.#request;
    if (!fold(scene.monitor).includes(fold(monitor))) return [];
    const placements = this.#placements(scene.id);
    if (!placements.some(({ allowed }) => allowed)) return [];
    const frames = this.#frames(scene).filter(({ at, until }) => at <= end && until >= start);
    const [oldest, newest] = [frames[0], frames.at(-1)];
    if (!oldest || !newest) return [];
    const span = { first: oldest.position, last: newest.position };
    return matchScene(this.terms.length, span, placements, this.#lines(scene.id)).flatMap(
      (match: SceneMatch) => {
        const first = frames.find(({ position }) => position >= match.first);
        const last = frames.findLast(({ position }) => position <= match.last);
        if (!first || !last || first.position > last.position) return [];
        return {
          ...match,
          sceneId: scene.id,
          monitorId: scene.monitorId,
          monitor: scene.monitor,
          windowId: match.placement.windowId,
          frameId: last.id,
          position: last.position,
          firstSeen: Math.max(first.at, start),
          lastSeen: Math.min(last.until, end),
        };
      },
    );
  }

  #frames({ id, indexKey }: Candidate): FrameRow[] {
    const frames = this.#db.all<FrameRow>(
      'SELECT id, position, at, until FROM frames WHERE scene_id = ? ORDER BY position',
      id,
    );
    const last = frames.at(-1);
    // The recorder knows that an open scene's last frame is still up sooner than it writes that down.
    if (!last || indexKey !== null || this.#seenUntil === undefined) return frames;
    return frames.with(-1, { ...last, until: Math.max(last.until, this.#seenUntil) });
  }

  #termsIn(text: string): number[] {
    const folded = fold(text);
    return this.terms.flatMap((term, index) => (occursIn(folded, term) ? [index] : []));
  }

  #placements(sceneId: number): Placement[] {
    type Row = {
      first: number;
      last: number;
      pane: number;
      windowId: number;
      focused: number;
      depth: number;
    };
    const rows = this.#db.all<Row>(
      `SELECT first, coalesce(last, ${END}) AS last, pane, window_id AS windowId, focused, depth
       FROM placements WHERE scene_id = ?`,
      sceneId,
    );
    return rows.map((row) => {
      const { allowed, terms } = this.#judge(row.windowId);
      const focused = row.focused === 1;
      return { ...row, focused, terms, allowed: allowed && focused === (this.#request.focused ?? focused) };
    });
  }

  #judge(windowId: number): WindowVerdict {
    const known = this.#windows.get(windowId);
    if (known) return known;
    const { app, title } = windowOf(this.#db, windowId);
    const verdict = {
      allowed: hasAll(app, this.#appTerms) && hasAll(title, this.#titleTerms),
      terms: this.#termsIn(title),
    };
    this.#windows.set(windowId, verdict);
    return verdict;
  }

  #lines(sceneId: number): MatchingLine[] {
    if (this.terms.length === 0) return [];
    // LIKE folds only ASCII, and a term's own % or _ only lets more through, so this drops no true match.
    const rows = this.#db.all<Omit<MatchingLine, 'terms'> & { text: string }>(
      `SELECT first, coalesce(last, ${END}) AS last, pane, line_id AS lineId, text
       FROM sightings JOIN lines ON lines.id = line_id
       WHERE scene_id = ?1 AND (length(text) != octet_length(text) OR EXISTS (SELECT 1 FROM json_each(?2) WHERE text LIKE value))`,
      sceneId,
      this.#patterns,
    );
    return rows
      .map((row) => ({ ...row, terms: this.#termsIn(row.text) }))
      .filter(({ terms }) => terms.length > 0);
  }
}

export function windowOf(db: Database, id: number): { app: string; title: string } {
  return db.get('SELECT app, title FROM windows WHERE id = ?', id) ?? { app: '', title: '' };
}
