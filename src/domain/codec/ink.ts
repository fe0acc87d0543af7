/**
 * The `ink` and `colours` streams. Smoothed text uses the same few hundred colours throughout a chain, so a
 * pixel is stored as a number in the chain's palette. Code 0 brings a new colour.
 */
import type { ByteReader, ByteWriter } from './bytes.ts';
import type { ChainState } from './chain-state.ts';
import { DamagedPictureError } from './damaged-picture.ts';
import { COLOURS, countOf, type Dictionary, PIXELS } from './dictionary.ts';
import { OPAQUE, type Streams } from './format.ts';
import { mix, slotOf } from './hash.ts';

/** Stores the dictionary's pixels from `from` on. */
export function writeInk(
  { dictionary, colourIndex }: ChainState,
  from: number,
  out: Streams<ByteWriter>,
): void {
  const { pixels, palette, counts } = dictionary;
  const to = countOf(dictionary, PIXELS);
  let colours = countOf(dictionary, COLOURS);
  let last = 0;
  for (let at = from; at < to; at++) {
    const pixel = pixels[at] ?? 0;
    const slot = slotOf(colourIndex, mix(mix(0, pixel), 0));
    const code = colourIndex[slot] ?? 0;
    if (code > 0 && palette[code - 1] === pixel) {
      out.ink.number(code);
      continue;
    }
    palette[colours++] = pixel;
    colourIndex[slot] = colours;
    const green = (pixel >> 8) - (last >> 8);
    out.ink.number(0);
    out.colours.byte(green);
    out.colours.byte(pixel - last - green);
    out.colours.byte((pixel >> 16) - (last >> 16) - green);
    last = pixel;
  }
  counts[COLOURS] = colours;
}

/** Fills in the dictionary's pixels from `from` on. */
export function readInk(dictionary: Dictionary, from: number, input: Streams<ByteReader>): void {
  const { pixels, palette, counts } = dictionary;
  const { ink, colours: newColours } = input;
  const to = countOf(dictionary, PIXELS);
  let colours = countOf(dictionary, COLOURS);
  let last = 0;
  for (let at = from; at < to; at++) {
    const code = ink.number();
    if (code > colours) throw new DamagedPictureError('a pixel names an unknown colour');
    if (code === 0) {
      const step = newColours.byte();
      const red = (last + step + newColours.byte()) & 0xff;
      const blue = ((last >> 16) + step + newColours.byte()) & 0xff;
      last = OPAQUE | (blue << 16) | ((last + (step << 8)) & 0xff00) | red;
      palette[colours++] = last;
    }
    pixels[at] = code === 0 ? last : (palette[code - 1] ?? 0);
  }
  counts[COLOURS] = colours;
}
