import { type Bitmap, copyArea, createBitmap, type Patch } from '../pixels/bitmap.ts';
import { mayBeCaret } from '../pixels/caret.ts';
import { differences } from '../pixels/diff.ts';
import { type Clues, findFootage } from '../pixels/footage.ts';
import { intersect, type Rect, type Size, sameRect, shift, subtractAll } from '../pixels/rect.ts';
import { type RunPatch, toRuns } from '../pixels/runs.ts';

/** Carets blink every 0.5 to 0.6 s. A mark that has not gone back by this time is something that was typed. */
const BLINK_MS = 1300;

/** One monitor as it was last reported, to tell real changes from a blinking caret. */
export class Mirror {
  readonly #bitmap: Bitmap;
  /** A change that may be a caret, and has not been reported. */
  #held: { readonly box: Rect; readonly since: number } | undefined;
  /** Where a caret was seen to go and come back. */
  #blinking: Rect | undefined;

  constructor(size: Size) {
    this.#bitmap = createBitmap(size);
  }

  get caret(): Rect | undefined {
    return this.#blinking;
  }

  /** What must be fetched with the next look whether it was drawn on or not, and the latest time for that look. */
  unreported(): { box: Rect; dueAt: number } | undefined {
    if (!this.#held) return undefined;
    const { box, since } = this.#held;
    return { box, dueAt: this.#isBlinking(box) ? Number.POSITIVE_INFINITY : since + BLINK_MS };
  }

  /** Where a patch that has not been taken in yet shows video. */
  footageIn(patch: Patch, clues: Clues): Rect[] {
    return findFootage(this.#bitmap, patch, clues);
  }

  /**
   * Takes in freshly fetched areas, apart from what is `ignored`, and gives what changed.
   * A lone caret is held back, unless `always`.
   */
  update(fetched: readonly Patch[], now: number, always: boolean, ignored: readonly Rect[] = []): Rect[] {
    const changes = fetched.flatMap((patch) =>
      subtractAll([patch], ignored)
        .flatMap((part) => differences(this.#bitmap, patch, part))
        .map((box) => ({ patch, box })),
    );
    const [only, another] = changes;
    const held = this.#held;
    this.#held = undefined;
    if (!only) {
      this.#blinking = held?.box ?? this.#blinking;
      return [];
    }
    if (!always && !another && mayBeCaret(this.#bitmap, only.patch, only.box)) {
      const since = held && sameRect(held.box, only.box) ? held.since : now;
      if (this.#isBlinking(only.box) || now < since + BLINK_MS) {
        this.#held = { box: only.box, since };
        return [];
      }
    }
    const caret = this.#blinking;
    if (caret && changes.some(({ box }) => intersect(box, caret) && !sameRect(box, caret))) {
      this.#blinking = undefined;
    }
    return changes.map(({ patch, box }) => {
      copyArea(patch, shift(box, -patch.x, -patch.y), this.#bitmap, box.x, box.y);
      return box;
    });
  }

  runsOf(rect: Rect): RunPatch {
    return toRuns(this.#bitmap, rect);
  }

  #isBlinking(box: Rect): boolean {
    return this.#blinking !== undefined && sameRect(this.#blinking, box);
  }
}
