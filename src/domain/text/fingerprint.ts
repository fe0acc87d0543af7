import { intersect, type Rect } from '../pixels/rect.ts';
import type { View } from './view.ts';

// Two independent 32-bit lanes give 53 bits, the most that a number holds. Among a hundred thousand cached
// entries, about one look-up in 10^11 finds a stranger.
const LANE_A = 0x9e3779b1 | 0;
const LANE_B = 0x85ebca77 | 0;

function join(a: number, b: number): number {
  return (Math.imul(a ^ (a >>> 15), LANE_B) >>> 11) * 2 ** 32 + (Math.imul(b ^ (b >>> 13), LANE_A) >>> 0);
}

/** Stands for everything that reading `box` depends on: its pixels, its margin, and what hides them. */
export function fingerprintPixels(view: View, box: Rect, margin: Rect): number {
  const { pixels, stride } = view;
  const seen = intersect(margin, view.area) ?? box;
  let a = seen.width + (seen.height << 16);
  let b = box.x - seen.x + ((box.y - seen.y) << 4) + (box.height << 8) + (box.width << 17);
  for (const hole of view.holes) {
    const hidden = intersect(hole, seen);
    if (!hidden) continue;
    a = Math.imul(a, LANE_A) + hidden.x - seen.x + (hidden.width << 16);
    b = Math.imul(b, LANE_B) + hidden.y - seen.y + (hidden.height << 16);
  }
  a |= 0;
  b |= 0;
  for (let y = seen.y; y < seen.y + seen.height; y++) {
    const start = y * stride + seen.x;
    for (let at = start, end = start + seen.width; at < end; at++) {
      const pixel = pixels[at] ?? 0;
      a = Math.imul(((a << 5) | (a >>> 27)) ^ pixel, LANE_A);
      b = Math.imul((((b << 13) | (b >>> 19)) + pixel) | 0, LANE_B);
    }
  }
  return join(a, b);
}

/** Stands for rows `top` to `bottom` of columns `from` to `to` of some ink, and for `salt`. */
export function fingerprintInk(
  { ink, height }: { readonly ink: Uint8Array; readonly height: number },
  from: number,
  to: number,
  top: number,
  bottom: number,
  salt: number,
): number {
  let a = (to - from + ((bottom - top) << 16)) | 0;
  let b = salt | 0;
  for (let x = from; x < to; x++) {
    for (let at = x * height + top, end = x * height + bottom; at < end; at++) {
      const value = ink[at] ?? 0;
      a = Math.imul(((a << 5) | (a >>> 27)) ^ value, LANE_A);
      b = Math.imul((((b << 13) | (b >>> 19)) + value + 1) | 0, LANE_B);
    }
  }
  return join(a, b);
}
