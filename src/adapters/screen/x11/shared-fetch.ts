import type { Extensions, Segment } from 'x11';
import type { Patch } from '../../../domain/pixels/bitmap.ts';
import { area, type Rect } from '../../../domain/pixels/rect.ts';
import type { Connection } from './connection.ts';
import { ALL_PLANES, toPatch, Z_PIXMAP } from './image.ts';

/** The segment is as large as a frame, so it is given back when the screen has been still for this long. */
const KEEP_MS = 30_000;

/**
 * Fetches pixels through memory shared with the X server, which spares a frame's worth of socket reads and garbage.
 * The package backs the segment with a nameless file in /dev/shm, so only recording uses it, never a live tool.
 */
export class SharedFetch {
  readonly #x: Connection;
  #extension: Promise<Extensions['shm'] | undefined> | undefined;
  #segment: Segment | undefined;
  #broken = false;
  readonly #release = setTimeout(() => this.#detach(), KEEP_MS).unref();

  constructor(x: Connection) {
    this.#x = x;
  }

  /** The patches are good until the next call. Gives nothing where memory cannot be shared, as with a remote server. */
  async fetch(rects: readonly Rect[], capacity: number): Promise<Patch[] | undefined> {
    this.#release.refresh();
    const segment = await this.#segmentOf(capacity * 4);
    if (!segment) return undefined;
    let end = 0;
    const patches = rects.map(async (rect) => {
      const start = end;
      end += area(rect) * 4;
      await this.#x.request((_, done) =>
        segment.getImage(
          this.#x.root,
          rect.x,
          rect.y,
          rect.width,
          rect.height,
          ALL_PLANES,
          Z_PIXMAP,
          start,
          done,
        ),
      );
      return toPatch(rect, segment.buffer.subarray(start, start + area(rect) * 4));
    });
    return Promise.all(patches);
  }

  async #segmentOf(bytes: number): Promise<Segment | undefined> {
    if (this.#broken || (this.#segment && this.#segment.size >= bytes)) return this.#segment;
    this.#detach();
    this.#extension ??= this.#x.extension('shm');
    const shm = await this.#extension;
    this.#segment =
      shm && (await this.#x.ifPresent(this.#x.request<Segment>((_, done) => shm.createSegment(bytes, done))));
    this.#broken = this.#segment === undefined;
    return this.#segment;
  }

  #detach(): void {
    if (!this.#x.lost.aborted) this.#segment?.detach();
    this.#segment = undefined;
  }
}
