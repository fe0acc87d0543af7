import type { Finding } from '../finding.ts';
import { loosely } from './lookalikes.ts';
import { hasBothCases, looksRandom, wordShare } from './randomness.ts';

const PRIVATE = `[A-Z\\d ]{0,12}${loosely('PRIVATE KEY')}(?: BLOCK)?`;
/** The reader may lose the dashes, so without them the capitals must tell a header from prose. */
const HEADER = new RegExp(`(?:${loosely('BEGIN')})${PRIVATE}[ —–_-]{0,8}`, 'gi');
const FOOTER = new RegExp(`${loosely('END')}${PRIVATE}`, 'i');
const PUBLIC_ARMOUR = /(?:BEGIN|END) ?[A-Z\d ]{0,12}(?:CERTIFICATE|PUBLIC ?KEY|SIGNATURE|MESSAGE)/;
/** An editor's line number, a diff's sign or a quote before a row, and a string's end after it. */
const MARGINS = /^\s{0,64}(?:\d{1,6}\s{1,64})?["'>]?|(?:\\n)?["',+ \r]{0,4}$/g;
/** A key on one row, as in JSON or `.env`. */
const INLINE = /(?:\\[rn]|[ \w+/=|]){16,}/y;
/** PEM wraps at 64 characters and OpenSSH at 70. The reader may add or drop a few. */
const WIDTH = { least: 60, most: 74 };
/** A window's edge or a wrap may shorten rows to this, and they still say what they are. */
const SHORTEST_ROW = 20;
/** The fields and the blank row that may stand between a header and the key. */
const MOST_PREAMBLE = 4;

interface Row {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

function rowsOf(text: string): Row[] {
  let start = 0;
  return text.split('\n').map((row) => {
    const place = { start, end: start + row.length, text: row };
    start = place.end + 1;
    return place;
  });
}

/** How many characters of base 64 the row has, if it has little else. */
function encodedLength({ text }: Row): number {
  if (text.length < SHORTEST_ROW || /[_:(]\S{0,80}[_:)]|sha\d{1,3}-|h1:/.test(text)) return 0;
  const body = text.replace(MARGINS, '');
  const { length } = body.replace(/[^A-Za-z\d+/=|]/g, '');
  const isEncoded = length >= SHORTEST_ROW && length >= 0.9 * body.length;
  return isEncoded && hasBothCases(body) && looksRandom(body) ? length : 0;
}

/** The short last row of a key, or its first characters while it is typed. */
function isRemnant({ text }: Row): boolean {
  const body = text.length <= WIDTH.most + 16 ? text.replace(MARGINS, '') : '';
  return /^[A-Za-z\d+/=|]+(?: [A-Za-z\d+/=|]+)?$/.test(body) && (body.endsWith('=') || wordShare(body) < 0.7);
}

const isCapitals = (text: string): boolean => text.replace(/[^A-Z]/g, '').length > text.length / 3;
const hasHeader = ({ text }: Row): boolean => text.match(HEADER)?.some(isCapitals) ?? false;
const hasFooter = (row: Row | undefined): boolean => isCapitals(FOOTER.exec(row?.text ?? '')?.[0] ?? '');

function findInline(text: string): Finding[] {
  const found: Finding[] = [];
  HEADER.lastIndex = 0;
  while (HEADER.test(text)) {
    const start = HEADER.lastIndex;
    INLINE.lastIndex = start;
    const body = INLINE.exec(text)?.[0];
    if (!body) continue;
    if (looksRandom(body)) found.push({ kind: 'secret', start, core: start, end: start + body.length });
    HEADER.lastIndex = start + body.length;
  }
  return found;
}

/**
 * The bodies of PEM, OpenSSH and PGP private keys. A block of base 64 whose header and footer are both out of
 * sight counts as one, since nothing tells it from one.
 */
export function findPrivateKeys(text: string): Finding[] {
  const found = findInline(text);
  const mayHaveArmour = text.search(HEADER) >= 0 || FOOTER.test(text);
  const rows = rowsOf(text);
  let header = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < rows.length; at++) {
    const first = rows[at];
    if (!first) break;
    if (mayHaveArmour && hasHeader(first)) header = at;
    const isBeforeFooter = mayHaveArmour && hasFooter(rows[at + 1]);
    if (encodedLength(first) === 0 && !((at === header + 1 || isBeforeFooter) && isRemnant(first))) continue;
    const [top, lengths] = [at, [encodedLength(first)]];
    let last = first;
    for (let row = rows[at + 1]; row; row = rows[at + 1]) {
      const length = encodedLength(row);
      const following = rows[at + 2];
      // One row that was read badly does not end the block.
      const isWithin = following && (encodedLength(following) > 0 || hasFooter(following));
      const isArmour = hasFooter(row) || hasHeader(row) || PUBLIC_ARMOUR.test(row.text);
      if (length === 0 && !isRemnant(row) && (isArmour || !isWithin || !looksRandom(row.text))) break;
      if (isArmour) break;
      lengths.push(length);
      last = row;
      at++;
    }
    const isPrivate = top - header <= MOST_PREAMBLE + 1 || hasFooter(rows[at + 1]);
    const isPublic = [rows[top - 1], rows[at + 1]].some((row) => PUBLIC_ARMOUR.test(row?.text ?? ''));
    const full = lengths.filter((length) => length >= WIDTH.least && length <= WIDTH.most);
    const isBlock = full.length >= 2 || lengths.filter((length) => length > 0).length >= 3;
    if (isPrivate || (isBlock && !isPublic))
      found.push({ kind: 'secret', start: first.start, core: first.start, end: last.end });
  }
  return found;
}
