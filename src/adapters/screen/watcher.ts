import { intersect } from '../../domain/pixels/rect.ts';
import { type Layout, panesIn } from '../../domain/screen/layout.ts';
import type { Change, Look, LookRequest } from '../../domain/screen/look.ts';
import { chooseMonitor, isNamed } from '../../domain/screen/source.ts';
import type { Feed, ScreenDevice } from './device.ts';
import { MonitorWatch } from './monitor-watch.ts';
import { PolledFeed } from './polled-feed.ts';

/** A few pages of text, or one picture of a small video. */
const LARGE_REPORT_BYTES = 2 * 1024 * 1024;
/** By then the daemon has taken the report from the pipe. */
const SENT_AFTER_MS = 250;

/** Sending a report copies it several times, and V8 would let some 64 MB of such copies pile up. */
function collectAfter(changes: readonly Change[]): void {
  const bytes = changes.flatMap(({ patches }) => patches).reduce((sum, { runs }) => sum + runs.byteLength, 0);
  if (bytes >= LARGE_REPORT_BYTES) setTimeout(() => globalThis.gc?.(), SENT_AFTER_MS).unref();
}

/**
 * Watches the monitors for the recorder, which asks for one look after another. Nothing is pushed, so a recorder
 * that is slow or gone leaves no queue here.
 */
export class Watcher {
  readonly #device: ScreenDevice;
  #feed: Feed;
  #watches: MonitorWatch[] = [];
  #current = new AbortController();
  #finished: Promise<unknown> = Promise.resolve();

  constructor(device: ScreenDevice) {
    this.#device = device;
    this.#feed = device.feed ?? new PolledFeed(device);
  }

  /** A new look ends the one before it. After a look that failed or was not waited for, the next must be fresh. */
  look(request: LookRequest): Promise<Look> {
    this.#current.abort();
    this.#current = new AbortController();
    const { signal } = this.#current;
    const look = this.#finished.then(() => this.#look(request, signal));
    this.#finished = look.then(({ changes }) => collectAfter(changes)).catch(() => {});
    return look;
  }

  async #look(request: LookRequest, signal: AbortSignal): Promise<Look> {
    const deadline = performance.now() + request.waitMs;
    if (request.fresh) {
      this.#watches = [];
      // A polled feed keeps pictures, which may have been masked under other rules.
      this.#feed = this.#device.feed ?? new PolledFeed(this.#device);
    }
    if (this.#watches.length === 0 && (await this.#device.user()).locked) return this.#report([]);
    for (;;) {
      signal.throwIfAborted();
      const monitorsChanged = this.#follow(await this.#feed.layout(), request.monitors);
      const now = performance.now();
      const changes: Change[] = [];
      for (const watch of this.#watches) {
        const due = watch.dueAt(request.minIntervalMs) <= now || (now >= deadline && watch.awaitsOnlyCaret);
        const change = due ? await watch.look(this.#feed, now) : undefined;
        if (change) changes.push(change);
      }
      if (changes.length > 0 || monitorsChanged || now >= deadline) return this.#report(changes);
      const until = Math.min(deadline, ...this.#watches.map((watch) => watch.dueAt(request.minIntervalMs)));
      const monitors = this.#watches.map(({ monitor }) => monitor);
      const drawings = await this.#feed.next(
        monitors,
        Math.max(1, Math.ceil(until - performance.now())),
        signal,
      );
      const at = performance.now();
      const urgent = drawings.filter(({ monitor, rect }) =>
        this.#watches.find((watch) => watch.monitor.name === monitor)?.drawn(rect, at),
      );
      if (urgent.length > 0) this.#feed.acknowledge();
    }
  }

  /** Brings the watches in line with the layout, and says whether a monitor came, went or changed. */
  #follow({ monitors, windows }: Layout, chosen: readonly string[]): boolean {
    const wanted = monitors.filter(
      (monitor, index) => chosen.length === 0 || chosen.some((name) => isNamed(monitor, index, name)),
    );
    // With none to watch, this throws the error that says which there are.
    if (wanted.length === 0) chooseMonitor(monitors, chosen[0]);
    const before = this.#watches;
    this.#watches = wanted.map(
      (monitor) => before.find((watch) => watch.follows(monitor)) ?? new MonitorWatch(monitor),
    );
    for (const watch of this.#watches) watch.arranged(panesIn(windows, watch.monitor), performance.now());
    return before.some((watch) => !this.#watches.includes(watch));
  }

  /** The lock is checked after the pixels were taken, so none from behind a lock screen is ever reported. */
  async #report(changes: readonly Change[]): Promise<Look> {
    const [{ locked, idleMs }, { windows }] = await Promise.all([this.#device.user(), this.#feed.layout()]);
    if (locked) this.#watches = [];
    // The title of a window on a monitor that the user left out is no more ours to keep than its pixels.
    const window = windows.find(
      ({ focused, frame }) =>
        focused && this.#watches.some(({ monitor }) => intersect(frame, monitor.bounds)),
    );
    return {
      at: Date.now(),
      locked,
      idleMs,
      focused: window && { id: window.id, app: window.app, title: window.title, path: window.path },
      monitors: this.#watches.map(({ monitor }) => monitor.name),
      changes: locked ? [] : changes,
    };
  }
}
