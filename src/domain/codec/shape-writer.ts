import type { ByteWriter } from './bytes.ts';
import type { ChainState } from './chain-state.ts';
import {
  COLUMNS,
  countOf,
  type Dictionary,
  DictionaryFullError,
  HEIGHT_BITS,
  HEIGHT_MASK,
  PIXELS,
  SHAPES,
} from './dictionary.ts';
import { RUN_END_OF_SHAPE, RUN_NEW_COLUMN, type Streams } from './format.ts';
import { hashRange, mix, slotOf } from './hash.ts';
import type { InkLine } from './ink-line.ts';
import { indexOf, type Surface } from './surface.ts';

/** Columns are looked up singly, by about a third of a letter, and by a letter and its neighbour's edge. */
const CONTEXTS = [9, 3, 1];
/** Naming a run of columns takes about three bytes, which is what this many pixels take. */
const MIN_RUN_PIXELS = 4;
/** Several slots for each hash keep common letters from evicting one another. */
const SHAPE_WAYS = 4;

/**
 * Gives each shape its number in the chain's dictionary. A new shape is stored as runs of known columns where
 * it can be, so letters that touch cost only the columns in which they overlap.
 */
export class ShapeWriter {
  readonly #state: ChainState;
  readonly #dictionary: Dictionary;
  readonly #screen: Surface;
  readonly #out: Streams<ByteWriter>;
  #lastTop = 0;

  constructor(state: ChainState, screen: Surface, out: Streams<ByteWriter>) {
    this.#state = state;
    this.#dictionary = state.dictionary;
    this.#screen = screen;
    this.#out = out;
  }

  /** The number of the shape in columns `from` up to `to` of the line, or -1 if the chain has not seen it. */
  find(line: InkLine, from: number, to: number): number {
    const { shapeStarts } = this.#dictionary;
    const index = this.#state.shapeIndex;
    const hash = hashShape(line, from, to);
    for (let way = 0; way < SHAPE_WAYS; way++) {
      const shape = (index[slotOf(index, hash + way)] ?? 0) - 1;
      if (shape < 0) break;
      const first = shapeStarts[shape] ?? 0;
      if ((shapeStarts[shape + 1] ?? 0) - first !== to - from) continue;
      if (this.#shift(line, from, first) === 0 && this.#sharedColumns(line, from, to, first) === to - from) {
        return shape;
      }
    }
    return -1;
  }

  add(line: InkLine, from: number, to: number): number {
    const dictionary = this.#dictionary;
    const shape = countOf(dictionary, SHAPES);
    const first = countOf(dictionary, COLUMNS);
    if (shape + 1 >= dictionary.shapeStarts.length || first + to - from > dictionary.columns.length) {
      throw new DictionaryFullError();
    }
    const columnIndex = this.#state.columnIndex;
    for (let at = from; at < to; ) {
      const repeated = this.#repeatColumns(line, at, to);
      if (repeated === 0) this.#addColumn(line, at);
      const next = at + Math.max(repeated, 1);
      // Only the contexts that do not lie inside one repeated run are new.
      for (const context of CONTEXTS) {
        const last = repeated === 0 ? next - context : Math.min(at - 1, next - context);
        for (let start = Math.max(from, at - context + 1); start <= last; start++) {
          columnIndex[slotOf(columnIndex, hashRange(line.hashes, start, context))] = first + start - from;
        }
      }
      at = next;
    }
    this.#out.runs.number(RUN_END_OF_SHAPE);
    dictionary.shapeStarts[shape + 1] = first + to - from;
    dictionary.counts[SHAPES] = shape + 1;

    const index = this.#state.shapeIndex;
    const hash = hashShape(line, from, to);
    let way = 0;
    while (way < SHAPE_WAYS - 1 && index[slotOf(index, hash + way)] !== 0) way++;
    index[slotOf(index, hash + way)] = shape + 1;
    return shape;
  }

