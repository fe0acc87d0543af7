import { type AnyActorLogic, fromCallback } from 'xstate';
import { Fault, messageOf } from '../domain/fault.ts';
import { supervisorMachine, type WorkerRequest } from '../machines/supervisor.ts';
import { forward, type Remote } from './remote.ts';

export interface WorkerPlan {
  readonly title: string;
  readonly idleMs: number;
  readonly start: (title: string) => Remote;
  /** For a worker that can hang in native code: a request that passes its deadline ends it. */
  readonly watchdog?: boolean;
}

/** Far more than all clients together have in flight. Past it, callers are told to wait rather than queued. */
const MAX_PENDING = 64;

/** Gives the supervisor chart its workers, and knows when the last of them has really gone. */
export class Workers {
  /** Requests that were refused because a worker's queue was full. */
  refused = 0;
  readonly #alive = new Map<Remote, string>();
  readonly #onDeath: (title: string, cause: unknown) => void;

  constructor(onDeath: (title: string, cause: unknown) => void) {
    this.#onDeath = onDeath;
  }

  supervise({ title, idleMs, start, watchdog }: WorkerPlan): AnyActorLogic {
    const worker = fromCallback<WorkerRequest>(({ receive, sendBack }) => {
      const remote = start(title);
      let pending = 0;
      let gone = false;
      this.#alive.set(remote, title);
      void remote.ended.then((cause) => {
        this.#alive.delete(remote);
        if (!gone) this.#onDeath(title, cause);
        if (!gone) sendBack({ type: 'died', cause: messageOf(cause) });
        gone = true;
      });
      receive(({ request }) => {
        const { call, reply } = request;
        if (pending >= MAX_PENDING) {
          this.refused++;
          return reply.reject(
            new Fault('unavailable', `The ${title} has too many requests waiting. Try again shortly.`),
          );
        }
        pending++;
        const bark = (): void => {
          if (call.signal.reason instanceof Fault && call.signal.reason.code === 'timeout') remote.close();
        };
        if (watchdog) call.signal.addEventListener('abort', bark);
        void forward(remote, title, request).then(() => {
          if (--pending === 0 && !gone) sendBack({ type: 'drained' });
        });
      });
      return () => {
        gone = true;
        remote.close();
      };
    });
    return supervisorMachine({ title, idleMs }).provide({ actors: { worker } });
  }

  /** Waits for the workers with this title, or for all. */
  async ended(title?: string): Promise<void> {
    await Promise.all([...this.#alive].map(([remote, its]) => (title ?? its) === its && remote.ended));
  }
}
