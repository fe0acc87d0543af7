import type { Finding } from '../finding.ts';
import { endOfToken } from './extent.ts';
import { loosely } from './lookalikes.ts';
import { hasBothCases, looksRandom } from './randomness.ts';

const anyOf = (...words: string[]): string => `(?:${words.map(loosely).join('|')})`;
const PASSWORD = anyOf('password', 'passwd', 'passphrase', '_pass', '_pwd');
const KEY = anyOf(
  ...['api', 'access', 'secret', 'private', 'auth', 'account', 'signing', 'encryption', 'master'].map(
    (kind) => `${kind}_key`,
  ),
  'secret_key_base',
  'secret',
  'token',
  'credential',
);
const QUOTE = '["\'`“”‘’]';
const IS = `${QUOTE}{0,2}[ \\t]{0,8}(?:=>|:=|[=:：])[ \\t]{0,8}${QUOTE}{0,2}\\n?`;
/** What announces a secret: a name and a sign, a flag, an HTTP scheme, or the sign-in link of our own page. */
const LABEL = new RegExp(
  [
    `(?<password>${PASSWORD})${IS}`,
    `${KEY}${IS}`,
    `--(?:(?<flag>password)|token|api-key|secret) ${QUOTE}?`,
    `${loosely('bearer')}\\s`,
    `${loosely('authorization')}${IS}(?:basic|token) `,
    `#\\s?${loosely('code=')}\\s?`,
  ].join('|'),
  'gi',
);
/** No password is longer, and enough of a key to judge it by. */
const VALUE = /[^\s"'`“”‘’]{1,128}/y;
/** A variable, a template, a path, an address, a call, a member, or dots in place of the characters. */
const STAND_IN =
  /^(?:[<[{(]|[$%][{(]|\$[A-Za-z_]+\W*$|%\w+%|[*•.…]{2}|~?\.{0,2}\/[a-z]+\/|\w+:\/\/|[A-Za-z_$][\w$]*(?:[(<[]|\??\.[A-Za-z_#$]+(?![\w$+/-])))/;
const SHORTEST_KEY = 7;
const SHORTEST_PASSWORD = 4;
/** Few generated keys are shorter. */
const USUAL_KEY = 20;

function isKey(value: string): boolean {
  const run = /^[\w+/|.=~-]*/.exec(value)?.[0] ?? '';
  if (run.length < SHORTEST_KEY || !looksRandom(run)) return false;
  // A short name made of abbreviations is as odd as a key, but has no digits.
  return /\d/.test(run) || (hasBothCases(run) && run.length >= USUAL_KEY / 2);
}

/** People choose words, so a password shows by how it is written down more than by how it looks. */
function isPassword(label: string, value: string, after: string): boolean {
  if (value.length < SHORTEST_PASSWORD) return false;
  const isQuoted = /["'`“‘]$/.test(label) && !after.startsWith(' ');
  const isVariable = /^[A-Z_ ]+=$/.test(label);
  const isName = /^[A-Za-z_$.?-]+[,;:)}\]!]*$/.test(value) || /\P{ASCII}{2}/u.test(value);
  return isQuoted || isVariable || !isName || isKey(value);
}

/** Values that their label gives away, such as `API_KEY=…`, `"password": "…"` and `Bearer …`. */
export function findAssigned(text: string): Finding[] {
  const found: Finding[] = [];
  LABEL.lastIndex = 0;
  for (let match = LABEL.exec(text); match; match = LABEL.exec(text)) {
    const { 0: label, index, groups } = match;
    const start = index + label.length;
    VALUE.lastIndex = start;
    const value = VALUE.exec(text)?.[0] ?? '';
    if (value === '' || STAND_IN.test(value)) continue;
    // `bypass` and `compass` end like `DB_PASS`.
    const isPartOfWord = /^p\s?(?:ass|wd)\b/i.test(label) && /[a-z]/i.test(text.charAt(index - 1));
    // The shell's own `PWD` is a folder, and `pass: 12` counts tests.
    const isBare = /^\s?p(?:ass|wd)\b/i.test(label) && !/^\s?PASS=/.test(label);
    const namesPassword = (groups?.password ?? groups?.flag) !== undefined && !isPartOfWord && !isBare;
    const tokenEnd = (): number => endOfToken(text, start, USUAL_KEY);
    let end = start + value.length;
    if (namesPassword && isPassword(label, value, text.charAt(end))) {
      if (isKey(value)) end = Math.max(end, tokenEnd());
    } else if (isKey(value) || isKey(unspaced(text, start))) end = tokenEnd();
    else continue;
    found.push({ kind: 'secret', start, core: start, end });
    LABEL.lastIndex = end;
  }
  return found;
}

/** A value that a stray space or the end of the row cuts soon after its start, or nothing. */
function unspaced(text: string, start: number): string {
  const [, first = '', rest = ''] =
    /^([\w+/-]{1,8})\s([\w+/-]{12,})/.exec(text.slice(start, start + 64)) ?? [];
  return looksRandom(rest) && !/^[a-z]{3,}$/.test(first) ? first + rest : '';
}
