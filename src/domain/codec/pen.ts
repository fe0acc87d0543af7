import type { Rect } from '../pixels/rect.ts';
import { countOf, type Dictionary, DictionaryFullError, INSTRUCTIONS } from './dictionary.ts';
import {
  foldSign,
  MAX_GAP,
  OPAQUE,
  TAG_BITS,
  TAG_COLOUR,
  TAG_FILL,
  TAG_MOVE_X,
  TAG_MOVE_Y,
  TAG_WIDTH,
} from './format.ts';

/**
 * Appends one drawing's instructions to the dictionary. Every move is relative, so the same content gives the
 * same instructions wherever it is on the screen.
 */
export class Pen {
  readonly #dictionary: Dictionary;
  #x: number;
  #y: number;
  /** Where the last shape ended. Any move takes it back to the pen. */
  #cursor: number;
  #colour = OPAQUE;
  #width = 0;

  constructor(dictionary: Dictionary, { x, y }: Rect) {
    this.#dictionary = dictionary;
    this.#x = x;
    this.#y = y;
    this.#cursor = x;
  }

  fill({ x, y, width, height }: Rect, colour: number): void {
    if (x !== this.#x) this.#moveX(x);
    if (y !== this.#y) this.#moveY(y);
    if (colour !== this.#colour) this.#append(TAG_COLOUR, colour & ~OPAQUE);
    if (width !== this.#width) this.#append(TAG_WIDTH, width);
    this.#append(TAG_FILL, height);
    this.#colour = colour;
    this.#width = width;
  }

  stamp(shape: number, x: number, baseline: number, width: number): void {
    if (baseline !== this.#y) this.#moveY(baseline);
    if (x < this.#cursor || x > this.#cursor + MAX_GAP) this.#moveX(x);
    this.#append(x - this.#cursor, shape);
    this.#cursor = x + width;
  }

  #moveX(x: number): void {
    this.#append(TAG_MOVE_X, foldSign(x - this.#x));
    this.#x = x;
    this.#cursor = x;
  }

  #moveY(y: number): void {
    this.#append(TAG_MOVE_Y, foldSign(y - this.#y));
    this.#y = y;
    this.#cursor = this.#x;
  }

  #append(tag: number, value: number): void {
    const { instructions, counts } = this.#dictionary;
    const count = countOf(this.#dictionary, INSTRUCTIONS);
    if (count === instructions.length) throw new DictionaryFullError();
    instructions[count] = (value << TAG_BITS) | tag;
    counts[INSTRUCTIONS] = count + 1;
  }
}
