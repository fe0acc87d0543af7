import { Fault } from '../fault.ts';

const UNIT_MS: readonly (readonly [RegExp, number])[] = [
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
];
const NAMED_DAYS = new Map([
  ['yesterday', -1],
  ['today', 0],
  ['tomorrow', 1],
]);
const DATE_TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[t ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?(z|[+ -](?:[01]\d|2[0-3]):?[0-5]\d)?)?$/;
const FORMS = 'Use "now", "10m ago", "today", "yesterday", 2026-03-04, or 2026-03-04T15:30:00Z.';
/** A century: longer spans are typing mistakes, and soon leave the range of a `Date`. */
const LONGEST_MS = 100 * 365 * 86_400_000;

/** Milliseconds in `90s`, `1.5 hours` or `1h30m`. */
export function parseDuration(text: string): number | undefined {
  const trimmed = text.trim().toLowerCase();
  if (trimmed.length > 60 || !/^(\d+(\.\d+)? *[a-z]+ *)+$/.test(trimmed)) return undefined;
  let total = 0;
  for (const [, count, unit = ''] of trimmed.matchAll(/([\d.]+) *([a-z]+)/g)) {
    total += Number(count) * (UNIT_MS.find(([name]) => name.test(unit))?.[1] ?? Number.NaN);
  }
  return total <= LONGEST_MS ? Math.round(total) : undefined;
}

type Edge = 'start' | 'end';

/** Days are counted on the local calendar, so one with a clock change is 23 or 25 hours long. */
function edgeOfDay(year: number, month: number, day: number, edge: Edge): number {
  return edge === 'start'
    ? new Date(year, month, day).getTime()
    : new Date(year, month, day + 1).getTime() - 1;
}

function parseDateTime(text: string, edge: Edge): number | undefined {
  const match = DATE_TIME.exec(text);
  if (!match) return undefined;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0] = match
    .slice(1, 7)
    .map((part) => Number(part ?? 0));
  const real = new Date(Date.UTC(year, month - 1, day)).getUTCMonth() === month - 1;
  if (!real || hour > 23 || minute > 59 || second > 60) return undefined;
  if (match[4] === undefined) return edgeOfDay(year, month - 1, day, edge);
  const ms = Number((match[7] ?? '').padEnd(3, '0').slice(0, 3));
  const zone = match[8];
  if (zone === undefined) return new Date(year, month - 1, day, hour, minute, second, ms).getTime();
  // An unescaped "+" in a URL arrives as a space.
  const offset = zone === 'z' ? 0 : Number(zone.slice(1, 3)) * 60 + Number(zone.slice(-2));
  return Date.UTC(year, month - 1, day, hour, minute + (zone.startsWith('-') ? offset : -offset), second, ms);
}

export function parseTime(name: string, given: string, edge: Edge, now: number): number {
  const text = given.trim().toLowerCase();
  if (text === 'now') return now;
  const days = NAMED_DAYS.get(text);
  if (days !== undefined) {
    const today = new Date(now);
    return edgeOfDay(today.getFullYear(), today.getMonth(), today.getDate() + days, edge);
  }
  const ago = parseDuration(text.replace(/ ago$/, ''));
  const time = ago === undefined ? parseDateTime(text, edge) : now - ago;
  if (time !== undefined) return time;
  const why = /^\d\d?[/.-]\d\d?[/.-]\d{2,4}\b/.test(text) ? 'ambiguous: day or month first?' : 'not a time.';
  throw new Fault('invalid_arguments', `${name}: ${JSON.stringify(given.slice(0, 60))} is ${why} ${FORMS}`);
}

/** Both ends are inclusive, in Unix milliseconds. */
export interface TimeRange {
  readonly start?: number;
  readonly end?: number;
}

export function parseRange(given: { start_time?: string; end_time?: string }, now: number): TimeRange {
  const start = given.start_time ? parseTime('start_time', given.start_time, 'start', now) : undefined;
  const end = given.end_time ? parseTime('end_time', given.end_time, 'end', now) : undefined;
  if (start !== undefined && end !== undefined && start > end) {
    const [from, to] = [start, end].map((time) => new Date(time).toISOString());
    throw new Fault('invalid_arguments', `start_time (${from}) is after end_time (${to}). Swap them.`);
  }
  return { start, end };
}
