import type { Ref } from './bus.ts';

/** A few windows' worth. */
const MOST_KEPT = 10_000;
/** Applications do not tell of every change, such as that of a class or a link's address. This bounds how late it is seen. */
const KEEP_MS = 30_000;

/** One kind of answer about nodes, kept from walk to walk. Toolkits give no path to a second object. */
export class Memory<T> {
  readonly #known = new Map<string, { readonly answer: T; readonly at: number }>();

  /** What was read before `changedAt`, by `Date.now()`, is read again. */
  async of(ref: Ref, changedAt: number, read: () => Promise<T>): Promise<T> {
    const [key, at] = [ref.join(), Date.now()];
    const known = this.#known.get(key);
    if (known && known.at > Math.max(changedAt, at - KEEP_MS) && known.at <= at) return known.answer;
    const answer = await read();
    if (this.#known.size >= MOST_KEPT) this.#known.clear();
    this.#known.set(key, { answer, at });
    return answer;
  }
}
