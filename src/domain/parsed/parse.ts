import type { ParsedRecord, ParseInput } from './record.ts';

type Parser = (input: ParseInput) => ParsedRecord[];

const PARSERS: readonly Parser[] = [];

/** The records in a window's tree. An unknown layout gives none. */
export function parseTree(input: ParseInput): ParsedRecord[] {
  return PARSERS.flatMap((parse) => parse(input));
}
