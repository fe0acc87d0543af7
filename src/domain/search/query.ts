import { fold, WORD_CHARACTER } from './fold.ts';

/** One word of a query. It matches as text, punctuation included, but never as part of a longer word. */
export interface Term {
  /** Folded. */
  readonly text: string;
  readonly pattern: RegExp;
}

/** What people and other engines wrap around a word without meaning it: `"quoted"`, `(grouped)`, `prefix*`, `why?`. */
const WRAPPING = /^["'(*]+|["')*,?!;]+$/g;
const STARTS_WITH_WORD = new RegExp(`^${WORD_CHARACTER}`, 'u');
const ENDS_WITH_WORD = new RegExp(`${WORD_CHARACTER}$`, 'u');

export function parseQuery(query: string | undefined): Term[] {
  const words = fold(query ?? '')
    .split(/[\s\p{Cc}]+/u)
    .filter((word) => word !== '')
    .map((word) => word.replace(WRAPPING, '') || word);
  return [...new Set(words)].map((text) => {
    const before = STARTS_WITH_WORD.test(text) ? `(?<!${WORD_CHARACTER})` : '';
    const after = ENDS_WITH_WORD.test(text) ? `(?!${WORD_CHARACTER})` : '';
    return { text, pattern: new RegExp(before + text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&') + after, 'u') };
  });
}

export function occursIn(folded: string, term: Term): boolean {
  return folded.includes(term.text) && term.pattern.test(folded);
}

export function hasAll(text: string, terms: readonly Term[]): boolean {
  const folded = fold(text);
  return terms.every((term) => occursIn(folded, term));
}
