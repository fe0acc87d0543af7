import { hasBothCases, looksRandom, wordShare } from './randomness.ts';

const RUN = /[\w+/|.=~-]*/y;
/** A stray space, a misread character or the end of a row, and the run after it. */
const NEXT = /([^\w+/|\n-]{0,2}\n ?|[^\w+/|\n-]{1,2})([\w+/|-][\w+/|.=~-]*)/y;
/** Shorter runs say too little about themselves. */
const TELLING_LENGTH = 8;
/** The reader drops a character now and then. */
const SLACK = 2;
/** The start of another assignment or of an address. */
const NAME = /^(?:[A-Z][A-Z\d]*_[A-Z\d_]+=|https?$)/;

function runAfter(text: string, at: number): { gap: string; run: string; end: number } | undefined {
  NEXT.lastIndex = at;
  const [, gap, run] = NEXT.exec(text) ?? [];
  return gap && run ? { gap, run, end: NEXT.lastIndex } : undefined;
}

const isKeyLike = (run: string): boolean => run.length >= TELLING_LENGTH && looksRandom(run);

/**
 * Where a token ends whose body begins at `start`, across stray spaces and wrapped rows. Until it has its
 * `usualLength` it takes whatever is not plainly a word. After that, it takes only what is plainly more of a key.
 */
export function endOfToken(text: string, start: number, usualLength: number): number {
  RUN.lastIndex = start;
  const first = RUN.exec(text)?.[0] ?? '';
  let end = start + first.length;
  let length = first.length;
  for (let next = runAfter(text, end); next && !NAME.test(next.run); next = runAfter(text, end)) {
    const { gap, run } = next;
    const isShort = length < usualLength - SLACK;
    const completes = isShort && Math.abs(length + run.length - usualLength) <= SLACK;
    const leadsOn = () => !gap.includes('\n') && isKeyLike(runAfter(text, next.end)?.run ?? '');
    const belongs = isShort
      ? wordShare(run) < 0.8 || (completes && length >= TELLING_LENGTH) || leadsOn()
      : looksRandom(run) && (hasBothCases(run) || (gap.includes('\n') && !hasBothCases(first)));
    if (!belongs) break;
    end = next.end;
    length += run.length;
  }
  // A full stop ends the sentence, not the token.
  while (end > start && text[end - 1] === '.') end--;
  return end;
}
