/** Unused budget is saved for this long, so a burst of new screens is read at once and the average still holds. */
const SAVING_MS = 60_000;

/** A share of one core, as a bucket that fills with time and that work empties. */
export class CpuBudget {
  #share: number;
  #balanceMs: number;
  #at: number;

  constructor(percent: number, now: number) {
    this.#share = percent / 100;
    this.#balanceMs = SAVING_MS * this.#share;
    this.#at = now;
  }

  setPercent(percent: number): void {
    this.#share = percent / 100;
  }

  spend(cpuMs: number, now: number): void {
    this.#balanceMs = this.#balance(now) - cpuMs;
    this.#at = now;
  }

  /** How long to rest before the next piece of work. */
  waitMs(now: number): number {
    return Math.max(0, -this.#balance(now) / this.#share);
  }

  #balance(now: number): number {
    return Math.min(SAVING_MS * this.#share, this.#balanceMs + (now - this.#at) * this.#share);
  }
}
