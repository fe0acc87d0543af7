/**
 * A map that holds at most `limit` bytes. Entries live in two generations, and the older is dropped whole
 * when the younger is full; a hit moves its entry to the younger. That forgets nearly in the order of last
 * use, and a hit in the younger costs a single look-up.
 */
export class Cache<Value> {
  readonly #limit: number;
  readonly #weigh: (value: Value) => number;
  #young = new Map<number, Value>();
  #old = new Map<number, Value>();
  #youngBytes = 0;
  #oldBytes = 0;

  constructor(limit: number, weigh: (value: Value) => number) {
    this.#limit = limit;
    this.#weigh = weigh;
  }

  get bytes(): number {
    return this.#youngBytes + this.#oldBytes;
  }

  get(key: number): Value | undefined {
    const young = this.#young.get(key);
    if (young !== undefined) return young;
    const old = this.#old.get(key);
    if (old !== undefined) this.set(key, old);
    return old;
  }

  set(key: number, value: Value): void {
    this.#youngBytes -= this.#remove(this.#young, key);
    this.#oldBytes -= this.#remove(this.#old, key);
    const bytes = this.#weigh(value);
    if (bytes > this.#limit / 2) return;
    if (this.#youngBytes + bytes > this.#limit / 2) {
      this.#old = this.#young;
      this.#oldBytes = this.#youngBytes;
      this.#young = new Map();
      this.#youngBytes = 0;
    }
    this.#young.set(key, value);
    this.#youngBytes += bytes;
  }

  clear(): void {
    this.#young.clear();
    this.#old.clear();
    this.#youngBytes = 0;
    this.#oldBytes = 0;
  }

  #remove(generation: Map<number, Value>, key: number): number {
    const value = generation.get(key);
    if (value === undefined) return 0;
    generation.delete(key);
    return this.#weigh(value);
  }
}
