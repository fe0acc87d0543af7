import type { Shot } from '../../domain/screen/source.ts';
import type { TextLine } from '../../domain/text/line.ts';
import { type AskOptions, ask } from '../ask.ts';
import type { Directory } from '../directory.ts';

/** A dense 4K screen with cold caches, at low priority on a busy machine. */
export const READ_DEADLINE_MS = 120_000;

/** Reads a live picture with the recorder's own reader, and so with its caches. */
export function readText(
  actors: Directory,
  { bitmap, panes }: Pick<Shot, 'bitmap' | 'panes'>,
  call: AskOptions,
): Promise<TextLine[]> {
  const request = { bitmap, panes: panes.map(({ box }) => box) };
  return ask(actors.textReader, 'read', request, { ...call, deadlineMs: READ_DEADLINE_MS });
}
