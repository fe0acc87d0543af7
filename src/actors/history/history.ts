import type { AnyActorLogic } from 'xstate';
import type { Call } from '../../domain/request.ts';
import { cancelFlag } from '../../domain/search/cancel-flag.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import type { HistoryProtocol } from '../protocols.ts';
import { service } from '../service.ts';
import { addFrames } from './add-frames.ts';
import { search } from './search.ts';
import { rebuild, recorderNow } from './sources.ts';

/** What was recorded: answers that are put together from the store, the pool and the recorder. */
export function historyActor(actors: Directory, rewrites: () => number): AnyActorLogic {
  return service<HistoryProtocol>(() => {
    let lastFrame: { readonly version: string; readonly at: number | undefined } | undefined;
    const lastFrameAt = async (_: undefined, call: Call): Promise<number | undefined> => {
      // Remembered until frames are added or erased, so that a status line does not keep the reader's thread alive.
      const { stored } = await ask(actors.pipeline, 'report', undefined);
      const version = `${stored} ${rewrites()}`;
      if (lastFrame?.version !== version)
        lastFrame = { version, at: await ask(actors.storeReader, 'lastFrameAt', undefined, call) };
      return lastFrame.at;
    };
    return {
      lastFrameAt,
      search: (request, call) => search(actors, request, call),
      elements: (query, call) =>
        ask(actors.storeReader, 'findElements', { ...query, cancelled: cancelFlag(call.signal) }, call),
      parsed: (query, call) =>
        ask(actors.storeReader, 'findParsed', { ...query, cancelled: cancelFlag(call.signal) }, call),
      inputs: (query, call) =>
        ask(actors.storeReader, 'findInputs', { ...query, cancelled: cancelFlag(call.signal) }, call),
      picture: ({ frameId, ...how }, call) => rebuild(actors, frameId, how, call),
      async activity(query, call) {
        const { seenUntil, state } = await recorderNow(actors);
        return {
          ...(await ask(actors.storeReader, 'activity', { ...query, seenUntil }, call)),
          recorder: state,
        };
      },
      async addFrames(request, call) {
        const added = await addFrames(actors, request, call);
        lastFrame = undefined;
        return added;
      },
    };
  });
}
