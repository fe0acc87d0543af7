import { fnv1a } from '../domain/hash.ts';
import { fold, tokens } from '../domain/search/fold.ts';
import type { Term } from '../domain/search/query.ts';

/** Marks the tokens of app names and of titles, so that filters use the index too. No word has these signs. */
const MARKS = { text: '', app: '§', title: '¶' } as const;
/** Hashes and encoded data are told apart well before this length. The exact comparison does the rest. */
const LONGEST_TOKEN = 24;

/** What scene_words holds for some text. Stored indexes depend on it: a change needs a migration. */
export function indexTokens(field: keyof typeof MARKS, text: string): string[] {
  return tokens(fold(text)).map(
    (token) =>
      MARKS[field] + (token.length > LONGEST_TOKEN ? [...token].slice(0, LONGEST_TOKEN).join('') : token),
  );
}

/** Half of a signature. Two of these fit SQLite's six-byte integer, less its sign. */
const HALF_BITS = 23;

/**
 * One bit in each half for each token. A line has a word only if its signature has all the bits of the word's; about
 * one in eight lines of ten words passes for a word that it lacks.
 */
export function signatureOf(text: string): number {
  let [low, high] = [0, 0];
  for (const token of indexTokens('text', text)) {
    const hash = fnv1a(token) >>> 0;
    low |= 1 << (hash % HALF_BITS);
    high |= 1 << ((hash >>> 12) % HALF_BITS);
  }
  return high * 2 ** HALF_BITS + low;
}

/** An FTS5 expression that needs all the tokens. They hold only letters, digits and marks, so quoting leaves no syntax. */
export function allOf(indexed: readonly string[]): string {
  return [...new Set(indexed)].map((token) => `"${token}"`).join(' AND ');
}

/** An FTS5 expression for text that may hold these terms: all of them or, when they are prefixes, any. */
export function termsExpression(terms: readonly Term[], fuzzy: boolean): string {
  const each = terms.map(({ text }) => allOf(indexTokens('text', text)));
  if (!fuzzy) return each.filter(Boolean).join(' AND ');
  return anyOf(each.map((expression) => expression && `${expression}*`));
}

/** Empty, which lets everything through, if any one of the expressions is. */
export function anyOf(expressions: readonly string[]): string {
  return expressions.length > 0 && expressions.every(Boolean) ? `((${expressions.join(') OR (')}))` : '';
}
