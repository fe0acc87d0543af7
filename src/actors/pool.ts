import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import { Fault, messageOf } from '../domain/fault.ts';
import { type Remote, workerUrl } from './remote.ts';

/** Recording needs one thread. A second keeps a live call from waiting behind it, and more would only cost memory. */
const MAX_THREADS = 2;
/** The second thread goes soon after a burst. The supervisor releases the whole pool when none is used. */
const SPARE_THREAD_MS = 5000;

/** The Piscina pool, as one more worker for the supervisor, which also bounds its queue. */
export function startPool(title: string): Remote {
  const pool = new Piscina({
    filename: workerUrl('pool').href,
    minThreads: 1,
    maxThreads: Math.min(MAX_THREADS, availableParallelism()),
    idleTimeout: SPARE_THREAD_MS,
    // Blocking on atomics would keep an idle thread from collecting the frames that it was sent.
    atomics: 'disabled',
    recordTiming: false,
  });
  const ended = new Promise<unknown>((resolve) => {
    pool.once('close', () => resolve('closed'));
    pool.on('error', (error) => {
      resolve(error);
      void pool.destroy();
    });
  });
  return {
    // No signal is passed: aborting a task would kill its thread, perhaps inside native code.
    call: (type, input) =>
      pool.run({ type, input }).catch((error: unknown) => {
        throw new Fault('unavailable', `The ${title} failed (${messageOf(error)}). Try again.`);
      }),
    ended,
    close: () => void pool.close(),
  };
}
