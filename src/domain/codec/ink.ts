/**
 * The `ink` and `colours` streams. Smoothed text uses the same few hundred colours throughout a chain, so a
 * pixel is stored as its colour's number in the chain's palette, counted from 1. Code 0 brings a new colour.
 * All codes of a record have the same width, which makes them several times quicker to read than numbers.
 */
import type { ByteReader, ByteWriter } from './bytes.ts';
import type { ChainState } from './chain-state.ts';
import { DamagedPictureError } from './damaged-picture.ts';
import { COLOURS, countOf, type Dictionary, PIXELS } from './dictionary.ts';
import { OPAQUE, type Streams } from './format.ts';
import { mix, slotOf } from './hash.ts';

/** Codes take three bytes in a record that starts with a palette this large, and two otherwise. */
const LARGE_PALETTE = 2 ** 15;
const MAX_SHORT_CODE = 0xffff;

/** Stores the dictionary's pixels from `from` on. */
export function writeInk(
  { dictionary, colourIndex }: ChainState,
  from: number,
  out: Streams<ByteWriter>,
): void {
  const { pixels, palette, counts } = dictionary;
  const to = countOf(dictionary, PIXELS);
  let colours = countOf(dictionary, COLOURS);
  const isWide = colours >= LARGE_PALETTE;
  let last = 0;
  for (let at = from; at < to; at++) {
    const pixel = pixels[at] ?? 0;
    const slot = slotOf(colourIndex, mix(mix(0, pixel), 0));
    let code = colourIndex[slot] ?? 0;
    if (code === 0 || palette[code - 1] !== pixel || (code > MAX_SHORT_CODE && !isWide)) {
      code = 0;
      palette[colours++] = pixel;
      colourIndex[slot] = colours;
      const green = (pixel >> 8) - (last >> 8);
      out.colours.byte(green);
      out.colours.byte(pixel - last - green);
      out.colours.byte((pixel >> 16) - (last >> 16) - green);
      last = pixel;
    }
    out.ink.byte(code);
    out.ink.byte(code >> 8);
    if (isWide) out.ink.byte(code >> 16);
  }
  counts[COLOURS] = colours;
}

/** Fills in the dictionary's pixels from `from` on. */
export function readInk(dictionary: Dictionary, from: number, input: Streams<ByteReader>): void {
  const { pixels, palette, counts } = dictionary;
  const to = countOf(dictionary, PIXELS);
  let colours = countOf(dictionary, COLOURS);
  const width = colours >= LARGE_PALETTE ? 3 : 2;
  const codes = input.ink.bytes((to - from) * width);
  const firstNew = colours;
  for (let last = 0; input.colours.remaining > 0; colours++) {
    if (colours === palette.length) throw new DamagedPictureError('it has too many colours');
    last = readColour(input.colours, last);
    palette[colours] = last;
  }
  if (lookUp(codes, width, palette.subarray(0, colours), firstNew, pixels.subarray(from, to)) !== colours) {
    throw new DamagedPictureError('a pixel names an unknown colour');
  }
  counts[COLOURS] = colours;
}

/** The hottest loop of a fetch, so it calls nothing. Gives the count of colours used, or -1 for a bad code. */
function lookUp(
  codes: Uint8Array,
  width: number,
  palette: Int32Array,
  firstNew: number,
  pixels: Int32Array,
): number {
  let known = firstNew;
  for (let at = 0, next = 0; at < pixels.length; at++, next += width) {
    let code = (codes[next] ?? 0) | ((codes[next + 1] ?? 0) << 8);
    if (width === 3) code |= (codes[next + 2] ?? 0) << 16;
    if (code === 0) code = ++known;
    if (code > known) return -1;
    pixels[at] = palette[code - 1] ?? 0;
  }
  return known;
}

function readColour(input: ByteReader, last: number): number {
  const step = input.byte();
  const red = (last + step + input.byte()) & 0xff;
  const blue = ((last >> 16) + step + input.byte()) & 0xff;
  return OPAQUE | (blue << 16) | ((last + (step << 8)) & 0xff00) | red;
}
