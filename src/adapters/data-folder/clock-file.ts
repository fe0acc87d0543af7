import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type ClockTrust, clockTrustSchema, trustClock } from '../../domain/time/clock-trust.ts';

/** Retention's memory of the time, which must outlast the daemon: a clock is most often wrong after a restart. */
export class ClockFile {
  readonly #path: string;

  constructor(home: string) {
    this.#path = join(home, 'history.clock');
  }

  async consult(now: number): Promise<ClockTrust> {
    const last = await readFile(this.#path, 'utf8')
      .then((text) => clockTrustSchema.parse(JSON.parse(text)))
      .catch(() => undefined);
    const trust = trustClock(last, now);
    // A full disk must not keep retention from making room.
    await writeFile(`${this.#path}.new`, JSON.stringify(trust), { mode: 0o600 })
      .then(() => rename(`${this.#path}.new`, this.#path))
      .catch(() => {});
    return trust;
  }

  /** A file that stays only costs a day's doubt when a limit is next set. */
  async remove(): Promise<void> {
    await rm(this.#path, { force: true }).catch(() => {});
  }
}
