import { area, type Size } from '../pixels/rect.ts';
import { createDictionary, type Dictionary, dictionaryLimits } from './dictionary.ts';
import { isStorableSize } from './format.ts';

/** What the encoder remembers of one monitor. Its mutable parts are shared, so posting it copies nothing. */
export interface ChainState extends Size {
  /** The frame that the decoder has. Where that is lossy, alpha is 0, so those pixels equal none on screen. */
  readonly previous: Int32Array;
  readonly dictionary: Dictionary;
  /** Hash tables into the dictionary. */
  readonly shapeIndex: Int32Array;
  readonly columnIndex: Int32Array;
  readonly instructionIndex: Int32Array;
  readonly colourIndex: Int32Array;
  /** The photos that the chain has stored, and where each one was: see album.ts. */
  readonly albumPixels: Int32Array;
  readonly albumEntries: Int32Array;
  /** The chain's operations so far: see trial-fetch.ts. */
  readonly operationLog: Int32Array;
  /** Indexed by the constants below. */
  readonly progress: Int32Array;
}

/** The number of the next frame in the chain. 0 asks for a key frame. */
export const NEXT_FRAME = 0;
export const ALBUM_SIZE = 1;
/** Estimates from fetch-cost.ts, in microseconds. */
export const KEY_COST = 2;
export const CHAIN_COST = 3;
/** For trial-fetch.ts. */
export const LOG_SIZE = 4;
export const LOG_SIZE_AT_TRIAL = 5;
export const TRIAL_STEPS = 6;

/** Each table has about twice the slots that a long chain of text fills. */
const SHAPE_SLOTS = 2 ** 15;
const COLUMN_SLOTS = 2 ** 17;
const INSTRUCTION_SLOTS = 2 ** 17;
/** This table has one slot for each hash, and a colour that loses its slot is stored again. */
const COLOUR_SLOTS = 2 ** 17;
/** Room for 128 photos, more than a page of thumbnails has. */
const ALBUM_ENTRY_WORDS = 128 * 6;
/** Room for 4,096 operations, eight for each frame of the longest chain. */
const OPERATION_LOG_WORDS = 4096 * 8;

/** The first frame encoded with a new state is a key frame. Memory is touched only as it is used. */
export function createChainState({ width, height }: Size): ChainState {
  const size = { width, height };
  if (!isStorableSize(size)) throw new RangeError(`A screen of ${width}x${height} pixels cannot be stored.`);
  const share = (bytes: number): SharedArrayBuffer => new SharedArrayBuffer(bytes);
  const words = (count: number): Int32Array => new Int32Array(share(count * 4));
  return {
    ...size,
    previous: words(area(size)),
    dictionary: createDictionary(dictionaryLimits(size), share),
    shapeIndex: words(SHAPE_SLOTS),
    columnIndex: words(COLUMN_SLOTS),
    instructionIndex: words(INSTRUCTION_SLOTS),
    colourIndex: words(COLOUR_SLOTS),
    albumPixels: words(area(size)),
    albumEntries: words(ALBUM_ENTRY_WORDS),
    operationLog: words(OPERATION_LOG_WORDS),
    progress: words(TRIAL_STEPS + 1),
  };
}

/** Forgets everything, so that the next chain owes nothing to this one. */
export function clearChainState(state: ChainState): void {
  const { dictionary, shapeIndex, columnIndex, instructionIndex, colourIndex, progress } = state;
  for (const table of [dictionary.counts, shapeIndex, columnIndex, instructionIndex, colourIndex, progress])
    table.fill(0);
}
