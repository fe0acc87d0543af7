import { deflateSync } from 'node:zlib';
import type { ChainState } from '../../domain/codec/chain-state.ts';
import { type Bitmap, crop } from '../../domain/pixels/bitmap.ts';
import { enclose, intersect, type Rect, whole } from '../../domain/pixels/rect.ts';

export interface EncodeRequest {
  readonly state: ChainState;
  readonly bitmap: Bitmap;
  readonly changed: readonly Rect[];
  readonly video: readonly Rect[];
}

export interface EncodedFrame {
  readonly record: Uint8Array;
  readonly startsChain: boolean;
}

const CHAIN_LENGTH = 30;

export async function encodeFrame({ state, bitmap, changed }: EncodeRequest): Promise<EncodedFrame> {
  const startsChain = Atomics.add(state.counters, 0, 1) % CHAIN_LENGTH === 0;
  const inside = changed.flatMap((rect) => intersect(rect, whole(bitmap)) ?? []);
  const rect = startsChain
    ? whole(bitmap)
    : inside.reduce(enclose, inside[0] ?? whole({ width: 0, height: 0 }));
  const header = new Uint8Array(Uint16Array.of(0, rect.x, rect.y, rect.width, rect.height).buffer);
  const record = new Uint8Array(Buffer.concat([header, deflateSync(crop(bitmap, rect).data, { level: 1 })]));
  return { record, startsChain };
}
