import { matchesIn, type Span } from './matches.ts';
import type { Term } from './query.ts';

const MARKERS = {
  tool: (cut: number) => `…[${cut} chars truncated; max_content_length=0 gives all]…`,
  rest: (cut: number) => `...(truncated ${cut} chars)...`,
  brief: () => '…',
};
export type CutStyle = keyof typeof MARKERS;

/**
 * At most `limit` code points of the text, with a marker for each cut. It keeps what surrounds each term's first
 * match, or both ends when there is none. A limit of 0 keeps everything.
 */
export function excerpt(
  text: string,
  terms: readonly Term[],
  limit: number,
  style: CutStyle = 'tool',
): string {
  if (limit === 0 || text.length <= limit) return text;
  const characters = [...text];
  const { length } = characters;
  if (length <= limit) return text;
  const matches = matchesIn(characters, terms)
    .flatMap((spans) => spans.slice(0, 1))
    .sort((a, b) => a[0] - b[0]);
  const head = Math.floor(limit / 2);
  const ends: Span[] = [
    [0, head],
    [length - (limit - head), length],
  ];
  let result = '';
  let position = 0;
  const cutTo = (next: number): void => {
    if (next > position) result += MARKERS[style](next - position);
  };
  for (const [start, end] of matches.length > 0 ? around(matches, length, limit) : ends) {
    cutTo(start);
    result += characters.slice(start, end).join('');
    position = end;
  }
  cutTo(length);
  return result;
}

/** Grows the matches outwards, a character at a time and in turn, until the limit is used up. */
function around(matches: readonly Span[], length: number, limit: number): Span[] {
  const kept = new Uint8Array(length);
  let left = limit;
  const keep = (index: number): void => {
    if (left === 0 || kept[index] !== 0) return;
    kept[index] = 1;
    left--;
  };
  for (const [start, end] of matches) for (let index = start; index < end; index++) keep(index);
  for (let reach = 1; left > 0; reach++) {
    for (const [start, end] of matches) {
      keep(start - reach);
      keep(end - 1 + reach);
    }
  }
  const spans: Span[] = [];
  for (let start = kept.indexOf(1); start >= 0; ) {
    const gap = kept.indexOf(0, start);
    spans.push([start, gap < 0 ? length : gap]);
    start = gap < 0 ? -1 : kept.indexOf(1, gap);
  }
  return spans;
}
