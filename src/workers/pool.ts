import { runFrom } from '../actors/expose.ts';
import type { encodeFrame } from '../adapters/codec/encode.ts';
import { outline } from '../adapters/pictures/outline.ts';
import { pack, unpack } from '../adapters/pictures/pack.ts';
import type { RenderOptions } from '../adapters/pictures/render.ts';
import { DamagedPictureError } from '../domain/codec/damaged-picture.ts';
import { Fault, type Outcome } from '../domain/fault.ts';
import type { PackedBitmap } from '../domain/live/frame-ring.ts';
import type { Bitmap } from '../domain/pixels/bitmap.ts';
import { changesButCaret } from '../domain/pixels/caret.ts';
import type { Rect } from '../domain/pixels/rect.ts';

// Loaded at first need: a thread that only records may never use them.
const rendering = () => import('../adapters/pictures/render.ts');

const table = {
  encodeFrame: async (request: Parameters<typeof encodeFrame>[0]) =>
    (await import('../adapters/codec/encode.ts')).encodeFrame(request),

  async rebuildFrame({ records, options }: { records: readonly Uint8Array[]; options: RenderOptions }) {
    const [{ decodeFrame }, { render }] = await Promise.all([
      import('../adapters/codec/decode.ts'),
      rendering(),
    ]);
    const started = performance.now();
    const bitmap = await decodeFrame(records).catch((error: unknown) => {
      throw error instanceof DamagedPictureError ? new Fault('gone', error.message) : error;
    });
    const rebuildMs = performance.now() - started;
    return { picture: await render(bitmap, options), rebuildMs, isKeyFrame: records.length === 1 };
  },

  async render({
    bitmap,
    options,
    marks,
  }: {
    bitmap: Bitmap;
    options: RenderOptions;
    marks?: readonly Rect[];
  }) {
    return (await rendering()).render(marks ? await outline(bitmap, marks) : bitmap, options);
  },

  async hash(bitmap: Bitmap) {
    return (await rendering()).perceptualHash(bitmap);
  },

  changes: ({ before, after }: { before: PackedBitmap; after: Bitmap }) =>
    changesButCaret(unpack(before), after),
  pack,
  unpack,
};

export type PoolWorker = typeof table;

export default function run({ type, input }: { type: string; input: unknown }): Promise<Outcome<unknown>> {
  return runFrom(table, type, input);
}
