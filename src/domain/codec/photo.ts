/**
 * Turns a photo into small differences that Deflate can pack, and back. Each channel is predicted as
 * left + above - above left, and what green misses by is taken off what red and blue miss by.
 */
import { area, type Rect, type Size } from '../pixels/rect.ts';
import { OPAQUE } from './format.ts';
import { indexOf, type Surface } from './surface.ts';

/** Red and blue of a pixel. With green out of the way, one addition serves both. */
const RED_AND_BLUE = 0x00ff00ff;
/** A spare bit above red and above blue, for a subtraction to borrow from. */
const BORROW = 0x01000100;

/** Three planes: green, red, blue. */
export function photoResiduals(screen: Surface, rect: Rect): Uint8Array {
  const { words, stride } = screen;
  const plane = area(rect);
  const residuals = new Uint8Array(plane * 3);
  let out = 0;
  for (let y = 0; y < rect.height; y++) {
    const start = indexOf(screen, rect.x, rect.y + y);
    let lastGreen = 0;
    let lastOthers = 0;
    for (let at = start; at < start + rect.width; at++, out++) {
      const pixel = words[at] ?? 0;
      const above = y > 0 ? (words[at - stride] ?? 0) : 0;
      const green = (pixel >> 8) - (above >> 8);
      const others = (((pixel & RED_AND_BLUE) | BORROW) - (above & RED_AND_BLUE)) & RED_AND_BLUE;
      const greenMiss = green - lastGreen;
      residuals[out] = greenMiss;
      residuals[plane + out] = others - lastOthers - greenMiss;
      residuals[2 * plane + out] = (others >> 16) - (lastOthers >> 16) - greenMiss;
      lastGreen = green;
      lastOthers = others;
    }
  }
  return residuals;
}

export function restorePhoto(residuals: Uint8Array, size: Size, words: Int32Array): void {
  const { width, height } = size;
  const plane = area(size);
  for (let y = 0, at = 0; y < height; y++) {
    let green = 0;
    let others = 0;
    for (const end = at + width; at < end; at++) {
      const greenMiss = residuals[at] ?? 0;
      const othersMiss = (residuals[plane + at] ?? 0) | ((residuals[2 * plane + at] ?? 0) << 16);
      green = (green + greenMiss) & 0xff;
      others = (others + othersMiss + greenMiss + (greenMiss << 16)) & RED_AND_BLUE;
      const above = y > 0 ? (words[at - width] ?? 0) : 0;
      words[at] =
        OPAQUE | ((above + (green << 8)) & 0xff00) | (((above & RED_AND_BLUE) + others) & RED_AND_BLUE);
    }
  }
}
