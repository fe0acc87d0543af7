import type { Finding } from '../finding.ts';
import { isCardNumber, mayBecomeCardNumber } from './card-numbers.ts';

interface Group {
  readonly start: number;
  readonly end: number;
  readonly digits: string;
}

/** Digits at the end of a line that more digits could make into a card number. */
export interface UnfinishedCard extends Finding {
  readonly digits: string;
  /** Its grouping or its label says that it is a card. */
  readonly isEvident: boolean;
}

/** Digits and their lookalikes that are no part of a word, a decimal, a time or a date. */
const GROUP = /(?<![A-Za-z\d|]|\d[.:/])[\dOoIil|]{1,20}(?![A-Za-z\d|]|[.:/]\d)/g;
/** Between two boxes, their borders may be read as brackets or strokes. */
const SEPARATOR = /^(?:\s{1,4}|\s?[–—_-]\s?|[\s|()[\]]*[\t|][\s|()[\]]*|\s?[)\]]\s?[([]\s?)$/;
const WIDEST_GAP = 8;
const PRINTED = /^(?:\d\d|4,4,4,4(?:,3)?|4,6,[45])$/;
const PRINTED_START = /^(?:\d\d?|4,4(?:,4)?,[1-4]|4,4,4,4,[12]|4,[1-6]|4,6,[1-4])$/;
/** The groups of a card, and two stray spaces or wraps. */
const MOST_GROUPS = 6;
/** Fewer digits name only the bank. */
const FEWEST_DIGITS = 7;
const LABEL_REACH = 32;
const OTHER_LABEL =
  /\b(?:order|tracking|invoice|serial|reference|ticket|imei)(?: ?(?:number|no\.?|id|#|:)){1,3}[\s#:]{0,4}$/i;
const OTHER_WORD = /\b(?:order|tracking|invoice|serial|reference|ticket|imei)[ \t]$/i;
const CARD_LABEL = /(?:\b(?:card|visa|amex|mastercard|cc)|卡号)[\w .]{0,10}[\s#:：="']{0,4}$/i;

/** Runs of groups with nothing but a separator between them. */
function runsOf(text: string): Group[][] {
  const runs: Group[][] = [];
  for (const { 0: read, index: start } of text.matchAll(GROUP)) {
    if (!/\d/.test(read)) continue;
    const unboxed = /^\|?([^|]{4})\|?$/.exec(read)?.[1] ?? read;
    const digits = unboxed.replace(/o/gi, '0').replace(/\D/g, '1');
    const group = { start, end: start + read.length, digits };
    const run = runs.at(-1);
    const gapStart = run?.at(-1)?.end ?? 0;
    if (run && start - gapStart <= WIDEST_GAP && SEPARATOR.test(text.slice(gapStart, start))) run.push(group);
    else runs.push([group]);
  }
  return runs;
}

const digitsOf = (groups: readonly Group[]): string => groups.map(({ digits }) => digits).join('');
const groupingOf = (groups: readonly Group[]): string => groups.map(({ digits }) => digits.length).join();
const textBefore = (text: string, at: number): string => text.slice(Math.max(0, at - LABEL_REACH), at);

/** Part of something longer, such as a UUID or an order number. */
function isJoined(text: string, start: number, end: number): boolean {
  return (
    /(?:\d|[\da-f]{4})-$/i.test(textBefore(text, start)) || /^-[\da-f]{4}/i.test(text.slice(end, end + 5))
  );
}

/** The middle of a longer number in fours, such as a parcel's, an IBAN or a hex dump. A year begins none. */
function continues(text: string, start: number): boolean {
  return /(?:^|\s)(?:(?!19|20|[a-f]{4})[\da-f]{4}|[A-Z]{2}\d\d|[A-Z\d]{4} [A-Z]{4}) $/.test(
    textBefore(text, start),
  );
}

function isCard(text: string, groups: readonly Group[], start: number, end: number): boolean {
  const digits = digitsOf(groups);
  // A caret just after the number is read as a stroke.
  const hasCaret = /\D/.test(text.charAt(end - 1)) && isCardNumber(digits.slice(0, -1));
  if (!hasCaret && !isCardNumber(digits)) return false;
  if (isJoined(text, start, end) || OTHER_LABEL.test(textBefore(text, start))) return false;
  if (PRINTED.test(groupingOf(groups))) return true;
  // Otherwise it must be as printed but for one break too many or too few. Columns of figures are not.
  let length = 0;
  const breaks = groups.slice(0, -1).map((group) => (length += group.digits.length));
  const usual = digits.length < 16 ? [4, 10] : [4, 8, 12, 16];
  const stray = breaks.filter((at) => !usual.includes(at)).length;
  const isOnePiece = !/\t|(?:\n.*){2}/.test(text.slice(start, end));
  return isOnePiece && (stray === 0 || (stray === 1 && breaks.length !== 2));
}

function cardsIn(text: string, run: readonly Group[]): Finding[] {
  const found: Finding[] = [];
  let free = 0;
  for (const [at, { start, digits }] of run.entries()) {
    if (at < free) continue;
    const followsCard = at > 0 && at === free;
    if (digits.length <= 4 && !followsCard && continues(text, start)) continue;
    for (let count = Math.min(MOST_GROUPS, run.length - at); count > 0; count--) {
      const groups = run.slice(at, at + count);
      const end = groups.at(-1)?.end ?? start;
      if (!isCard(text, groups, start, end)) continue;
      found.push({ kind: 'secret', start, core: start, end });
      free = at + count;
      break;
    }
  }
  return found;
}

function unfinishedIn(text: string, run: readonly Group[]): UnfinishedCard[] {
  return run.flatMap(({ end }, last) => {
    if (!/^[ _|-]{0,2}(?:[\t\n]|$)/.test(text.slice(end, end + 3))) return [];
    for (let first = Math.max(0, last - MOST_GROUPS + 1); first <= last; first++) {
      const groups = run.slice(first, last + 1);
      const [digits, start] = [digitsOf(groups), groups[0]?.start ?? end];
      if (digits.length < FEWEST_DIGITS || !mayBecomeCardNumber(digits)) continue;
      const [before, read] = [textBefore(text, start), text.slice(start, end)];
      if (!PRINTED_START.test(groupingOf(groups)) || read.includes('\n')) continue;
      if (OTHER_LABEL.test(before) || OTHER_WORD.test(before)) continue;
      if (isJoined(text, start, end) || continues(text, start)) continue;
      const isEvident = (groups.length >= 3 && !read.includes('\t')) || CARD_LABEL.test(before);
      return [{ kind: 'secret' as const, start, end, digits, isEvident }];
    }
    return [];
  });
}

const longRunsOf = (text: string): Group[][] =>
  runsOf(text).filter((run) => digitsOf(run).length >= FEWEST_DIGITS);

export function findUnfinishedCards(text: string): UnfinishedCard[] {
  return longRunsOf(text).flatMap((run) => unfinishedIn(text, run));
}

/** Card numbers by issuer, length and check digit, and the evident beginnings of them. */
export function findCards(text: string): Finding[] {
  return longRunsOf(text).flatMap((run) => [
    ...cardsIn(text, run),
    ...unfinishedIn(text, run).filter(({ isEvident }) => isEvident),
  ]);
}
