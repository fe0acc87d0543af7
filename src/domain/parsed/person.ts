/** Enough for "María del Carmen de la Vega", and too little for most headlines. */
const [MOST_WORDS, LONGEST] = [6, 60];

/** "Ada Lovelace <ada@example.org>" and "Ada Lovelace:" are both Ada Lovelace. */
export function personIn(words: string): string {
  const [name = '', address = ''] = words.split(/[<>]/);
  return name.trim().replace(/^"|"$|:$/g, '') || address.trim();
}

/** For words that only their place says are a name. */
export function couldBeName(words: string): boolean {
  return words.length <= LONGEST && /^[\p{L}@]/u.test(words) && words.split(' ').length <= MOST_WORDS;
}
