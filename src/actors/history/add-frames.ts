import { messageOf } from '../../domain/fault.ts';
import { whole } from '../../domain/pixels/rect.ts';
import type { Call } from '../../domain/request.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import type { HistoryProtocol } from '../protocols.ts';

/** For a frame that has no picture to give it a size. */
const NO_SIZE = { width: 1, height: 1 };

/** Stores the frames that a caller gives. One whose picture cannot be read keeps its text. */
export async function addFrames(
  actors: Directory,
  { device, frames }: HistoryProtocol['addFrames']['input'],
  call: Call,
): Promise<HistoryProtocol['addFrames']['output']> {
  const problems: string[] = [];
  const instants = [];
  for (const { path, at, app, title, focused, text, tags } of frames) {
    const picture = await ask(actors.pool, 'encodeFile', path, call).catch((error: unknown) => {
      call.signal.throwIfAborted();
      problems.push(messageOf(error));
      return undefined;
    });
    const size = picture?.size ?? NO_SIZE;
    const box = whole(size);
    const panes = [{ windowId: 1, app, title, focused, furniture: false, box }];
    // As one line, so that the text comes back exactly as it was given.
    const lines = text === '' ? [] : [{ text, box, confidence: 1, offsets: [] }];
    instants.push({ monitor: device, at, size, panes, lines, picture, tags });
  }
  const ids = await ask(actors.storeWriter, 'addInstants', instants, call);
  for (const id of ids) await ask(actors.events, 'frameStored', id);
  return { ids, problems };
}
