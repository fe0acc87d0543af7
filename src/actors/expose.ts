import { parentPort } from 'node:worker_threads';
import { expose as exposeOn } from 'comlink';
import { type Outcome, toOutcome } from '../domain/fault.ts';
import { type Exposed, endpointOf } from './endpoint.ts';

/** The far side of an `Address`: its types were checked where the request was made. */
export function runFrom(table: object, type: string, input: unknown): Promise<Outcome<unknown>> {
  return toOutcome(() => Reflect.get(table, type)?.(input));
}

/** Serves a table of functions to the daemon, from a thread or a child process. */
export function expose(table: object): void {
  const exposed: Exposed = { handle: (type, input) => runFrom(table, type, input) };
  const port = parentPort;
  if (port) {
    exposeOn(
      exposed,
      endpointOf(port, (message) => port.postMessage(message)),
    );
    return;
  }
  // A child must not outlive the daemon, and native code may be holding up a normal exit.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  exposeOn(
    exposed,
    endpointOf(process, (message) => process.send?.(message, () => {})),
  );
}
