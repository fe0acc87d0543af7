import type { Call } from '../../domain/request.ts';
import type { Circumstances } from '../../domain/search/why-empty.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import type { HistoryProtocol, PictureRequest } from '../protocols.ts';

export async function rebuild(
  { storeReader, pool }: Directory,
  frameId: number,
  how: PictureRequest,
  call: Call,
): Promise<HistoryProtocol['picture']['output']> {
  const records = await ask(storeReader, 'pictureRecords', frameId, call);
  return ask(pool, 'rebuildFrame', { records, ...how }, call);
}

/** What the recorder knows that the store does not yet. */
export async function recorderNow(
  actors: Directory,
): Promise<NonNullable<Circumstances['current']> & { seenUntil?: number }> {
  const [recorder, pipeline] = await Promise.all([
    ask(actors.recorder, 'status', undefined),
    ask(actors.pipeline, 'report', undefined),
  ]);
  // With nothing waiting, the last stored frames are what the screen shows now.
  const caughtUp = recorder.state === 'recording' && pipeline.backlog === 0 && pipeline.problem === undefined;
  return { ...recorder, pipeline, seenUntil: caughtUp ? Date.now() : pipeline.storedUntil };
}
