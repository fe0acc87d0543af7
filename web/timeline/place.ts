import { withQuery } from '../api.ts';

/** What the timeline is pointed at. */
export type Target =
  | { readonly kind: 'frame'; readonly id: number }
  | { readonly kind: 'moment'; readonly at: number; readonly monitor?: string }
  /** The last frame of the day that holds `at`. */
  | { readonly kind: 'day'; readonly at: number }
  | { readonly kind: 'latest' }
  | { readonly kind: 'nowhere'; readonly why: string };

/** As it was typed. Empty stands for not given. */
export interface Search {
  readonly q: string;
  readonly app: string;
  readonly title: string;
  readonly from: string;
  readonly to: string;
}

/** All that an address says. */
export interface Place {
  readonly target: Target;
  readonly search: Search;
}

export const NO_SEARCH: Search = { q: '', app: '', title: '', from: '', to: '' };

/** `2026-03-04`, in the user's zone. */
export function dayName(at: number): string {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Not a number if the name is no day's. */
export function startOfDay(name: string): number {
  return /^\d{4}-\d\d-\d\d$/.test(name) ? Date.parse(`${name}T00:00`) : Number.NaN;
}

function targetOf(path: string, query: URLSearchParams): Target {
  const nowhere = (given: string, what: string): Target => ({
    kind: 'nowhere',
    why: `“${given}” is not ${what}.`,
  });
  const [, frame] = /^\/frame\/([^/]*)/.exec(path) ?? [];
  if (frame !== undefined)
    return /^\d{1,15}$/.test(frame)
      ? { kind: 'frame', id: Number(frame) }
      : nowhere(frame, "a frame's number");
  const [timestamp, day] = [query.get('timestamp'), query.get('day')];
  if (timestamp !== null) {
    // The plus of an offset that was not escaped arrives as a space.
    const at = /^\d{4}-/.test(timestamp)
      ? Date.parse(timestamp.replace(/(:[\d.]+) (\d\d:\d\d)$/, '$1+$2'))
      : Number.NaN;
    if (Number.isNaN(at)) return nowhere(timestamp, 'a time such as 2026-03-04T09:30:00Z');
    return { kind: 'moment', at, monitor: query.get('monitor') ?? undefined };
  }
  if (day === null) return { kind: 'latest' };
  const at = startOfDay(day);
  return Number.isNaN(at) ? nowhere(day, 'a day such as 2026-03-04') : { kind: 'day', at };
}

export function placeOf(address: string): Place {
  const { pathname, searchParams: query } = new URL(address, location.origin);
  const given = (name: keyof Search): string => query.get(name) ?? '';
  return {
    target: targetOf(pathname, query),
    search: { q: given('q'), app: given('app'), title: given('title'), from: given('from'), to: given('to') },
  };
}

export function addressOf({ target, search }: Place): string {
  switch (target.kind) {
    case 'frame':
      return withQuery(`/frame/${target.id}`, { ...search });
    case 'moment': {
      const timestamp = new Date(target.at).toISOString();
      return withQuery('/timeline', { timestamp, monitor: target.monitor, ...search });
    }
    case 'day':
      return withQuery('/timeline', { day: dayName(target.at), ...search });
    default:
      return withQuery('/timeline', { ...search });
  }
}
