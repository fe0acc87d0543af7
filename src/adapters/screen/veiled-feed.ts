import type { Patch } from '../../domain/pixels/bitmap.ts';
import { type Rect, subtractAll } from '../../domain/pixels/rect.ts';
import { inPicture } from '../../domain/privacy/masks.ts';
import type { Veil } from '../../domain/privacy/veil.ts';
import { type Layout, type Monitor, pixelArea } from '../../domain/screen/layout.ts';
import type { Drawing, Feed } from './device.ts';

interface Masking {
  layout(): Promise<Layout>;
  /** Takes the patches between two checks of the layout, paints over them, and gives the masks that it used. */
  masked(monitor: Monitor, take: () => Promise<Patch[]>): Promise<{ patches: Patch[]; masks: Rect[] }>;
}

/** A feed in which drawing under a mask is no news, and a mask that comes or goes is. */
export class VeiledFeed implements Feed {
  readonly #bare: Feed;
  readonly #veil: Veil;
  readonly #screen: Masking;
  /** The masks as they were last used. */
  #masks: readonly Rect[] = [];
  /** Where they have changed, in the desktop's coordinates, without that having been told. */
  #untold: Rect[] = [];

  constructor(bare: Feed, veil: Veil, screen: Masking) {
    this.#bare = bare;
    this.#veil = veil;
    this.#screen = screen;
  }

  layout(): Promise<Layout> {
    return this.#screen.layout();
  }

  async next(monitors: readonly Monitor[], waitMs: number, signal: AbortSignal): Promise<Drawing[]> {
    const now = performance.now();
    this.#use(this.#veil.masks(now));
    const { stale, doubtful } = this.#veil.endings(now);
    const untilNews = this.#untold.length > 0 ? 0 : Math.ceil(Math.min(...stale, ...doubtful) - now);
    const drawings = await this.#bare.next(monitors, Math.min(waitMs, untilNews), signal);
    await this.layout();
    this.#use(this.#veil.masks(performance.now()));
    const untold = this.#untold.splice(0);
    return monitors.flatMap((monitor) => {
      const inPixels = (areas: readonly Rect[]): Rect[] =>
        inPicture(areas, monitor.bounds, pixelArea(monitor));
      const drawn = drawings.filter((drawing) => drawing.monitor === monitor.name).map(({ rect }) => rect);
      const rects = [...subtractAll(drawn, inPixels(this.#masks)), ...inPixels(untold)];
      return rects.map((rect) => ({ monitor: monitor.name, rect }));
    });
  }

  acknowledge(): void {
    this.#bare.acknowledge();
  }

  async fetch(monitor: Monitor, rects: readonly Rect[]): Promise<Patch[]> {
    const { patches, masks } = await this.#screen.masked(monitor, () => this.#bare.fetch(monitor, rects));
    this.#use(masks);
    return patches;
  }

  #use(masks: readonly Rect[]): void {
    this.#untold.push(...subtractAll(masks, this.#masks), ...subtractAll(this.#masks, masks));
    this.#masks = masks;
  }
}
