import type { Moments } from './moments.ts';
import type { Span, Strip } from './strip.ts';
import { Verdict } from './verdict.ts';

/** A font, as far as we can tell: the shapes that were seen in lines together. `baseline` is a strip's row. */
export interface Setting {
  readonly face: number;
  readonly baseline: number;
}

/**
 * Of 255. The same glyph in another colour differs by up to 25, as rasterisers adjust their gamma to the
 * colour; `l` and `I` in Liberation Sans, the closest twins we know, differ by 60 or more.
 */
const PIXEL_TOLERANCE = 42;
/** The share of a neighbouring glyph's ink that may spill into the column next to it. */
const SPILL = 0.55;
/** All differences together, as a share of the ink. */
const MAX_ERROR = 0.13;
/** What V8 spends on a template, its verdict and its array, besides the pixels. */
const OVERHEAD_BYTES = 480;

/** The pixels of one glyph as they were once seen, and what the model made of them. */
export class Template {
  readonly width: number;
  readonly height: number;
  readonly mass: number;
  readonly centreX: number;
  readonly centreY: number;
  readonly spread: number;
  readonly face: number;
  /** From the first row. */
  readonly baseline: number;
  /** A bar, a dot or a dash, which is a different character in another font or at another height. */
  readonly plain: boolean;
  readonly verdict = new Verdict();
  lastUsed = 0;
  /** Column after column with the darkest at 255, and one column of its surroundings at each side. */
  readonly #pixels: Uint8Array;

  constructor(strip: Strip, { from, to }: Span, moments: Moments, { face, baseline }: Setting) {
    const { ink, peaks } = strip;
    let peak = 1;
    let top = strip.height;
    let bottom = 0;
    for (let x = from; x < to; x++) {
      peak = Math.max(peak, peaks[x] ?? 0);
      for (let y = 0; y < strip.height; y++) {
        if (ink[x * strip.height + y] === 0) continue;
        top = Math.min(top, y);
        bottom = Math.max(bottom, y + 1);
      }
    }
    this.width = to - from;
    this.height = bottom - top;
    this.#pixels = new Uint8Array((this.width + 2) * this.height);
    for (let x = from - 1, at = 0; x <= to; x++)
      for (let y = top; y < bottom; y++)
        this.#pixels[at++] = Math.min(255, Math.round(((ink[x * strip.height + y] ?? 0) * 255) / peak));
    moments.measure(from, to);
    this.mass = (moments.mass * 255) / peak;
    this.centreX = moments.centreX;
    this.centreY = moments.centreY - top;
    this.spread = moments.spread;
    this.face = face;
    this.baseline = baseline - top;
    this.plain = this.width <= Math.max(2, this.height / 4) || this.height < 0.45 * (baseline - strip.top);
  }

  get bytes(): number {
    return this.#pixels.length + OVERHEAD_BYTES;
  }

  /**
   * How much the strip differs from this template with its corner at `left`, `top`, as a share of its ink;
   * infinite if any one pixel differs too much. `gain` brings the strip's ink to the template's strength.
   * Only rows `firstRow` up to `lastRow` of the strip count.
   */
  compare(strip: Strip, left: number, top: number, gain: number, firstRow: number, lastRow: number): number {
    const { ink, height: stride } = strip;
    const { width, height } = this;
    const pixels = this.#pixels;
    const from = Math.max(firstRow, Math.min(top, strip.top));
    const to = Math.min(lastRow, Math.max(top + height, strip.bottom));
    let error = 0;
    // The middle first, since it tells most glyphs apart and no neighbour excuses it.
    for (let turn = 0; turn < width; turn++) {
      const column = (turn + (width >> 1)) % width;
      const seenAt = (left + column) * stride;
      const ownAt = (column + 1) * height - top;
      const isRim = column === 0 || column === width - 1;
      for (let y = from; y < to; y++) {
        const own = y >= top && y < top + height ? (pixels[ownAt + y] ?? 0) : 0;
        const excess = (ink[seenAt + y] ?? 0) * gain - own;
        let difference = Math.abs(excess);
        if (isRim && difference > PIXEL_TOLERANCE / 2) {
          let neighbour = 0;
          if (excess > 0) {
            if (column === 0) neighbour = (ink[seenAt - stride + y] ?? 0) * gain;
            if (column === width - 1) neighbour = Math.max(neighbour, (ink[seenAt + stride + y] ?? 0) * gain);
          } else {
            if (column === 0) neighbour = pixels[ownAt - height + y] ?? 0;
            if (column === width - 1) neighbour = Math.max(neighbour, pixels[ownAt + height + y] ?? 0);
          }
          difference = Math.max(PIXEL_TOLERANCE / 2, difference - SPILL * neighbour);
        }
        if (difference > PIXEL_TOLERANCE) return Number.POSITIVE_INFINITY;
        error += difference;
      }
    }
    return error <= MAX_ERROR * this.mass ? error / this.mass : Number.POSITIVE_INFINITY;
  }
}
