/** The numbers and names of picture format 1, which docs/picture-format.md specifies. None may change. */
import { area, type Rect, type Size } from '../pixels/rect.ts';

export const FORMAT_VERSION = 1;

/** The most that JPEG, which holds video areas, allows. */
export const MAX_SIDE = 65_500;
/** Two 8K screens. It bounds what a damaged record can make the decoder allocate. */
const MAX_AREA = 2 ** 26;
/** Several times what the busiest screens need. It bounds the work that a damaged record can cause. */
export const MAX_OPERATIONS = 4096;
/** Tall enough for a line of text on a 4K screen, and short enough for a signed byte of offset. */
export const MAX_COLUMN_HEIGHT = 64;

/** A record's byte streams. Like values lie together, which helps the compressor. */
export type Streams<Stream> = Readonly<ReturnType<typeof createStreams<Stream>>>;

/** Makes the streams in their stored order. */
export function createStreams<Stream>(next: () => Stream) {
  return {
    operations: next(),
    numbers: next(),
    tags: next(),
    shapeHigh: next(),
    shapeLow: next(),
    runs: next(),
    shifts: next(),
    tops: next(),
    heights: next(),
    sourceHigh: next(),
    sourceLow: next(),
    ink: next(),
    colours: next(),
  };
}

/** An instruction of a drawing is `value << TAG_BITS | tag`. */
export const TAG_BITS = 5;
export const TAG_MASK = (1 << TAG_BITS) - 1;
/** Tags up to this one leave that many columns blank, and stamp the shape that the value names. */
export const MAX_GAP = 15;
export const TAG_MOVE_X = 16;
export const TAG_MOVE_Y = 17;
export const TAG_COLOUR = 18;
export const TAG_WIDTH = 19;
export const TAG_FILL = 20;
/** Only in the stream: instructions repeated from earlier in the chain. */
export const TAG_REPEAT = 31;

/** Codes in the `runs` stream. A larger one repeats `code - RUN_NEW_COLUMN` earlier columns. */
export const RUN_END_OF_SHAPE = 0;
export const RUN_NEW_COLUMN = 1;

/** The alpha byte of a pixel read as one word. */
export const OPAQUE = 0xff << 24;

/** Pixels of the chain's frame number `frame`, from `rect` moved by `dx`, `dy`. */
export interface Copy {
  readonly kind: 'copy';
  readonly rect: Rect;
  readonly frame: number;
  readonly dx: number;
  readonly dy: number;
}

/** A background colour, then the next `length` instructions of the chain. */
export interface Drawing {
  readonly kind: 'drawing';
  readonly rect: Rect;
  readonly background: number;
  readonly length: number;
}

/** Pixels compressed by themselves in an attachment: exactly for a photo, roughly for video. */
export interface Image {
  readonly kind: 'photo' | 'video';
  readonly rect: Rect;
}

export type Operation = Copy | Drawing | Image;

export function isImage(operation: Operation): operation is Image {
  return operation.kind === 'photo' || operation.kind === 'video';
}

export function isStorableSize(size: Size): boolean {
  const sides = [size.width, size.height];
  return (
    sides.every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE) && area(size) <= MAX_AREA
  );
}

/** Maps 0, -1, 1, -2 to 0, 1, 2, 3, so that small numbers of either sign take one byte. */
export function foldSign(value: number): number {
  return (value << 1) ^ (value >> 31);
}

export function unfoldSign(value: number): number {
  return (value >>> 1) ^ -(value & 1);
}
