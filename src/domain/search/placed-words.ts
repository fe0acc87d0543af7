import { type StoredLine, UNPLACED } from './matches.ts';

/** Each word of a line, with the space after it and its width in pixels. None if the line's place is not known. */
export function placedWords({ text, box, wordStarts }: StoredLine): [text: string, width: number][] {
  const starts = (wordStarts.match(/../g) ?? []).map((digits) => Number.parseInt(digits, 16));
  if (starts[0] === UNPLACED) return [];
  const edge = (word: number): number => Math.round(((starts[word] ?? 255) / 255) * box.width);
  return text.split(/(?<= )/).map((word, index) => [word, edge(index + 1) - edge(index)]);
}
