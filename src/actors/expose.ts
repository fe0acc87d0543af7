import { parentPort } from 'node:worker_threads';
import { expose as exposeOn } from 'comlink';
import { toOutcome } from '../domain/fault.ts';
import { logFailure } from '../telemetry/log.ts';
import { ownUsage } from '../telemetry/usage.ts';
import { type Exposed, endpointOf, type WorkerAnswer } from './endpoint.ts';

/** The far side of an `Address`: its types were checked where the request was made. */
export async function runFrom(table: object, type: string, input: unknown): Promise<WorkerAnswer> {
  const started = performance.now();
  const outcome = await toOutcome(() => Reflect.get(table, type)?.(input));
  return { ...outcome, ms: performance.now() - started };
}

/** Serves a table of functions to the daemon, from a thread or a child process. */
export function expose(table: object): void {
  const port = parentPort;
  if (port) {
    const exposed: Exposed = { handle: (type, input) => runFrom(table, type, input) };
    exposeOn(
      exposed,
      endpointOf(port, (message) => port.postMessage(message)),
    );
    return;
  }
  // A child must not outlive the daemon, and native code may be holding up a normal exit.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  // Node would print the message, which may quote the screen, and stderr is the log.
  process.on('uncaughtException', (error) => {
    logFailure('child.crashed', error);
    process.exit(1);
  });
  const exposed: Exposed = {
    handle: async (type, input) => ({ ...(await runFrom(table, type, input)), usage: ownUsage() }),
  };
  exposeOn(
    exposed,
    endpointOf(process, (message) => process.send?.(message, () => {})),
  );
}
