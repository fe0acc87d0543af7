export type Stream = 'screen' | 'audio';

/** A stretch of the week in local time. One that ends before it starts runs past midnight. */
export interface ScheduleRule {
  /** Those on which it starts. 0 is Monday. */
  readonly days: readonly number[];
  /** Minutes after midnight. */
  readonly start: number;
  readonly end: number;
  readonly streams: readonly Stream[];
}

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];
const MODES: ReadonlyMap<string, readonly Stream[]> = new Map([
  ['all', ['screen', 'audio']],
  ['screen_only', ['screen']],
  ['audio_only', ['audio']],
]);
const DAY_MINUTES = 1440;

function dayOf(word: string): number {
  return /^[0-6]$/.test(word)
    ? Number(word)
    : DAYS.findIndex((day) => word.length >= 3 && day.startsWith(word));
}

function daysOf(given: string): number[] | undefined {
  const [first = -1, last = first, ...more] = given.split('-').map((word) => dayOf(word.trim()));
  if (first < 0 || last < 0 || more.length > 0) return undefined;
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7);
}

function minutesOf(given: string): number | undefined {
  const [, hours, minutes] = /^(\d\d?):([0-5]\d)$/.exec(given) ?? [];
  const total = Number(hours) * 60 + Number(minutes);
  return total <= DAY_MINUTES ? total : undefined;
}

/** `day,HH:MM,HH:MM,mode`, or nothing if it is not that. */
export function parseScheduleRule(text: string): ScheduleRule | undefined {
  const [day = '', from = '', to = '', mode = 'all', ...more] = text
    .toLowerCase()
    .split(',')
    .map((part) => part.trim());
  const [days, start, end, streams] = [daysOf(day), minutesOf(from), minutesOf(to), MODES.get(mode)];
  if (!days || start === undefined || end === undefined || !streams || more.length > 0) return undefined;
  return start === end || start === DAY_MINUTES ? undefined : { days, start, end, streams };
}

/** With no rules, always. It goes by the clock on the wall, so a day with a clock change needs no care. */
export function isScheduled(rules: readonly ScheduleRule[], stream: Stream, now: number): boolean {
  const date = new Date(now);
  const [today, minute] = [(date.getDay() + 6) % 7, date.getHours() * 60 + date.getMinutes()];
  const covers = ({ days, start, end }: ScheduleRule): boolean =>
    start < end
      ? days.includes(today) && minute >= start && minute < end
      : (days.includes(today) && minute >= start) || (days.includes((today + 6) % 7) && minute < end);
  return rules.length === 0 || rules.some((rule) => rule.streams.includes(stream) && covers(rule));
}
