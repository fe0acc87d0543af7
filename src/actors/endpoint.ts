import type { Endpoint } from 'comlink';
import type { Outcome } from '../domain/fault.ts';

/** What every worker exposes. Errors travel as outcomes, since Comlink would drop their codes. */
export interface Exposed {
  handle(type: string, input: unknown): Promise<Outcome<unknown>>;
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
