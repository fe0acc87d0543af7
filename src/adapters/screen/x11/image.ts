import { type Patch, pixelWords } from '../../../domain/pixels/bitmap.ts';
import type { Rect } from '../../../domain/pixels/rect.ts';
import type { Connection } from './connection.ts';

export const Z_PIXMAP = 2;
export const ALL_PLANES = 0xffffffff;

function toRgba(words: Int32Array): void {
  for (let index = 0; index < words.length; index++) {
    const bgr = words[index] ?? 0;
    words[index] = 0xff000000 | ((bgr & 0xff) << 16) | (bgr & 0xff00) | ((bgr >> 16) & 0xff);
  }
}

/** Converts the server's pixels in place. */
export function toPatch(rect: Rect, data: Uint8Array): Patch {
  const patch = { ...rect, data };
  toRgba(pixelWords(patch));
  return patch;
}

export async function getImage(x: Connection, drawable: number, rect: Rect): Promise<Patch> {
  const { data } = await x.request<{ data: Buffer }>((client, done) =>
    client.GetImage(Z_PIXMAP, drawable, rect.x, rect.y, rect.width, rect.height, ALL_PLANES, done),
  );
  // A small reply is a view into the socket's chunk, at any alignment.
  return toPatch(rect, data.byteOffset === 0 ? data : new Uint8Array(data));
}
