import { Fault } from '../../domain/fault.ts';

export interface Stoppable {
  /** Another thread sets its one word to stop the search. */
  readonly cancelled?: Int32Array;
}

export function stopIfCancelled({ cancelled }: Stoppable): void {
  if (cancelled && Atomics.load(cancelled, 0)) throw new Fault('cancelled', 'The search was stopped.');
}
