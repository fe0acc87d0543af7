import type { Size } from '../pixels/rect.ts';

/** What the encoder remembers of one monitor. Its mutable parts are shared, so posting it copies nothing. */
export interface ChainState extends Size {
  readonly counters: Int32Array;
}

/** The first frame encoded with a new state is a key frame. */
export function createChainState({ width, height }: Size): ChainState {
  return { width, height, counters: new Int32Array(new SharedArrayBuffer(4)) };
}
