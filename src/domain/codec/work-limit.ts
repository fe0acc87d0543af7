import { area, type Size } from '../pixels/rect.ts';
import { DamagedPictureError } from './damaged-picture.ts';

/** The encoder's deepest layout paints a pixel about thirty times, and real screens two or three times. */
const STEPS_PER_PIXEL = 64;
/** Leaves room for long chains of small frames, and takes well under a second. */
const BASE_STEPS = 2 ** 27;

/** Stops a decoder that damaged records have sent on far more work than any encoder asks for. */
export class WorkLimit {
  #left: number;

  constructor(size: Size) {
    this.#left = BASE_STEPS + area(size) * STEPS_PER_PIXEL;
  }

  /** A step is about the work of painting one pixel. */
  spend(steps: number): void {
    this.#left -= steps;
    if (this.#left < 0) throw new DamagedPictureError('it asks for an impossible amount of work');
  }
}
