import { useLayoutEffect, useState } from 'preact/hooks';
import { getBlob, withQuery } from '../api.ts';

/** Twice the widest place in the strip, for dense screens. */
const THUMBNAIL_EDGE = 320;

/**
 * Pictures of one size. It fetches one at a time, since the recorder needs the same threads, and passes over those
 * that are no longer wanted when their turn comes. It keeps the most recently used, up to some bytes.
 */
class Shelf {
  readonly #blobs = new Map<number, Blob>();
  readonly #mostBytes: number;
  readonly #maxEdge: number | undefined;
  #bytes = 0;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(mostBytes: number, maxEdge?: number) {
    this.#mostBytes = mostBytes;
    this.#maxEdge = maxEdge;
  }

  async get(id: number, signal?: AbortSignal): Promise<Blob> {
    const kept = this.#take(id);
    if (kept) return this.#keep(id, kept);
    const fetched = this.#turn.then(async () => {
      signal?.throwIfAborted();
      const path = withQuery(`/page/frames/${id}/picture`, { max_edge: this.#maxEdge });
      return this.#keep(id, this.#take(id) ?? (await getBlob(path)));
    });
    this.#turn = fetched.catch(() => {});
    return fetched;
  }

  /** After the fetch that is under way too, which may bring a picture from before. */
  clear(): void {
    const empty = (): void => {
      this.#blobs.clear();
      this.#bytes = 0;
    };
    empty();
    this.#turn = this.#turn.then(empty);
  }

  #take(id: number): Blob | undefined {
    const blob = this.#blobs.get(id);
    this.#blobs.delete(id);
    this.#bytes -= blob?.size ?? 0;
    return blob;
  }

  #keep(id: number, blob: Blob): Blob {
    this.#blobs.set(id, blob);
    this.#bytes += blob.size;
    for (const oldest of this.#blobs.keys()) {
      if (this.#bytes <= this.#mostBytes) break;
      this.#take(oldest);
    }
    return blob;
  }
}

/** Some fifty screens of text. */
export const fullPictures = new Shelf(24_000_000);
/** Some five hundred. */
export const thumbnails = new Shelf(4_000_000, THUMBNAIL_EDGE);

/** For when frames have been erased or sealed. */
export function dropPictures(): void {
  fullPictures.clear();
  thumbnails.clear();
}

/** The address lives as long as the picture is shown, so there are never more of them than pictures on the page. */
export function useObjectUrl(blob: Blob | undefined): string | undefined {
  const [url, setUrl] = useState<string>();
  useLayoutEffect(() => {
    const made = blob && URL.createObjectURL(blob);
    setUrl(made);
    return () => void (made && URL.revokeObjectURL(made));
  }, [blob]);
  return url;
}