  /** Stores the longest known run that starts at column `at`, and gives its length, which may be 0. */
  #repeatColumns(line: InkLine, at: number, to: number): number {
    const { columns, tops, counts } = this.#dictionary;
    const index = this.#state.columnIndex;
    const count = countOf(this.#dictionary, COLUMNS);
    let source = count - 1;
    let length = count > 0 ? this.#sharedColumns(line, at, to, source) : 0;
    for (const context of CONTEXTS) {
      if (at + context > to) continue;
      const candidate = index[slotOf(index, hashRange(line.hashes, at, context))] ?? 0;
      const shared = candidate < count ? this.#sharedColumns(line, at, to, candidate) : 0;
      if (shared > length) {
        source = candidate;
        length = shared;
      }
    }
    let pixels = 0;
    for (let column = at; column < at + length; column++) pixels += line.heights[column] ?? 0;
    if (pixels < MIN_RUN_PIXELS) return 0;

    const shift = this.#shift(line, at, source);
    for (let step = 0; step < length; step++) {
      columns[count + step] = columns[source + step] ?? 0;
      tops[count + step] = (tops[source + step] ?? 0) + shift;
    }
    counts[COLUMNS] = count + length;
    this.#out.runs.number(RUN_NEW_COLUMN + length);
    this.#out.sourceHigh.number(source >> 8);
    this.#out.sourceLow.byte(source);
    this.#out.shifts.byte(shift);
    return length;
  }

  #addColumn(line: InkLine, at: number): void {
    const { columns, tops, pixels, counts } = this.#dictionary;
    const { words, stride } = this.#screen;
    const column = countOf(this.#dictionary, COLUMNS);
    const firstPixel = countOf(this.#dictionary, PIXELS);
    const height = line.heights[at] ?? 0;
    if (firstPixel + height > pixels.length) throw new DictionaryFullError();
    const start = indexOf(this.#screen, line.x + at, line.tops[at] ?? 0);
    for (let row = 0; row < height; row++) pixels[firstPixel + row] = words[start + row * stride] ?? 0;
    const top = (line.tops[at] ?? 0) - line.baseline;
    columns[column] = (firstPixel << HEIGHT_BITS) | height;
    tops[column] = top;
    counts[COLUMNS] = column + 1;
    counts[PIXELS] = firstPixel + height;
    this.#out.runs.number(RUN_NEW_COLUMN);
    this.#out.tops.byte(top - this.#lastTop);
    this.#out.heights.byte(height);
    this.#lastTop = top;
  }

  /** How much lower column `at` of the line lies than column `source` of the dictionary. */
  #shift(line: InkLine, at: number, source: number): number {
    return (line.tops[at] ?? 0) - line.baseline - (this.#dictionary.tops[source] ?? 0);
  }

  /**
   * How many columns from `at` on are, pixel for pixel, those from `source` on. A run that reaches the end of
   * the dictionary goes on into its own copy, which is how a rule or a bar is stored.
   */
  #sharedColumns(line: InkLine, at: number, to: number, source: number): number {
    const { columns, tops, pixels } = this.#dictionary;
    const { words, stride } = this.#screen;
    const count = countOf(this.#dictionary, COLUMNS);
    const shift = this.#shift(line, at, source);
    const pen = line.baseline + shift;
    let known = source;
    for (let column = at; column < to; column++, known++) {
      if (known === count) {
        if (shift !== 0) return column - at;
        known = source;
      }
      const span = columns[known] ?? 0;
      const height = span & HEIGHT_MASK;
      const top = line.tops[column] ?? 0;
      if (height !== line.heights[column] || top !== pen + (tops[known] ?? 0)) return column - at;
      const firstPixel = span >> HEIGHT_BITS;
      const start = indexOf(this.#screen, line.x + column, top);
      for (let row = 0; row < height; row++) {
        if (pixels[firstPixel + row] !== words[start + row * stride]) return column - at;
      }
    }
    return to - at;
  }
}

function hashShape({ hashes, tops, baseline }: InkLine, from: number, to: number): number {
  return mix(hashRange(hashes, from, to - from), (tops[from] ?? 0) - baseline);
}
