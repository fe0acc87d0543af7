import { Fault } from '../fault.ts';
import { fold, WORD_CHARACTER } from './fold.ts';

/** One word of a query. It matches as text, punctuation included, but never as part of a longer word. */
export interface Term {
  /** Folded. */
  readonly text: string;
  /** No letter or digit may come just before it. */
  readonly startsWord: boolean;
  /** None may come just after it. */
  readonly endsWord: boolean;
}

/** What people and other engines wrap around a word without meaning it: `"quoted"`, `(grouped)`, `prefix*`, `why?`. */
const WRAPPING = /^["'([{*]+|["')\]}*,?!;]+$/g;
const STARTS_WITH_WORD = new RegExp(`^${WORD_CHARACTER}`, 'u');
const ENDS_WITH_WORD = new RegExp(`${WORD_CHARACTER}$`, 'u');

/** Far more than anyone searches for at once. Each word is looked for in each scene. */
const MAX_WORDS = 100;

function wordsOf(query: string): string[] {
  const words = fold(query)
    .split(/[\s\p{Cc}]+/u)
    .filter((word) => word !== '')
    .map((word) => word.replace(WRAPPING, '') || word);
  const distinct = [...new Set(words)];
  if (distinct.length <= MAX_WORDS) return distinct;
  throw new Fault('invalid_arguments', `The query has ${distinct.length} words. Give at most ${MAX_WORDS}.`);
}

function termOf(text: string, prefix: boolean): Term {
  return { text, startsWord: STARTS_WITH_WORD.test(text), endsWord: !prefix && ENDS_WITH_WORD.test(text) };
}

export function parseQuery(query: string | undefined): Term[] {
  return wordsOf(query ?? '').map((word) => termOf(word, false));
}

/** The loose reading of a query: its words, and their camelCase and digit parts, as beginnings of words. */
function parseFuzzyQuery(query: string | undefined): Term[] {
  const parts = (query ?? '')
    .replace(/(\p{Ll})(\p{Lu})|(\p{L})(\d)|(\d)(\p{L})/gu, '$1$3$5 $2$4$6')
    .split(/\s+/)
    // A single letter begins too many words to mean anything.
    .filter((part) => part.length > 1);
  return wordsOf([query ?? '', ...parts].join(' ')).map((word) => termOf(word, true));
}

/** Where the term next occurs in folded text, or -1. */
export function indexOfTerm(folded: string, { text, startsWord, endsWord }: Term, from = 0): number {
  for (let at = folded.indexOf(text, from); at >= 0; at = folded.indexOf(text, at + 1)) {
    const end = at + text.length;
    // Two units, since a character may take both.
    if (startsWord && ENDS_WITH_WORD.test(folded.slice(Math.max(0, at - 2), at))) continue;
    if (!endsWord || !STARTS_WITH_WORD.test(folded.slice(end, end + 2))) return at;
  }
  return -1;
}

export function occursIn(folded: string, term: Term): boolean {
  return indexOfTerm(folded, term) >= 0;
}

export function hasAll(text: string, terms: readonly Term[]): boolean {
  const folded = fold(text);
  return terms.every((term) => occursIn(folded, term));
}

export function termsOf({ query, fuzzy }: { query?: string; fuzzy?: boolean }): Term[] {
  return fuzzy ? parseFuzzyQuery(query) : parseQuery(query);
}
