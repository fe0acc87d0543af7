import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { Fault } from '../../domain/fault.ts';
import { storedKey } from './api-key.ts';

/** Time for a browser to start, or for the link to be pasted into one. */
const CODE_MS = 120_000;
const MOST_CODES = 20;
/** Links in tool results should open for weeks after one `afterimage open`. */
const TOKEN_MS = 30 * 86_400_000;

/**
 * Signs browsers in. A link holds a code that works once, since links end up in histories and process lists. The
 * browser trades it for a token, which is signed rather than stored, and so outlives the daemon.
 */
export class PagePasses {
  readonly #secretPath: string;
  /** With their ends, oldest first. */
  readonly #codes = new Map<string, number>();

  constructor(secretPath: string) {
    this.#secretPath = secretPath;
  }

  newCode(now: number): string {
    const code = randomBytes(24).toString('base64url');
    this.#codes.set(code, now + CODE_MS);
    for (const old of [...this.#codes.keys()].slice(0, -MOST_CODES)) this.#codes.delete(old);
    return code;
  }

  redeem(code: string, now: number): string {
    const end = this.#codes.get(code) ?? 0;
    this.#codes.delete(code);
    if (now < end) return this.#token(now + TOKEN_MS);
    throw new Fault(
      'unauthorized',
      'This link has been used or has expired. Run `afterimage open` for a new one.',
    );
  }

  admits(token: string | undefined, now: number): boolean {
    const [, end] = /^page\.([1-9]\d{12})\.[\w-]{43}$/.exec(token ?? '') ?? [];
    if (!token || !end || now >= Number(end)) return false;
    return timingSafeEqual(Buffer.from(token), Buffer.from(this.#token(Number(end))));
  }

  #token(end: number): string {
    return `page.${end}.${createHmac('sha256', storedKey(this.#secretPath)).update(String(end)).digest('base64url')}`;
  }
}
