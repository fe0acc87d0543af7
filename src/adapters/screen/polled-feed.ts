import { setTimeout as sleep } from 'node:timers/promises';
import { crop, type Patch } from '../../domain/pixels/bitmap.ts';
import { mayBeCaret } from '../../domain/pixels/caret.ts';
import { differences } from '../../domain/pixels/diff.ts';
import { type Rect, sameSize } from '../../domain/pixels/rect.ts';
import { type Layout, type Monitor, pixelArea } from '../../domain/screen/layout.ts';
import type { Drawing, Feed, ScreenDevice } from './device.ts';

/** Just under the time in which a screen counts as settled, so one more poll confirms it. */
const FASTEST_MS = 250;
/** Slow enough to be cheap, and quick enough that a typed word is still searchable within three seconds. */
const SLOWEST_MS = 1500;
const SLOWDOWN = 1.4;

/** Finds out what was drawn by comparing whole pictures, ever less often while nothing changes. */
export class PolledFeed implements Feed {
  readonly #device: ScreenDevice;
  #pictures = new Map<string, Patch>();
  #layout: Layout | undefined;
  #intervalMs = FASTEST_MS;
  #polledAt = Number.NEGATIVE_INFINITY;

  constructor(device: ScreenDevice) {
    this.#device = device;
  }

  /** As it was when the pictures were taken. */
  async layout(): Promise<Layout> {
    if (performance.now() - this.#polledAt > 2 * SLOWEST_MS) {
      this.#pictures.clear();
      this.#layout = undefined;
    }
    return this.#layout ?? this.#device.layout();
  }

  async next(monitors: readonly Monitor[], waitMs: number, signal: AbortSignal): Promise<Drawing[]> {
    const untilPoll = this.#polledAt + this.#intervalMs - performance.now();
    await sleep(Math.max(0, Math.min(waitMs, untilPoll)), undefined, { signal });
    if (untilPoll > waitMs) return [];
    const pictures = new Map<string, Patch>();
    const drawings: Drawing[] = [];
    let busy = false;
    for (const monitor of (await this.#device.layout()).monitors) {
      if (!monitors.some(({ name }) => name === monitor.name)) continue;
      const picture = await this.#device.grab(monitor, pixelArea(monitor));
      const before = this.#pictures.get(monitor.name);
      const comparable = before && sameSize(before, picture);
      const rects = comparable ? differences(before, picture) : [pixelArea(monitor)];
      busy ||= !comparable || rects.some((rect) => !mayBeCaret(before, picture, rect));
      drawings.push(...rects.map((rect) => ({ monitor: monitor.name, rect })));
      pictures.set(monitor.name, picture);
    }
    this.#layout = await this.#device.layout();
    this.#pictures = pictures;
    this.#polledAt = performance.now();
    this.#intervalMs = busy ? FASTEST_MS : Math.min(SLOWEST_MS, this.#intervalMs * SLOWDOWN);
    return drawings;
  }

  acknowledge(): void {
    // Each poll tells of all drawing since the last, so there is nothing to arm.
  }

  async fetch(monitor: Monitor, rects: readonly Rect[]): Promise<Patch[]> {
    const area = pixelArea(monitor);
    const polled = this.#pictures.get(monitor.name);
    const picture = polled && sameSize(polled, area) ? polled : await this.#device.grab(monitor, area);
    return rects.map((rect) => (sameSize(rect, area) ? picture : crop(picture, rect)));
  }
}
