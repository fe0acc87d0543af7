import { fold, tokens } from '../domain/search/fold.ts';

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
