import type { Shape } from './shape.ts';
import type { Strip } from './strip.ts';
import type { Verdict } from './verdict.ts';

/** A font, as far as we can tell: the shapes that were seen in lines together. `baseline` is a strip's row. */
export interface Setting {
  readonly face: number;
  readonly baseline: number;
}

/**
 * Of 255. The same glyph differs a little in another colour, as rasterisers adjust their gamma to it.
 * A larger tolerance than this sixth of full ink saves the model almost nothing.
 */
const PIXEL_TOLERANCE = 42;
/** The share of a neighbouring glyph's ink that may spill into the column next to it. */
const SPILL = 0.55;
/** All differences together, as a share of the ink. */
const MAX_ERROR = 0.13;
/** A derived template is itself off on slanted strokes. At 90 and 0.24, letters began to be confused. */
const DERIVED_PIXEL_TOLERANCE = 72;
const DERIVED_MAX_ERROR = 0.2;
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
  /** Shared by all the positions of one glyph within a pixel. */
  readonly verdict: Verdict;
  /** Whether it was worked out from another position, not seen. */
  readonly derived: boolean;
  readonly peak: number;
  /** Whether one of its columns is so faint that it may be blank elsewhere. */
  readonly mayHaveGap: boolean;
  lastUsed = 0;
  readonly #pixels: Uint8Array;

  constructor(
    shape: Shape,
    { face, baseline }: Setting,
    verdict: Verdict,
    kind: { plain: boolean; derived: boolean },
  ) {
    const { pixels, width, height, top } = shape;
    let peak = 0;
    let mass = 0;
    let sumX = 0;
    let sumY = 0;
    let squaresY = 0;
    let faintest = 255;
    for (let x = 0; x < width; x++) {
      let darkest = 0;
      for (let y = 0; y < height; y++) {
        const value = pixels[(x + 1) * height + y] ?? 0;
        darkest = Math.max(darkest, value);
        mass += value;
        sumX += value * x;
        sumY += value * y;
        squaresY += value * y * y;
      }
      peak = Math.max(peak, darkest);
      if (x > 0 && x < width - 1) faintest = Math.min(faintest, darkest);
    }
    this.#pixels = pixels;
    this.width = width;
    this.height = height;
    this.peak = peak;
    this.mayHaveGap = faintest < 0.45 * peak;
    this.mass = mass;
    this.centreX = sumX / mass;
    this.centreY = sumY / mass;
    this.spread = Math.sqrt(Math.max(0, squaresY / mass - this.centreY ** 2));
    this.face = face;
    this.baseline = baseline - top;
    this.verdict = verdict;
    this.plain = kind.plain;
    this.derived = kind.derived;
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
    const tolerance = this.derived ? DERIVED_PIXEL_TOLERANCE : PIXEL_TOLERANCE;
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
        if (difference > tolerance) return Number.POSITIVE_INFINITY;
        error += difference;
      }
    }
    return error <= (this.derived ? DERIVED_MAX_ERROR : MAX_ERROR) * this.mass
      ? error / this.mass
      : Number.POSITIVE_INFINITY;
  }
}
