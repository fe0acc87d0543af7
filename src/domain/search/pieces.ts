import { matchesIn } from './matches.ts';
import type { Term } from './query.ts';

/** The text cut where matches begin and end, each piece with whether it matched. */
export function inPieces(text: string, terms: readonly Term[]): [text: string, matched: boolean][] {
  const characters = [...text];
  const matched = new Uint8Array(characters.length);
  for (const [start, end] of matchesIn(characters, terms).flat()) matched.fill(1, start, end);
  const pieces: [string, boolean][] = [];
  for (let start = 0; start < characters.length; ) {
    const isMatch = matched[start] === 1;
    const change = matched.indexOf(isMatch ? 0 : 1, start);
    const end = change < 0 ? characters.length : change;
    pieces.push([characters.slice(start, end).join(''), isMatch]);
    start = end;
  }
  return pieces;
}
