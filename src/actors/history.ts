import type { AnyActorLogic } from 'xstate';
import { messageOf } from '../domain/fault.ts';
import { imageAllowance } from '../domain/live/result-size.ts';
import type { Call } from '../domain/request.ts';
import type { Hit } from '../domain/search/hit.ts';
import { whyEmpty } from '../domain/search/why-empty.ts';
import type { PoolWorker } from '../workers/pool.ts';
import { ask } from './ask.ts';
import type { Directory } from './directory.ts';
import type { HistoryProtocol, SearchResult } from './protocols.ts';
import { service } from './service.ts';

type RenderOptions = Parameters<PoolWorker['rebuildFrame']>[0]['options'];

/** Whole pictures in one JSON reply: some 30 MB of base64. */
const MAX_WHOLE_PICTURES = 100;
/** A range that ends this recently is about the present. */
const RECENT_MS = 60_000;

/** Creates or migrates the store before its first use, and tries again at the next if that fails. */
export function storeOpener(actors: Directory): () => Promise<void> {
  let opened: Promise<void> | undefined;
  return () => {
    opened ??= ask(actors.storeWriter, 'recover', undefined).catch((error: unknown) => {
      opened = undefined;
      throw error;
    });
    return opened;
  };
}

async function rebuild(
  { storeReader, pool }: Directory,
  frameId: number,
  options: RenderOptions,
  call: Call,
) {
  const records = await ask(storeReader, 'pictureRecords', frameId, call);
  return ask(pool, 'rebuildFrame', { records, options }, call);
}

async function withPictures(actors: Directory, hits: readonly Hit[], kind: 'fitted' | 'whole', call: Call) {
  const { count, ...limits } =
    kind === 'fitted' ? imageAllowance(hits.length) : { count: MAX_WHOLE_PICTURES };
  const shown: SearchResult['hits'][number][] = [];
  for (const hit of hits.slice(0, count)) {
    const extra = await rebuild(actors, hit.frameId, { format: 'jpeg', ...limits }, call).then(
      ({ picture }) => ({ picture }),
      (error: unknown) => ({ pictureProblem: messageOf(error) }),
    );
    shown.push({ ...hit, ...extra });
  }
  return [...shown, ...hits.slice(count)];
}

async function search(
  actors: Directory,
  request: HistoryProtocol['search']['input'],
  call: Call,
): Promise<SearchResult> {
  const [recorder, pipeline] = await Promise.all([
    ask(actors.recorder, 'status', undefined),
    ask(actors.pipeline, 'report', undefined),
  ]);
  const now = Date.now();
  // With nothing waiting, the last stored frames are what the screen shows now.
  const caughtUp = recorder.state === 'recording' && pipeline.backlog === 0 && pipeline.problem === undefined;
  const cancelled = new Int32Array(new SharedArrayBuffer(4));
  call.signal.addEventListener('abort', () => Atomics.store(cancelled, 0, 1));
  const seenUntil = caughtUp ? now : pipeline.storedUntil;
  const page = await ask(actors.storeReader, 'search', { ...request, seenUntil, cancelled }, call);
  if (page.total > 0) {
    return request.pictures
      ? { ...page, hits: await withPictures(actors, page.hits, request.pictures, call) }
      : page;
  }
  const { start, end = now } = request;
  const states = await ask(actors.storeReader, 'presenceStates', { start, end }, call);
  if (end < now - RECENT_MS) return { ...page, whyEmpty: whyEmpty({ states }) };
  // The span that is going on is written only now and then.
  const ongoing = { recording: 'active', locked: 'locked' } as const;
  const present =
    (start ?? now) <= now && (recorder.state === 'recording' || recorder.state === 'locked')
      ? [ongoing[recorder.state]]
      : [];
  return {
    ...page,
    whyEmpty: whyEmpty({ states: [...states, ...present], current: { ...recorder, pipeline } }),
  };
}

/** What was recorded: searches and pictures, put together from the store and the pool. */
export function historyActor(actors: Directory, openStore: () => Promise<void>): AnyActorLogic {
  return service<HistoryProtocol>(() => {
    let lastFrameAt: { readonly stored: number; readonly at: number | undefined } | undefined;
    return {
      search: (request, call) => openStore().then(() => search(actors, request, call)),
      picture: ({ frameId, format }, call) =>
        openStore().then(() => rebuild(actors, frameId, { format }, call)),
      async lastFrameAt(_, call) {
        // Remembered until a frame is added, so that a status line does not keep the reader's thread alive.
        const { stored } = await ask(actors.pipeline, 'report', undefined);
        if (lastFrameAt?.stored === stored) return lastFrameAt.at;
        await openStore();
        lastFrameAt = { stored, at: await ask(actors.storeReader, 'lastFrameAt', undefined, call) };
        return lastFrameAt.at;
      },
    };
  });
}
