import { type Box, include, type Marks } from './marks.ts';

/** Of its stem: the hook of an `f` is up to 0.4, and a whole letter on top of a selection 0.55 or more. */
const MAX_HOOK = 0.45;
/** In rows. Anything flatter may be the end of an underscore that lies on a selection in the next line. */
export const MIN_HOOK_HEIGHT = 3;

/** All the marks, with the strokes of large letters made whole again where their edges turn from straight to curved. */
export function joinStems({ rules, curves }: Marks): Box[] {
  const stems = new Stems(rules);
  return [...curves.filter((curve) => !stems.adopt(curve)), ...rules];
}

/** The straight edges that may be the stems of large letters, by the rows at which they end. */
class Stems {
  readonly #byEnd: { readonly stem: Box; readonly x: number; readonly length: number }[][] = [];

  constructor(rules: readonly Box[]) {
    for (const stem of rules) {
      if (stem.crossings === 0) continue;
      const entry = { stem, x: stem.left, length: stem.bottom - stem.top };
      for (const end of [2 * stem.top, 2 * stem.bottom + 1]) {
        this.#byEnd[end] ??= [];
        this.#byEnd[end].push(entry);
      }
    }
  }

  /** Gives a hook, a tail or a serif back to the stem that it continues, and says whether there was one. */
  adopt(mark: Box): boolean {
    if (mark.bottom - mark.top < MIN_HOOK_HEIGHT) return false;
    return this.#adoptAt(2 * mark.bottom, mark) || this.#adoptAt(2 * mark.top + 1, mark);
  }

  #adoptAt(end: number, mark: Box): boolean {
    const found = this.#byEnd[end]?.find(
      ({ x, length }) =>
        x >= mark.left - 1 && x <= mark.right + 1 && mark.bottom - mark.top <= MAX_HOOK * length,
    );
    if (found) include(found.stem, mark);
    return found !== undefined;
  }
}
