import { area, type Size } from '../pixels/rect.ts';
import { DamagedPictureError } from './damaged-picture.ts';

/** The encoder's deepest layout paints a pixel about thirty times, and real screens two or three times. */
const STEPS_PER_PIXEL = 64;
/** Several times what the most operations of a record need, and about half a second of work. */
const BASE_STEPS = 2 ** 27;

export class WorkLimitError extends DamagedPictureError {
  constructor() {
    super('it asks for an impossible amount of work');
  }
}

/** Stops a decoder that damaged records have sent on far more work than any encoder asks for. */
export class WorkLimit {
  spent = 0;
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  /** For parsing or tracing. It does not grow with the frame, because it also bounds their memory. */
  static forReading(): WorkLimit {
    return new WorkLimit(BASE_STEPS);
  }

  static forPainting(size: Size): WorkLimit {
    return new WorkLimit(BASE_STEPS + area(size) * STEPS_PER_PIXEL);
  }

  /** A step is about the work of painting one pixel. */
  spend(steps: number): void {
    this.spent += steps;
    if (this.spent > this.#most) throw new WorkLimitError();
  }
}
