const PLAIN = /^[ -~]*$/;
/** Only the accents of Latin, Greek and Cyrillic. The marks of kana and Indic scripts make other letters. */
const ACCENTS = /[\u0300-\u036f]/g;
const VARIANTS = new Map(
  Object.entries({ ß: 'ss', ς: 'σ', ø: 'o', ł: 'l', đ: 'd', ı: 'i', '‘': "'", '’': "'", '“': '"', '”': '"' }),
);
const VARIANT = new RegExp(`[${[...VARIANTS.keys()].join('')}]`, 'g');

/** Text without case, accents or character width. Stored indexes depend on it: a change needs a migration. */
export function fold(text: string): string {
  if (PLAIN.test(text)) return text.toLowerCase();
  return text
    .normalize('NFKD')
    .replace(ACCENTS, '')
    .toLowerCase()
    .replace(VARIANT, (letter) => VARIANTS.get(letter) ?? letter)
    .normalize('NFC');
}

/** Scripts that put no spaces between words, so that any run of their characters may be one. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
/** A letter or digit of a script that does use spaces. */
export const WORD_CHARACTER = `(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]`;
const RUN = new RegExp(`([${UNSPACED}]+)|(?:${WORD_CHARACTER})+`, 'gu');

/**
 * The index terms of folded text: its words and, in unspaced scripts, each character and each pair of
 * neighbours. Text that contains a query's word has all of that word's tokens.
 */
export function tokens(folded: string): string[] {
  if (PLAIN.test(folded)) return folded.match(/[a-z0-9]+/g) ?? [];
  return [...folded.matchAll(RUN)].flatMap(([run, unspaced]) => {
    if (!unspaced) return [run];
    const characters = [...run];
    return [...characters, ...characters.slice(1).map((second, index) => characters[index] + second)];
  });
}
