import { type Failure, RemoteFailure, sanitise } from './reports/sanitise.ts';

export type FaultCode =
  | 'invalid_arguments'
  | 'invalid_setting'
  | 'invalid_state'
  | 'unauthorized'
  | 'not_found'
  | 'gone'
  | 'too_large'
  | 'no_display'
  | 'unsupported_platform'
  | 'paused'
  | 'locked'
  | 'sealed'
  | 'timeout'
  | 'cancelled'
  | 'unavailable'
  | 'upstream'
  | 'internal';

/** The one error type that callers see. Its message names the cause and the way out. */
export class Fault extends Error {
  override readonly name = 'Fault';
  readonly code: FaultCode;

  constructor(code: FaultCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function toFault(error: unknown): Fault {
  if (error instanceof Fault) return error;
  return new Fault('internal', messageOf(error), { cause: error });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function systemCode(error: unknown): unknown {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}

/** A result that survives a thread, process or socket boundary, where an error would lose its code. */
export type Outcome<T> =
  { readonly value: T } | { readonly fault: { code: FaultCode; message: string; failure?: Failure } };

export async function toOutcome<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await work() };
  } catch (error) {
    const { code, message } = toFault(error);
    return { fault: { code, message, failure: sanitise(error) } };
  }
}

export function fromOutcome<T>(outcome: Outcome<T>): T {
  if (!('fault' in outcome)) return outcome.value;
  const { code, message, failure } = outcome.fault;
  throw new Fault(code, message, { cause: failure && new RemoteFailure(failure) });
}
