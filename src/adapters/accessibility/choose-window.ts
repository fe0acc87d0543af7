import type { Target } from '../../domain/elements/walk.ts';
import type { Rect } from '../../domain/pixels/rect.ts';

export interface Candidate {
  readonly name: string;
  readonly box: Rect | undefined;
}

/** In pixels, over all four edges: rounding at a fractional scale. */
const SLACK = 12;

/** The toolkit's units may be larger than pixels, but by the same factor for place and size. */
function liesAt(box: Rect | undefined, { bounds, frame }: Target): boolean {
  return [bounds, frame].some((real) => {
    if (!box) return false;
    const scale = real.width / box.width;
    const errors = [box.x * scale - real.x, box.y * scale - real.y, box.height * scale - real.height];
    return errors.reduce((sum, error) => sum + Math.abs(error), 0) <= SLACK;
  });
}

/**
 * Which of a process's accessible windows is this one. Another of them may be excluded, so a doubt gives none,
 * and a name that is another's never does. A browser adds its profile to the name.
 */
export function chooseWindow<T extends Candidate>(candidates: readonly T[], window: Target): T | undefined {
  const plain = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  const title = plain(window.title);
  const [page = ''] = title.split(/ [-–—] (?!.* [-–—] )/);
  const named = candidates.filter(({ name }) => page !== '' && plain(name).startsWith(page));
  const placed = (named.length > 0 ? named : candidates).filter(
    ({ name, box }) => liesAt(box, window) && (named.length > 0 || name === '' || candidates.length === 1),
  );
  const [only, another] = placed.length > 0 ? placed : named.filter(({ name }) => plain(name) === title);
  return another ? undefined : only;
}
