/** Adds what one record teaches to the decoder's dictionary. */
import type { ByteReader } from './bytes.ts';
import { DamagedPictureError } from './damaged-picture.ts';
import {
  COLUMNS,
  countOf,
  type Dictionary,
  HEIGHT_BITS,
  INSTRUCTIONS,
  PIXELS,
  SHAPES,
} from './dictionary.ts';
import {
  MAX_COLUMN_HEIGHT,
  MAX_GAP,
  RUN_END_OF_SHAPE,
  RUN_NEW_COLUMN,
  type Streams,
  TAG_BITS,
  TAG_FILL,
  TAG_REPEAT,
} from './format.ts';
import { readInk } from './ink.ts';

export function extendDictionary(dictionary: Dictionary, input: Streams<ByteReader>): void {
  const firstShape = countOf(dictionary, SHAPES);
  const firstPixel = countOf(dictionary, PIXELS);
  readShapes(dictionary, input);
  readInk(dictionary, firstPixel, input);
  readInstructions(dictionary, input, firstShape);
}

export function countColumns(runs: ByteReader): number {
  let columns = 0;
  while (runs.remaining > 0) {
    const code = runs.number();
    columns += code > RUN_NEW_COLUMN ? code - RUN_NEW_COLUMN : code;
  }
  return columns;
}

function readShapes(dictionary: Dictionary, input: Streams<ByteReader>): void {
  const { shapeStarts, columns, tops, pixels, counts } = dictionary;
  let shape = countOf(dictionary, SHAPES);
  let column = countOf(dictionary, COLUMNS);
  let pixel = countOf(dictionary, PIXELS);
  let top = 0;
  while (input.runs.remaining > 0) {
    const code = input.runs.number();
    if (code === RUN_END_OF_SHAPE) {
      if (++shape >= shapeStarts.length) throw new DamagedPictureError('it has too many shapes');
      shapeStarts[shape] = column;
    } else if (code === RUN_NEW_COLUMN) {
      const height = input.heights.byte();
      if (height === 0 || height > MAX_COLUMN_HEIGHT || column >= columns.length) {
        throw new DamagedPictureError('a column is impossible');
      }
      top = (top + input.tops.byte()) & 0xff;
      tops[column] = top;
      columns[column++] = (pixel << HEIGHT_BITS) | height;
      pixel += height;
      if (pixel > pixels.length) throw new DamagedPictureError('its shapes have too many pixels');
    } else {
      const end = column + code - RUN_NEW_COLUMN;
      let source = input.sourceHigh.number() * 256 + input.sourceLow.byte();
      const shift = input.shifts.byte();
      if (source >= column || end > columns.length) throw new DamagedPictureError('a column has no source');
      for (; column < end; column++, source++) {
        columns[column] = columns[source] ?? 0;
        tops[column] = (tops[source] ?? 0) + shift;
      }
    }
  }
  counts[SHAPES] = shape;
  counts[COLUMNS] = column;
  counts[PIXELS] = pixel;
}

function readInstructions(dictionary: Dictionary, input: Streams<ByteReader>, firstShape: number): void {
  const { instructions, counts } = dictionary;
  const shapeCount = countOf(dictionary, SHAPES);
  let count = countOf(dictionary, INSTRUCTIONS);
  let unusedShape = firstShape;
  while (input.tags.remaining > 0) {
    const tag = input.tags.byte();
    if (tag <= MAX_GAP) {
      const code = (input.shapeHigh.byte() << 8) | input.shapeLow.byte();
      const shape = code === 0 ? unusedShape++ : code - 1;
      if (shape >= shapeCount) throw new DamagedPictureError('a drawing names an unknown shape');
      instructions[count++] = (shape << TAG_BITS) | tag;
    } else if (tag <= TAG_FILL) {
      const value = input.numbers.number();
      if (value > 0xffffff) throw new DamagedPictureError('an instruction is impossible');
      instructions[count++] = (value << TAG_BITS) | tag;
    } else if (tag === TAG_REPEAT) {
      const end = count + input.numbers.number();
      let source = input.sourceHigh.number() * 256 + input.sourceLow.byte();
      if (source >= count || end > instructions.length)
        throw new DamagedPictureError('a repeat has no source');
      while (count < end) instructions[count++] = instructions[source++] ?? 0;
    } else {
      throw new DamagedPictureError('an instruction is damaged or needs a newer Afterimage');
    }
  }
  if (count > instructions.length) throw new DamagedPictureError('it has too many instructions');
  counts[INSTRUCTIONS] = count;
}
