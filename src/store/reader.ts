import { Fault } from '../domain/fault.ts';
import { findAccesses } from './accesses.ts';
import { Database, storeFault } from './database.ts';
import { findInputs } from './inputs.ts';
import { findMemories, getMemory } from './memories.ts';
import { PictureFiles } from './picture-files.ts';
import { activity, latest } from './reading/activity.ts';
import { day } from './reading/day.ts';
import { DiskMeter } from './reading/disk-use.ts';
import { findElements, frameElements } from './reading/elements.ts';
import {
  frameDetails,
  framesDuring,
  type NextFrameQuery,
  nextFrame,
  pictureRecords,
} from './reading/frames.ts';
import { findParsed } from './reading/parsed.ts';
import { presenceStates } from './reading/presence.ts';
import { search } from './reading/search.ts';
import { findTranscripts } from './transcripts.ts';
import type { StorePaths } from './writer.ts';

/**
 * The table of queries, on a read-only connection. The events that the store's actor takes derive from it. Each
 * query sees one snapshot and then lets go of it, so the WAL can be emptied.
 */
export function createReader(paths: StorePaths) {
  const files = new PictureFiles(paths.pictures);
  const disk = new DiskMeter(paths);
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
  const readRecords = query((db, frameId: number) => pictureRecords(db, files, frameId));
  return {
    search: query(search),
    findTranscripts: query(findTranscripts),
    findElements: query(findElements),
    frameElements: query(frameElements),
    findParsed: query(findParsed),
    findInputs: query(findInputs),
    findMemories: query(findMemories),
    getMemory: query(getMemory),
    findAccesses: query(findAccesses),
    activity: query(activity),
    day: query(day),
    frameDetails: query(frameDetails),
    framesDuring: query(framesDuring),
    nextFrame: query((db, input: NextFrameQuery) => nextFrame(db, files, input)),
    /** The records from which a frame's picture is rebuilt. */
    pictureRecords(frameId: number): Uint8Array[] {
      try {
        return readRecords(frameId);
      } catch (error) {
        // A forget may have moved the frame to a new chain between the snapshot and the file.
        if (error instanceof Fault && error.code === 'gone') return readRecords(frameId);
        throw error;
      }
    },
    presenceStates: query(presenceStates),
    lastFrameAt: query((db, _: undefined) => latest(db, 'frames')),
    diskUse: (_: undefined) => disk.measure(),
    close: (): void => connection?.close(),
  };
}

export type StoreReader = ReturnType<typeof createReader>;
