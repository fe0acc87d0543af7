import type { Finding } from '../finding.ts';
import { SHAPE_OF } from './lookalikes.ts';
import { wordShare } from './randomness.ts';

/** The shortest fragment that is recognised. Shorter ones would turn up in hashes by chance. */
const FRAGMENT = 8;
/** The shapes, and none. Eight of them fit a double exactly. */
const BASE = 37;
const WRAP = BASE ** (FRAGMENT - 1);
/** In each of two generations: some 250 API keys or five large private keys, in under 1 MB. */
const MOST_FRAGMENTS = 16_384;
/** A fragment with fewer kinds of character, such as `00000000`, is in harmless text too. */
const FEWEST_KINDS = 4;
/** A word within a secret must not be hunted down everywhere else. */
const MOST_WORDS = 0.7;
/** A longer finding is a file, and its start is enough. */
const LONGEST_SECRET = 4096;
/** Nor does the rest of a token run further than this beside a fragment. */
const LONGEST_REACH = 256;
/** Counting and the alphabet, which made-up secrets share with harmless text. */
const SEQUENCES = '01234567890 9876543210 abcdefghijklmnopqrstuvwxyz 0123456789abcdef';
const TOKEN_CHARACTER = /[\w+/|-]/;
/** Most fragments of a screen are turned away by one look into a table of this many bits. */
const SIEVE_BITS = 2 ** 20;

/** Each run of letters and digits of that length, whatever stands between them, as a number that lookalikes share. */
function eachFragment(text: string, visit: (key: number, start: number, end: number) => void): void {
  const places = new Int32Array(FRAGMENT);
  const shapes = new Uint8Array(FRAGMENT);
  let [key, count] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const shape = code < SHAPE_OF.length ? (SHAPE_OF[code] ?? 0) : 0;
    if (shape === 0) continue;
    const slot = count++ % FRAGMENT;
    key = (key - (shapes[slot] ?? 0) * WRAP) * BASE + shape;
    shapes[slot] = shape;
    places[slot] = at;
    if (count >= FRAGMENT) visit(key, places[count % FRAGMENT] ?? 0, at + 1);
  }
}

const bitOf = (key: number): number => key & (SIEVE_BITS - 1);

/** The secrets seen lately, so that a part of one is known when a scroll or another window hides the rest. */
export class Recollection {
  #recent = new Set<number>();
  #older = new Set<number>();
  readonly #sieve = new Uint8Array(SIEVE_BITS / 8);

  get size(): number {
    return this.#recent.size + this.#older.size;
  }

  learn(given: string): void {
    const secret = given.slice(0, LONGEST_SECRET);
    eachFragment(secret, (key, start, end) => {
      if (this.#recent.has(key)) return;
      const fragment = secret.slice(start, end);
      const plain = fragment.replace(/[^A-Za-z\d]/g, '').toLowerCase();
      if (new Set(plain).size < FEWEST_KINDS || SEQUENCES.includes(plain)) return;
      if (!/^[A-Z]?[a-z]+$/.test(fragment) && wordShare(fragment) <= MOST_WORDS) this.#add(key);
    });
  }

  /** Each token that has a fragment of a known secret in it. */
  find(text: string): Finding[] {
    const found: Finding[] = [];
    if (this.size === 0) return found;
    let reached = 0;
    eachFragment(text, (key, from, to) => {
      const bit = bitOf(key);
      if (to <= reached || !((this.#sieve[bit >> 3] ?? 0) & (1 << (bit & 7)))) return;
      // Figures that are far apart, as in a table, only happen to spell it.
      if (to - from > FRAGMENT + 3 || !(this.#recent.has(key) || this.#older.has(key))) return;
      let [start, end] = [from, to];
      while (start > reached && from - start < LONGEST_REACH && TOKEN_CHARACTER.test(text.charAt(start - 1)))
        start--;
      while (end - to < LONGEST_REACH && TOKEN_CHARACTER.test(text.charAt(end))) end++;
      found.push({ kind: 'secret', start, end });
      reached = end;
    });
    return found;
  }

  #add(key: number): void {
    if (this.#recent.size >= MOST_FRAGMENTS) {
      this.#older = this.#recent;
      this.#recent = new Set();
      this.#sieve.fill(0);
      for (const kept of this.#older) this.#mark(kept);
    }
    this.#recent.add(key);
    this.#mark(key);
  }

  #mark(key: number): void {
    const bit = bitOf(key);
    this.#sieve[bit >> 3] = (this.#sieve[bit >> 3] ?? 0) | (1 << (bit & 7));
  }
}
