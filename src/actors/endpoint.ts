import type { Endpoint } from 'comlink';
import type { Outcome } from '../domain/fault.ts';
import type { Usage } from '../telemetry/usage.ts';

/** Errors travel as outcomes, since Comlink would drop their codes. */
export type WorkerAnswer = Outcome<unknown> & {
  /** The work alone, without its wait in a queue. The daemon makes the span. */
  readonly ms: number;
  /** From a child process. */
  readonly usage?: Usage;
};

/** What every worker exposes. */
export interface Exposed {
  handle(type: string, input: unknown): Promise<WorkerAnswer>;
}

/** Comlink's view of a thread's port or a child's IPC channel. */
export function endpointOf(
  messages: { on(event: 'message', listener: (data: unknown) => void): unknown },
  post: (message: object) => void,
): Endpoint {
  type Listener = (event: { data: unknown }) => void;
  const listeners = new Set<Listener>();
  messages.on('message', (data: unknown) => {
    for (const listener of listeners) listener({ data });
  });
  return {
    postMessage: post,
    addEventListener: (_type: string, listener: Listener) => listeners.add(listener),
    removeEventListener: (_type: string, listener: Listener) => listeners.delete(listener),
  };
}
