/** A small seeded generator (mulberry32), so that every run builds the same history. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export const VOCABULARY = 500_000;
const SYLLABLES = [...'bcdfghklmnprstvz'].flatMap((consonant) =>
  [...'aeiou'].map((vowel) => consonant + vowel),
);

/** The word of a rank, from 1. Common ones are short, as in a real language. */
export function wordAt(rank) {
  let word = '';
  for (let rest = rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length))
    word += SYLLABLES[rest % SYLLABLES.length];
  return word;
}

/** A word by Zipf's law with exponent 1: the chance of a rank is inverse to it. */
export function zipfWord(random) {
  return wordAt(Math.floor(VOCABULARY ** random()));
}
