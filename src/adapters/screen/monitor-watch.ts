import { SMALLEST_VIDEO } from '../../domain/pixels/footage.ts';
import {
  contains,
  enclose,
  grow,
  type Rect,
  sameRect,
  subtractAll,
  totalArea,
} from '../../domain/pixels/rect.ts';
import { Activity, type Due } from '../../domain/screen/activity.ts';
import { type Monitor, type Pane, panesIn, pixelArea, placedIn } from '../../domain/screen/layout.ts';
import type { Change } from '../../domain/screen/look.ts';
import { Mirror } from '../../domain/screen/mirror.ts';
import type { Feed } from './device.ts';

/** Programs repaint a little around their caret. Nothing that fits in this margin is a word. */
const CARET_MARGIN = 8;
/** Past this many areas, one fetch of their surround is cheaper than one each. */
const MAX_FETCHES = 48;

/** Follows one monitor, and says what changed on it when that is worth a frame. */
export class MonitorWatch {
  readonly monitor: Monitor;
  readonly #activity: Activity;
  readonly #mirror: Mirror;
  /** The panes of the last change, as JSON. Absent before the first. */
  #reported: string | undefined;
  #reportedAt = Number.NEGATIVE_INFINITY;
  #noticed: string | undefined;
  /** Where the windows were at the last look, and whether they are elsewhere now. */
  #places = '';
  #moved = false;
  /** Drawing at a known caret. It waits for the next look that happens anyway, so a blink wakes nobody. */
  #atCaret: Rect | undefined;

  constructor(monitor: Monitor) {
    this.monitor = monitor;
    this.#activity = new Activity(pixelArea(monitor));
    this.#mirror = new Mirror(pixelArea(monitor));
  }

  follows({ name, bounds, scale }: Monitor): boolean {
    return (
      name === this.monitor.name && scale === this.monitor.scale && sameRect(bounds, this.monitor.bounds)
    );
  }

  /** Gives false when the drawing can wait. */
  drawn(rect: Rect, now: number): boolean {
    const { caret } = this.#mirror;
    if (caret && contains(grow(caret, CARET_MARGIN), rect)) {
      this.#atCaret = enclose(this.#atCaret ?? rect, rect);
      return false;
    }
    this.#activity.drawn(rect, now);
    return true;
  }

  arranged(panes: readonly Pane[], now: number): void {
    const arrangement = JSON.stringify(panes);
    if (arrangement !== this.#noticed) this.#activity.rearranged(now);
    this.#noticed = arrangement;
    this.#moved = placesOf(panes) !== this.#places;
  }

  dueAt(minIntervalMs: number): number {
    if (this.#reported === undefined) return 0;
    const due = Math.min(
      this.#activity.dueAt(),
      this.#mirror.unreported()?.dueAt ?? Number.POSITIVE_INFINITY,
    );
    return Math.max(due, this.#reportedAt + minIntervalMs);
  }

  /** Whether a caret is all that was drawn since the last look. */
  get awaitsOnlyCaret(): boolean {
    return this.#atCaret !== undefined && !Number.isFinite(this.dueAt(0));
  }

  async look(feed: Feed, now: number): Promise<Change | undefined> {
    const size = pixelArea(this.monitor);
    const first = this.#reported === undefined;
    const formerVideo = this.#activity.video();
    const due = this.#activity.take(now, this.#moved);
    const extra = [this.#atCaret, this.#mirror.unreported()?.box].filter((rect) => rect !== undefined);
    this.#atCaret = undefined;
    // Footage is looked for in one piece.
    const mayPlay = totalArea(due.live) >= SMALLEST_VIDEO;
    const wanted = mayPlay ? [[...due.dirty, ...extra].reduce(enclose)] : disjoint(due.dirty, extra);
    const fetched = await feed.fetch(this.monitor, first ? [size] : wanted);
    const at = Date.now();
    // After the pixels, so that the titles are never older than what they label.
    const layout = await feed.layout();
    const panes = panesIn(layout.windows, this.monitor);
    const arrangement = JSON.stringify(panes);
    const rearranged = arrangement !== this.#reported;
    const playing = due.video === 'checked' ? formerVideo : [];
    const clues = { live: due.live, playing, panes: panes.map(({ box }) => box) };
    const found = mayPlay ? fetched.flatMap((patch) => this.#mirror.footageIn(patch, clues)) : [];
    const kept = keptVideo(formerVideo, found, due.video, rearranged);
    const video = [...kept, ...subtractAll(found, kept)];
    this.#activity.markVideo(video, kept.length === 0 ? now : undefined);
    const changed = this.#mirror.update(fetched, now, rearranged, kept);
    this.#noticed = arrangement;
    this.#places = placesOf(panes);
    this.#moved = false;
    // Video that has stopped is stored once more, exactly, even if it did not change again.
    const stopped = subtractAll(formerVideo, video).length > 0;
    if (changed.length === 0 && !rearranged && !stopped) return undefined;
    this.#reported = arrangement;
    this.#reportedAt = now;
    const patches = (first ? [size] : changed).map((rect) => this.#mirror.runsOf(rect));
    const windows = placedIn(layout.windows, panes, this.monitor.bounds, this.monitor.scale);
    return { monitor: this.monitor.name, size, at, patches, video, panes, windows };
  }
}

/** The video that keeps the picture it has: a page that scrolls beside a player does not hurry its beat. */
function keptVideo(
  former: readonly Rect[],
  found: readonly Rect[],
  turn: Due['video'],
  rearranged: boolean,
): readonly Rect[] {
  if (turn === 'left') return former;
  if (turn === 'due' || rearranged) return [];
  return former.filter((rect) => found.some((other) => sameRect(rect, other)));
}

function placesOf(panes: readonly Pane[]): string {
  return JSON.stringify(panes.map(({ box }) => box));
}

/** Areas that cover both lists without overlapping, each extra one in a single piece. */
function disjoint(dirty: readonly Rect[], extra: readonly Rect[]): Rect[] {
  if (dirty.length > MAX_FETCHES) return [[...dirty, ...extra].reduce(enclose)];
  if (extra.length === 0) return [...dirty];
  const around = extra.reduce(enclose);
  if (dirty.some((rect) => contains(rect, around))) return [...dirty];
  return [...subtractAll(dirty, [around]), around];
}
