import { hammingDistance } from '../pixels/phash.ts';
import type { Size } from '../pixels/rect.ts';
import type { Pane } from '../screen/layout.ts';
import type { BufferSettings } from '../settings/catalog.ts';

/** A bitmap compressed without loss, so that many fit in memory. */
export interface PackedBitmap extends Size {
  readonly packed: Uint8Array;
}

export interface Picture extends Size {
  readonly bytes: Uint8Array;
  readonly mimeType: 'image/webp' | 'image/jpeg' | 'image/png';
}

export interface LiveFrame {
  readonly id: string;
  readonly at: number;
  readonly phash: bigint;
  /** Scaled and encoded as the session's settings say. */
  readonly picture: Picture;
  readonly exact: PackedBitmap;
  readonly panes: readonly Pane[];
}

/** About a thousand ordinary screens, or a few dozen of 4K video, whatever MAX_FRAME_BUFFER allows. */
const MAX_BYTES = 512 * 1024 * 1024;

/** The capture session's frames, oldest first. */
export class FrameRing {
  readonly #settings: BufferSettings;
  #frames: LiveFrame[] = [];

  constructor(settings: BufferSettings) {
    this.#settings = settings;
  }

  get length(): number {
    return this.#frames.length;
  }

  clear(): void {
    this.#frames = [];
  }

  newest(count: number): LiveFrame[] {
    return this.#frames.slice(-count);
  }

  /** The recent frames that look alike, newest first. Only an exact comparison can say that one is the same. */
  lookalikes(phash: bigint): LiveFrame[] {
    return this.newest(this.#settings.PHASH_DEDUPE_LOOKBACK)
      .filter((frame) => hammingDistance(frame.phash, phash) < this.#settings.PHASH_DEDUPE_THRESHOLD)
      .reverse();
  }

  /** A frame with the id of an earlier one replaces it, so a screen that comes back is the newest. */
  add(frame: LiveFrame): void {
    const others = this.#frames.filter(({ id }) => id !== frame.id);
    this.#frames = [...others, frame].slice(-this.#settings.MAX_FRAME_BUFFER);
    const bytes = (): number =>
      this.#frames.reduce((sum, { picture, exact }) => sum + picture.bytes.length + exact.packed.length, 0);
    while (this.#frames.length > 1 && bytes() > MAX_BYTES) this.#frames.shift();
  }
}
