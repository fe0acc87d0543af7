import { type Rect, shift } from '../pixels/rect.ts';
import type { TextLine } from '../text/line.ts';
import { fold } from './fold.ts';
import { indexOfTerm, type Term } from './query.ts';

/** In code points, the end excluded. */
export type Span = readonly [start: number, end: number];

/** Folding changes lengths beyond ASCII. There, each unit of the folded text remembers the character that it came from. */
function foldTraced(characters: readonly string[]): { folded: string; origins?: number[] } {
  const text = characters.join('');
  if (/^\p{ASCII}*$/u.test(text)) return { folded: text.toLowerCase() };
  let folded = '';
  const origins: number[] = [];
  for (const [index, character] of characters.entries()) {
    folded += character < '\x80' ? character.toLowerCase() : fold(character);
    while (origins.length < folded.length) origins.push(index);
  }
  return { folded, origins };
}

/** For each term, where it occurs. */
export function matchesIn(characters: readonly string[], terms: readonly Term[]): Span[][] {
  if (terms.length === 0) return [];
  const { folded, origins } = foldTraced(characters);
  return terms.map((term) => {
    const spans: Span[] = [];
    const { length } = term.text;
    for (let at = indexOfTerm(folded, term); at >= 0; at = indexOfTerm(folded, term, at + length)) {
      spans.push([origins?.[at] ?? at, (origins?.[at + length - 1] ?? at + length - 1) + 1]);
    }
    return spans;
  });
}

export interface PlacedText {
  readonly text: string;
  readonly box: Rect;
  readonly confidence: number;
}

/** The only word start of text that a caller gave, whose place in its frame nobody knows. */
export const UNPLACED = 255;

/** A stored line, which knows where its words begin, in 255ths of its width. */
export interface StoredLine extends PlacedText {
  /** In hex, two digits a word. */
  readonly wordStarts: string;
  readonly fromTree?: boolean;
}

/** Where each character begins, and the last ends, in pixels. Inside a word that is estimated. */
function edgesOf({ text, box, wordStarts }: StoredLine): number[] {
  const words = text.split(/(?<= )/);
  const starts = (wordStarts.match(/../g) ?? []).map((digits) => Number.parseInt(digits, 16));
  const edges = words.flatMap((word, index) => {
    const [from = 0, to = 0] = [starts[index] ?? 0, starts[index + 1] ?? 255].map(
      (share) => (share / 255) * box.width,
    );
    // Chinese characters are twice as wide as Latin ones.
    const widths = [...word].map((character) => ((character.codePointAt(0) ?? 0) >= 0x2e80 ? 2 : 1));
    const total = widths.reduce((sum: number, width) => sum + width, 0);
    let before = 0;
    return widths.map((width) => {
      before += width;
      return Math.round(from + ((to - from) * (before - width)) / total);
    });
  });
  return [...edges, box.width];
}

export function isPlaced({ wordStarts }: StoredLine): boolean {
  return Number.parseInt(wordStarts.slice(0, 2), 16) !== UNPLACED;
}

export function asTextLine(line: StoredLine): TextLine {
  return { ...line, offsets: edgesOf(line).slice(0, -1) };
}

/** Each occurrence of a term in the lines, with its place in the frame. */
export function locate(lines: readonly StoredLine[], terms: readonly Term[]): PlacedText[] {
  return lines.flatMap((line) => {
    if (!isPlaced(line)) return [];
    const folded = fold(line.text);
    if (!terms.some(({ text }) => folded.includes(text))) return [];
    const [characters, edges] = [[...line.text], edgesOf(line)];
    return matchesIn(characters, terms)
      .flat()
      .map(([start, end]) => {
        const [left = 0, right = 0] = [edges[start], edges[end]];
        const box = { ...shift(line.box, left, 0), width: Math.max(1, right - left) };
        return { text: characters.slice(start, end).join(''), box, confidence: line.confidence };
      });
  });
}
