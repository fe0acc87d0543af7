import type { Criteria } from '../../domain/forgetting.ts';
import type { Database } from '../database.ts';

/** Numbers only: keys are written to disk, where the words that chose them must never be. */
type Key = number | readonly number[];

export interface Match<K extends Key = Key> {
  readonly key: K;
  readonly at: number;
  readonly until?: number;
  readonly app?: string;
  /** Neighbouring matches of one group are cheaper to erase together, and count as one in a batch. */
  readonly group?: number;
  /** What a preview may quote. It is asked of only a few. */
  readonly quote?: () => string;
}

interface Declaration<K extends Key> {
  /** How many keys or groups one transaction erases. Recording waits for that long. */
  readonly batchSize: number;
  select(db: Database, criteria: Criteria): Iterable<Match<K>>;
  /** Leaves the store whole, and passes over what has gone already. */
  erase(db: Database, keys: readonly K[]): void;
}

/** How one kind of content is found and erased. */
export interface Content extends Omit<Declaration<Key>, 'erase'> {
  erase(db: Database, keysAsJson: string): void;
}

export function defineContent<K extends Key>(declaration: Declaration<K>): Content {
  return { ...declaration, erase: (db, keys) => declaration.erase(db, JSON.parse(keys)) };
}

export function boundsOf({ start, end }: Criteria): [start: number, end: number] {
  return [start ?? Number.MIN_SAFE_INTEGER, end ?? Number.MAX_SAFE_INTEGER];
}

/** A line of a terminal. */
export const QUOTE_LENGTH = 100;
