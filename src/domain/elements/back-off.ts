const FIRST_MS = 2000;
const LONGEST_MS = 60_000;

/** Which applications have hung, and are left alone for a time that doubles while they stay so. */
export class BackOff {
  readonly #hung = new Map<number | null, { readonly until: number; readonly ms: number }>();

  holds(pid: number | null, now: number): boolean {
    return now < (this.#hung.get(pid)?.until ?? 0);
  }

  note(pid: number | null, isHung: boolean, now: number): void {
    if (!isHung) return void this.#hung.delete(pid);
    if (this.holds(pid, now)) return;
    const ms = Math.min(LONGEST_MS, (this.#hung.get(pid)?.ms ?? FIRST_MS / 2) * 2);
    this.#hung.set(pid, { until: now + ms, ms });
  }
}
