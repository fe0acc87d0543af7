/** Times and amounts as the user's locale writes them. */

const formatter = (options: Intl.DateTimeFormatOptions): ((at: number) => string) =>
  new Intl.DateTimeFormat(undefined, options).format;

export const minuteOf = formatter({ timeStyle: 'short' });
export const secondOf = formatter({ timeStyle: 'medium' });
export const dateOf = formatter({ weekday: 'long', day: 'numeric', month: 'long', year: 'numeric' });
const shortDateOf = formatter({ day: 'numeric', month: 'short' });
const oldDateOf = formatter({ dateStyle: 'medium' });

/** With as much of the date as is not today's. */
export function momentOf(at: number): string {
  const [then, now] = [new Date(at), new Date()];
  if (then.toDateString() === now.toDateString()) return minuteOf(at);
  return `${then.getFullYear() === now.getFullYear() ? shortDateOf(at) : oldDateOf(at)}, ${minuteOf(at)}`;
}

export function lengthOf(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 600 && seconds % 60 > 0) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 > 0 ? ` ${minutes % 60} min` : ''}`;
}

/** Two digits, so that it seldom changes: a change on a recorded screen is stored, and takes more disk. */
export function sizeOf(bytes: number): string {
  const rounded = Number(bytes.toPrecision(2));
  const power = Math.min(4, Math.max(1, Math.floor(Math.log10(rounded) / 3)));
  return `${(rounded / 1000 ** power).toLocaleString()} ${'kMGT'[power - 1]}B`;
}

export function countOf(count: number, thing: string): string {
  return `${count.toLocaleString()} ${thing}${count === 1 ? '' : 's'}`;
}
