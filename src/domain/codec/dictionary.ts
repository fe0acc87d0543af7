import { area, type Size } from '../pixels/rect.ts';

/**
 * What a chain has learned so far. The encoder and the decoder build the same one, and only ever append.
 *
 *     instructions ──name──▶ shapes ──are runs of──▶ columns ──are runs of──▶ pixels
 */
export interface Dictionary {
  readonly instructions: Int32Array;
  /** Shape `n` has the columns from `shapeStarts[n]` up to `shapeStarts[n + 1]`. */
  readonly shapeStarts: Int32Array;
  /** For each column, `firstPixel << HEIGHT_BITS | height`. */
  readonly columns: Int32Array;
  /** For each column, how far below the pen it starts. */
  readonly tops: Int8Array;
  readonly pixels: Int32Array;
  /** The colours of the pixels, in the order in which they first came. */
  readonly palette: Int32Array;
  /** How much of each array is in use, indexed by the constants below. */
  readonly counts: Int32Array;
}

export const INSTRUCTIONS = 0;
export const SHAPES = 1;
export const COLUMNS = 2;
export const PIXELS = 3;
export const COLOURS = 4;

export const HEIGHT_BITS = 7;
export const HEIGHT_MASK = (1 << HEIGHT_BITS) - 1;

/** Part of the format: a shape's number, plus one, takes two bytes. */
const MAX_SHAPES = 0xffff;

export interface Capacity {
  readonly instructions: number;
  readonly shapes: number;
  readonly columns: number;
  readonly pixels: number;
  readonly colours: number;
}

/** Part of the format: the most that a chain may learn. A screen full of Chinese needs about half of it. */
export function dictionaryLimits(size: Size): Capacity {
  const unit = Math.min(Math.max(Math.floor(area(size) / 4), 2 ** 16), 2 ** 22);
  return { instructions: unit, shapes: MAX_SHAPES, columns: unit, pixels: 2 * unit, colours: 2 * unit };
}

export function createDictionary(
  capacity: Capacity,
  allocate: (bytes: number) => ArrayBufferLike,
): Dictionary {
  const words = (count: number): Int32Array => new Int32Array(allocate(count * 4));
  return {
    instructions: words(capacity.instructions),
    shapeStarts: words(capacity.shapes + 1),
    columns: words(capacity.columns),
    tops: new Int8Array(allocate(capacity.columns)),
    pixels: words(capacity.pixels),
    palette: words(capacity.colours),
    counts: words(5),
  };
}

export function countOf({ counts }: Dictionary, part: number): number {
  return counts[part] ?? 0;
}

/** Tells the planner to start a new chain, or to do without drawings. It never leaves the codec. */
export class DictionaryFullError extends Error {}
