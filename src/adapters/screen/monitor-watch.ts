import {
  contains,
  enclose,
  grow,
  intersect,
  type Rect,
  sameRect,
  subtractAll,
  totalArea,
} from '../../domain/pixels/rect.ts';
import { Activity } from '../../domain/screen/activity.ts';
import { type Monitor, type Pane, panesIn, pixelArea } from '../../domain/screen/layout.ts';
import type { Change } from '../../domain/screen/look.ts';
import { Mirror } from '../../domain/screen/mirror.ts';
import type { Feed } from './device.ts';

/** Programs repaint a little around their caret. Nothing that fits in this margin is a word. */
const CARET_MARGIN = 8;
/** Smaller moving pictures are spinners and emoji, which cost little as they are. */
const SMALLEST_VIDEO = 96 * 96;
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
  /** What was video, or looked like it, at the last look. */
  #footage: readonly Rect[] = [];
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
    const { dirty, restless } = this.#activity.take(now);
    const extra = [this.#atCaret, this.#mirror.unreported()?.box].filter((rect) => rect !== undefined);
    this.#atCaret = undefined;
    const fetched = await feed.fetch(this.monitor, first ? [size] : disjoint(dirty, extra));
    const at = Date.now();
    // After the pixels, so that the titles are never older than what they label.
    const panes = panesIn((await feed.layout()).windows, this.monitor);
    const arrangement = JSON.stringify(panes);
    const rearranged = arrangement !== this.#reported;
    const changed = this.#mirror.update(fetched, now, rearranged);
    const video = this.#findVideo(
      changed.filter(({ footage }) => footage),
      restless,
      now,
    );
    this.#noticed = arrangement;
    // Video that has stopped is stored once more, exactly, even if it did not change again.
    const stopped = totalArea(video) < totalArea(formerVideo);
    if (changed.length === 0 && !rearranged && !stopped) return undefined;
    this.#reported = arrangement;
    this.#reportedAt = now;
    const patches = (first ? [size] : changed).map((rect) => this.#mirror.runsOf(rect));
    return { monitor: this.monitor.name, size, at, patches, video, panes };
  }

  /**
   * Video is drawn without a pause, and is footage at two looks running. Drawing alone proves nothing: some
   * compositors repaint the whole screen for every blink of a caret.
   */
  #findVideo(footage: readonly Rect[], restless: readonly Rect[], now: number): Rect[] {
    const moving = overlaps(overlaps(footage, this.#footage), restless);
    if (totalArea(moving) >= SMALLEST_VIDEO) for (const rect of moving) this.#activity.markVideo(rect, now);
    const video = this.#activity.video();
    this.#footage = [...subtractAll(footage, video), ...video];
    return video;
  }
}

function overlaps(some: readonly Rect[], others: readonly Rect[]): Rect[] {
  return some.flatMap((rect) => others.flatMap((other) => intersect(rect, other) ?? []));
}

/** Areas that cover both lists without overlapping, each extra one in a single piece. */
function disjoint(dirty: readonly Rect[], extra: readonly Rect[]): Rect[] {
  if (dirty.length > MAX_FETCHES) return [[...dirty, ...extra].reduce(enclose)];
  if (extra.length === 0) return [...dirty];
  const around = extra.reduce(enclose);
  if (dirty.some((rect) => contains(rect, around))) return [...dirty];
  return [...subtractAll(dirty, [around]), around];
}
