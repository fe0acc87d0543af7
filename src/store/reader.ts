import type { TimeRange } from '../domain/time/parse.ts';
import { Database, storeFault } from './database.ts';
import { findMemories, getMemory } from './memories.ts';
import { PictureFiles } from './picture-files.ts';
import { activity, latest, presenceDuring } from './reading/activity.ts';
import {
  frameDetails,
  framesDuring,
  type NextFrameQuery,
  nextFrame,
  pictureRecords,
} from './reading/frames.ts';
import { search } from './reading/search.ts';
import { findTranscripts } from './transcripts.ts';
import type { StorePaths } from './writer.ts';

/**
 * The table of queries, on a read-only connection. The events that the store's actor takes derive from it. Each
 * query sees one snapshot and then lets go of it, so the WAL can be emptied.
 */
export function createReader(paths: StorePaths) {
  const files = new PictureFiles(paths.pictures);
  let connection: Database | undefined;
  const query =
    <Input, Output>(work: (db: Database, input: Input) => Output) =>
    (input: Input): Output => {
      try {
        connection ??= new Database(paths.database, { readOnly: true });
        const db = connection;
        return db.transaction('deferred', () => work(db, input));
      } catch (error) {
        throw storeFault(error);
      }
    };
  return {
    search: query(search),
    findTranscripts: query(findTranscripts),
    findMemories: query(findMemories),
    getMemory: query(getMemory),
    activity: query(activity),
    frameDetails: query(frameDetails),
    framesDuring: query(framesDuring),
    nextFrame: query((db, input: NextFrameQuery) => nextFrame(db, files, input)),
    /** The records from which a frame's picture is rebuilt. */
    pictureRecords: query((db, frameId: number) => pictureRecords(db, files, frameId)),
    /** What the recorder saw of the user during a range. None means that it was not recording. */
    presenceStates: query((db, { start = 0, end = Number.MAX_SAFE_INTEGER }: TimeRange) => {
      // Whether there was any of a state is settled by the newest spans, so a year's are not all read.
      const from = db.get<{ at: number }>(
        'SELECT started_at AS at FROM presence WHERE started_at <= ? ORDER BY 1 DESC LIMIT 1 OFFSET 2000',
        end,
      );
      return [
        ...new Set(
          presenceDuring(db, { start: Math.max(start, from?.at ?? 0), end }).map(({ state }) => state),
        ),
      ];
    }),
    lastFrameAt: query((db, _: undefined) => latest(db, 'frames')),
    close: (): void => connection?.close(),
  };
}

export type StoreReader = ReturnType<typeof createReader>;
