/** For each letter from a to z, the letters that often follow it in English words and in names in code. */
const FOLLOWERS = [
  'bcdfgiklmnprstuvwxyz',
  'aeijlorsuy',
  'acehiklorstuy',
  'adegilorsuy',
  'abcdefgilmnopqrstuvwxy',
  'aefilortuy',
  'aeghilnorsu',
  'aeiortuy',
  'abcdefgklmnoprstvxz',
  'aeosu',
  'aeinsu',
  'adefilostuvy',
  'abeilmopsuy',
  'acdefgiklnopstuvy',
  'abcdefgijklmnoprstuvwx',
  'adehiloprstuy',
  'u',
  'acdefgiklmnoprstuvy',
  'acehiklmopqstuwy',
  'acehilmoprstuwy',
  'abcdefgilmnprst',
  'aeio',
  'aehinors',
  'aceipt',
  'elmnopst',
  'aeio',
];
/** Words as case divides them: `parseHTMLText2` has `parse`, `HTML` and `Text`. */
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
/** Words make up about a tenth of a random string, and nearly all of a name. */
const MOST_WORDS = 0.5;
/** More than this says nothing new, and bounds the work. */
const SAMPLE = 64;
const LETTERS_PER_ODD_PAIR = 6;

function isWord(piece: string): boolean {
  const word = piece.toLowerCase();
  if (word.length < 3 || !/[aeiouy]/.test(word)) return false;
  let odd = 0;
  for (let at = 1; at < word.length; at++)
    if (!FOLLOWERS[word.charCodeAt(at - 1) - 97]?.includes(word.charAt(at))) odd++;
  return odd <= Math.floor(word.length / LETTERS_PER_ODD_PAIR);
}

/** The share of the letters and digits that are in something like a word, from 0 to 1. */
export function wordShare(text: string): number {
  const sample = text.slice(0, SAMPLE);
  const inWords = (sample.match(PIECE) ?? []).filter(isWord).join('').length;
  return inWords / Math.max(1, sample.replace(/[^A-Za-z0-9]/g, '').length);
}

/** Whether it reads like the output of a generator, not like a name, a number or a row of `x`. */
export function looksRandom(text: string): boolean {
  const sample = text.slice(0, SAMPLE);
  return /[A-Za-z]/.test(sample) && new Set(sample).size > 3 && wordShare(sample) < MOST_WORDS;
}

/** Hashes and ids are mostly of one case. Keys in base 62 or 64 are not. */
export function hasBothCases(text: string): boolean {
  // `O`, `I` and `l` may be misread digits.
  return /[a-km-z]/.test(text) && /[A-HJ-NP-Z]/.test(text);
}
