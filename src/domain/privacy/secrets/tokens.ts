import type { Finding } from '../finding.ts';
import { endOfToken } from './extent.ts';
import { loosely } from './lookalikes.ts';
import { hasBothCases, looksRandom } from './randomness.ts';
import { TOKEN_SHAPES, type TokenShape } from './token-shapes.ts';

const ANY_PREFIX = new RegExp(TOKEN_SHAPES.map(({ prefix }) => loosely(prefix)).join('|'), 'gi');
const PREFIXES = TOKEN_SHAPES.map((shape) => ({
  shape,
  pattern: new RegExp(`${loosely(shape.prefix)}\\s?`, 'iy'),
}));
/** Enough of a body to judge it by. */
const HEAD = 64;
/** How many characters must follow a prefix that is distinct, one that is not, and one that is also misread. */
const ENOUGH = { distinct: 2, ambiguous: 6, misread: 14 };
const LONG_FIRST_WORD = /(?<![^\t\n])[\w.|-]{19,}/g;
/** What follows is a checksum or a file, whatever it begins with. */
const ENCODED_DATA = /(?:base64,|sha\d{1,3}-)$/;
/** An AWS secret has no prefix, but is shown with its id. */
const AWS_SECRET = /(?<![\w+/=-])[A-Za-z\d+/]{38,42}(?![\w+/=-])/g;

function isToken(
  { prefix, length, isDistinct }: TokenShape,
  read: string,
  before: string,
  head: string,
): boolean {
  const hasSeparator = /[_.-]/.test(read);
  // Inside a word or a hash, a few letters match by chance.
  const standsAlone = !(hasSeparator ? /[A-Za-z\d]/ : /[A-Za-z\d+/]/).test(before);
  const run = /^[\w+/|-]*/.exec(head)?.[0] ?? '';
  if (standsAlone && read.replace('\n', '') === prefix) {
    if (isDistinct) {
      if (run.length >= ENOUGH.distinct) return true;
    } else if (run.length >= ENOUGH.ambiguous && looksRandom(run.split(/[_-]/, 1)[0] ?? '')) return true;
  }
  // The space before it may be lost. The exact length must then make up for that.
  if (hasSeparator && read === prefix && run.length === length && !/[_-]/.test(run) && looksRandom(run))
    return true;
  if (!standsAlone && !(isDistinct && (hasSeparator || prefix.length > 5))) return false;
  const body = head.slice(0, endOfToken(head, 0, ENOUGH.misread));
  if (!looksRandom(body) || run === '') return false;
  const longest = Math.max(...body.split(/[^A-Za-z\d]/).map((part) => part.length));
  if (isDistinct && prefix.length > 5) return longest >= ENOUGH.ambiguous;
  // With its separator lost, a short prefix is also how a word or a hash may begin.
  const isMarked = isDistinct || hasSeparator || read === prefix || hasBothCases(body) || /\s$/.test(read);
  return isMarked && body.length >= ENOUGH.misread && longest >= (isDistinct ? 8 : ENOUGH.misread);
}

function tokenAt(text: string, start: number): (Finding & { prefix: string }) | undefined {
  if (ENCODED_DATA.test(text.slice(Math.max(0, start - 8), start))) return undefined;
  for (const { shape, pattern } of PREFIXES) {
    pattern.lastIndex = start;
    const read = pattern.exec(text)?.[0];
    if (read === undefined) continue;
    const core = start + read.length;
    if (isToken(shape, read, text.charAt(start - 1), text.slice(core, core + HEAD)))
      return { kind: 'secret', start, core, end: endOfToken(text, core, shape.length), prefix: shape.prefix };
  }
  return undefined;
}

/** At the start of a line, an edge or the reader may take a prefix's first letter. The length must then be right. */
function findClipped(text: string): Finding[] {
  return [...text.matchAll(LONG_FIRST_WORD)].flatMap(({ 0: word, index: start }) => {
    const rest = ({ prefix }: TokenShape): string => prefix.slice(1);
    const shape = TOKEN_SHAPES.find(
      (each) => (each.isDistinct || /[_.-]$/.test(each.prefix)) && word.startsWith(rest(each)),
    );
    const body = shape ? word.slice(rest(shape).length) : '';
    if (!shape || body.length < Math.min(shape.length, HEAD / 2) || !looksRandom(body)) return [];
    const core = start + rest(shape).length;
    return { kind: 'secret', start, core, end: start + word.length };
  });
}

/** Keys and tokens that begin with a known prefix, from their first few characters on. */
export function findTokens(text: string): Finding[] {
  const found = findClipped(text);
  let hasAwsId = false;
  ANY_PREFIX.lastIndex = 0;
  for (let match = ANY_PREFIX.exec(text); match; match = ANY_PREFIX.exec(text)) {
    const token = tokenAt(text, match.index);
    ANY_PREFIX.lastIndex = token?.end ?? match.index + 1;
    if (token) found.push(token);
    hasAwsId ||= token?.prefix === 'AKIA' || token?.prefix === 'ASIA';
  }
  for (const { 0: run, index } of hasAwsId ? text.matchAll(AWS_SECRET) : [])
    if (hasBothCases(run) && looksRandom(run))
      found.push({ kind: 'secret', start: index, core: index, end: index + run.length });
  return found;
}
