import { expose } from '../actors/expose.ts';
import type { Listener } from '../adapters/input/listener.ts';
import { openInput } from '../adapters/input/open-input.ts';
import type { Terms } from '../domain/input/act.ts';

let listener: Promise<Listener> | undefined;

const table = {
  /** The first terms hold for the life of the process. Other terms get another process. */
  async take({ terms, waitMs }: { terms: Terms; waitMs: number }) {
    listener ??= openInput(terms, () => process.exit());
    return (await listener).take(waitMs);
  },
};

export type InputWorker = typeof table;
expose(table);
