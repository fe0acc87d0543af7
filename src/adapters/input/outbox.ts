import { setTimeout as sleep } from 'node:timers/promises';
import type { Act, Heard } from '../../domain/input/act.ts';

/** Half a minute of the fastest typing or scrolling, while nobody takes it. */
const MOST_WAITING = 2000;

/** Acts on their way to the daemon. Each takes its own time to be judged, and they leave in the order they came. */
export class Outbox {
  readonly #ready: Act[] = [];
  /** When each of those began that are being judged. */
  readonly #judging: number[] = [];
  #last: Promise<void> = Promise.resolve();
  #dropped = 0;
  #failure: { readonly error: unknown } | undefined;
  #arrived = new AbortController();

  /** An act that cannot be judged is not kept, and the next `take` says why. */
  add(at: number, judge: () => Promise<Act | undefined>): void {
    if (this.#judging.length + this.#ready.length >= MOST_WAITING) {
      this.#dropped++;
      return;
    }
    this.#judging.push(at);
    const verdict = judge().catch((error: unknown) => this.fail(error));
    this.#last = this.#last.then(async () => {
      const act = await verdict;
      this.#judging.shift();
      if (!act) return;
      this.#ready.push(act);
      this.#arrived.abort();
    });
  }

  fail(error: unknown): undefined {
    this.#failure ??= { error };
    this.#arrived.abort();
    return undefined;
  }

  async take(waitMs: number): Promise<Heard> {
    this.#arrived = new AbortController();
    if (this.#ready.length === 0 && !this.#failure)
      await sleep(waitMs, undefined, { signal: this.#arrived.signal }).catch(() => {});
    if (this.#failure) throw this.#failure.error;
    const heard = {
      acts: this.#ready.splice(0),
      until: this.#judging[0] ?? Date.now(),
      dropped: this.#dropped,
    };
    this.#dropped = 0;
    return heard;
  }
}
