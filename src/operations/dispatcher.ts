import { ask } from '../actors/ask.ts';
import type { Directory } from '../actors/directory.ts';
import { Fault, toFault } from '../domain/fault.ts';
import type { Call } from '../domain/request.ts';
import { log } from '../telemetry/log.ts';
import { traced } from '../telemetry/tracing.ts';
import type { Answer, Caller, Context, Operation } from './operation.ts';

export interface Dispatch extends Omit<Call, 'trace'> {
  readonly operation: Operation;
  readonly arguments: Readonly<Record<string, unknown>>;
  readonly caller: Caller;
  readonly requestId: string;
  /** Where a stream's values go. */
  readonly emit?: (value: unknown) => void;
}

export function mayCall({ access: needed = 'full' }: Operation, { access }: Caller): boolean {
  return access === 'full' || access === needed;
}

export function authorise(operation: Operation, caller: Caller): void {
  if (!mayCall(operation, caller)) {
    throw new Fault(
      'unauthorized',
      'unauthorized: send "Authorization: Bearer <key>" with the key from `afterimage auth token`.',
    );
  }
  if (operation.effect === 'control' && caller.transport !== 'cli' && caller.transport !== 'page') {
    throw new Fault(
      'unauthorized',
      'unauthorized: only the user can do this, with the afterimage command or on its page.',
    );
  }
}

/** The one way from any transport to the actors. It authorises, validates and traces, and throws only `Fault`. */
export class Dispatcher {
  readonly #actors: Directory;
  readonly #url: () => string;

  constructor(actors: Directory, url: () => string) {
    this.#actors = actors;
    this.#url = url;
  }

  async dispatch({
    operation,
    arguments: given,
    caller,
    requestId,
    signal,
    progress,
    emit = () => {},
  }: Dispatch): Promise<Answer> {
    const attributes = { 'afterimage.request_id': requestId, 'afterimage.transport': caller.transport };
    try {
      return await traced(operation.name, undefined, attributes, (trace) => {
        authorise(operation, caller);
        const context: Context = {
          caller,
          actors: this.#actors,
          url: this.#url(),
          emit,
          signal,
          ask: (address, type, input, deadlineMs) =>
            ask(address, type, input, { signal, progress, trace, deadlineMs }),
        };
        return operation.perform(given, context);
      });
    } catch (error) {
      const fault = toFault(error);
      if (fault.code === 'internal')
        log('operation.failed', { operation: operation.name, cause: fault.message });
      throw fault;
    }
  }

  /** A client has attached, with these variables of its environment. */
  async welcome(env: Readonly<Record<string, string>>): Promise<void> {
    await ask(this.#actors.screen, 'offerDisplay', env);
  }

  /** A client has left, and whatever was kept for it goes. */
  async farewell({ id }: Caller): Promise<void> {
    await Promise.allSettled([
      ask(this.#actors.capture, 'clientLeft', id),
      ask(this.#actors.live, 'clientLeft', id),
    ]);
  }
}
