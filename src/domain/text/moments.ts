import type { Strip } from './strip.ts';

/**
 * How much ink any run of a strip's columns holds, where its centre lies, and how far it spreads up and
 * down, each in constant time. But for the mass, these do not depend on the ink's colour.
 */
export class Moments {
  mass = 0;
  /** From the first column of the run. */
  centreX = 0;
  centreY = 0;
  spread = 0;
  /** Whether a blank column lies inside the run. */
  hasGap = false;
  /** For each column, the last blank one before it. */
  readonly #lastBlank: Int32Array;
  /** For each column, the sums over all before it of ink, ink·x, ink·y and ink·y². */
  readonly #sums: Float64Array;

  constructor({ ink, width, height, peaks, bottoms }: Strip) {
    const sums = new Float64Array(4 * (width + 1));
    this.#lastBlank = new Int32Array(width + 1);
    for (let x = 0; x < width; x++) {
      this.#lastBlank[x + 1] = bottoms[x] === 0 ? x : (this.#lastBlank[x] ?? 0);
      let mass = 0;
      let first = 0;
      let second = 0;
      for (let y = 0, at = x * height; y < height && peaks[x] !== 0; y++, at++) {
        const value = ink[at] ?? 0;
        mass += value;
        first += value * y;
        second += value * y * y;
      }
      sums[4 * x + 4] = (sums[4 * x] ?? 0) + mass;
      sums[4 * x + 5] = (sums[4 * x + 1] ?? 0) + mass * x;
      sums[4 * x + 6] = (sums[4 * x + 2] ?? 0) + first;
      sums[4 * x + 7] = (sums[4 * x + 3] ?? 0) + second;
    }
    this.#sums = sums;
  }

  /** Sets the fields for columns `from` up to `to`, which must hold ink. */
  measure(from: number, to: number): void {
    const sums = this.#sums;
    const mass = (sums[4 * to] ?? 0) - (sums[4 * from] ?? 0);
    const centreY = ((sums[4 * to + 2] ?? 0) - (sums[4 * from + 2] ?? 0)) / mass;
    const second = ((sums[4 * to + 3] ?? 0) - (sums[4 * from + 3] ?? 0)) / mass;
    this.hasGap = (this.#lastBlank[to - 1] ?? 0) > from;
    this.mass = mass;
    this.centreX = ((sums[4 * to + 1] ?? 0) - (sums[4 * from + 1] ?? 0)) / mass - from;
    this.centreY = centreY;
    this.spread = Math.sqrt(Math.max(0, second - centreY * centreY));
  }
}
