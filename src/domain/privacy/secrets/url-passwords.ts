import type { Finding } from '../finding.ts';

/** `://user:`, as it may be wrapped, or read with its slashes run into one. */
const USER = /:\s?\/\s?(?:\/\s?)?(?:[\w.%+~-]\n?){0,64}:\s?/g;
/** Up to the last `@` before the host, over two stray spaces or wraps at most. */
const PASSWORD = /[^\s/'"`]{1,256}(?:\s[^\s/'"`]{1,256}){0,2}(?=\s?@\s?[\w[])/y;
/** Before the `@` has been typed, or when an edge cuts it off. */
const UNFINISHED = /[^\s/@'"`]{3,256}(?=@?(?:[\t\n]|$))/y;
const PORT = /^(?:[\dOlI]{1,5}|port)(?![A-Za-z\d])/i;
const STAND_IN = /^(?:[<[{]|\$[{(]|\$[A-Z_]+$|%[sd]|\*+$)/;

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}

/** The password of `scheme://user:password@host`. The rest of the address stays. */
export function findUrlPasswords(text: string): Finding[] {
  const found: Finding[] = [];
  for (const { 0: user, index } of text.matchAll(USER)) {
    const start = index + user.length;
    const whole = matchAt(PASSWORD, text, start);
    const password = whole ?? matchAt(UNFINISHED, text, start);
    if (password === undefined || STAND_IN.test(password)) continue;
    const isPlain = whole !== undefined && !/\s/.test(whole);
    if (!isPlain && !/\/\s?\//.test(user)) continue;
    if (!isPlain && (PORT.test(password) || (whole === undefined && /\s$/.test(user)))) continue;
    found.push({ kind: 'secret', start, end: start + password.length, core: whole ? start : undefined });
  }
  return found;
}
