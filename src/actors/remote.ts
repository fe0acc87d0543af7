import { fork } from 'node:child_process';
import { Worker } from 'node:worker_threads';
import { type Remote as Wrapped, wrap } from 'comlink';
import { Fault, fromOutcome, messageOf } from '../domain/fault.ts';
import { type AnyRequest, answer, type Protocol } from '../domain/request.ts';
import type { Address } from './ask.ts';
import { type Exposed, endpointOf } from './endpoint.ts';

/** A thread or child process. Unlike Comlink's own, its calls all fail when it dies. */
export interface Remote {
  call(type: string, input: unknown): Promise<unknown>;
  /** Gives the cause once it has gone, for whatever reason. */
  readonly ended: Promise<string>;
  close(): void;
}

export function workerUrl(name: string): URL {
  return new URL(`../workers/${name}.js`, import.meta.url);
}

function remoteOver(title: string, proxy: Wrapped<Exposed>, ended: Promise<string>): Omit<Remote, 'close'> {
  const pending = new Set<(fault: Fault) => void>();
  let death: Fault | undefined;
  void ended.then((cause) => {
    death = new Fault(
      'unavailable',
      `The ${title} stopped during the call (${cause}). It restarts by itself: try again.`,
    );
    for (const reject of pending) reject(death);
  });
  const call = (type: string, input: unknown): Promise<unknown> =>
    new Promise((resolve, reject) => {
      if (death) throw death;
      pending.add(reject);
      proxy
        .handle(type, input)
        .then(fromOutcome)
        .then(resolve, reject)
        .finally(() => pending.delete(reject));
    });
  return { call, ended };
}

export function startThread(title: string, name: string, workerData?: unknown): Remote {
  const worker = new Worker(workerUrl(name), { workerData, name });
  const ended = new Promise<string>((resolve) => {
    let cause: string | undefined;
    worker.on('error', (error) => {
      cause = messageOf(error);
    });
    worker.once('exit', (code) => resolve(cause ?? `exit code ${code}`));
  });
  const remote = remoteOver(title, wrap(endpointOf(worker, (message) => worker.postMessage(message))), ended);
  // Ending a thread in the middle of native work aborts the whole process, so it is asked to finish first.
  const terminate = (): void => void worker.terminate();
  return { ...remote, close: () => void remote.call('close', undefined).then(terminate, terminate) };
}

export function startChild(title: string, name: string, env: NodeJS.ProcessEnv, execArgv: string[]): Remote {
  const child = fork(workerUrl(name), {
    env,
    execArgv,
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(messageOf(error)));
    child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
  });
  const proxy = wrap<Exposed>(endpointOf(child, (message) => child.send(message, () => {})));
  return { ...remoteOver(title, proxy, ended), close: () => void child.kill('SIGKILL') };
}

/** For a worker that serves one request and needs no supervisor. */
export function addressOf<P extends Protocol<P>>(name: string, remote: Remote): Address<P> {
  const send = ({ type, input, reply }: Omit<AnyRequest, 'type'> & { type: PropertyKey }): void =>
    void answer(reply, () => remote.call(String(type), input));
  return { name, send };
}
