/**
 * What may be said of a failure in a log or a report. A message can quote a title, a query or a path, and no pattern
 * can tell those from the words around them. So nothing is removed from it: what is known to be harmless is picked out.
 */
export interface Failure {
  readonly type: string;
  /** Error codes and the fixed phrases of the system, SQLite and V8. */
  readonly cause: string;
  /** Places in our own code and its packages, innermost first. */
  readonly stack: readonly string[];
}

const SYSTEM_CODES =
  'ACCES ADDRINUSE ADDRNOTAVAIL AGAIN BADF BUSY CONNREFUSED CONNRESET DQUOT EXIST INVAL IO ISDIR MFILE NAMETOOLONG NFILE NOENT NOMEM NOSPC NOTDIR NOTEMPTY PERM PIPE ROFS TIMEDOUT';
const SIGNALS = 'ABRT BUS FPE HUP ILL INT KILL SEGV TERM TRAP';
const PHRASES = [
  `E(${SYSTEM_CODES.replaceAll(' ', '|')})`,
  `SIG(${SIGNALS.replaceAll(' ', '|')})`,
  'exit code \\d{1,3}',
  'database or disk is full',
  'database (table )?is locked',
  'database disk image is malformed',
  'file is not a database',
  'disk I/O error',
  'unable to open database file',
  'attempt to write a readonly database',
  '(UNIQUE|NOT NULL|CHECK) constraint failed',
  'Cannot (read|set) properties of (undefined|null)',
  'Cannot find (module|package)',
  'is not (a function|iterable|valid JSON)',
  'Maximum call stack size exceeded',
  'allocation failed',
  'out of (memory|range|bounds)',
  'did not (answer|start in time)',
  'could not start',
  'stopped during the call',
];
const HARMLESS = new RegExp(`\\b(${PHRASES.join('|')})\\b`, 'g');
/** From the last `dist` or `node_modules` on, which leaves out where the package is installed. */
const PLACE = /^\s+at .*(?:[\\/]((?:dist|node_modules)[\\/][\w@.\\/-]+:\d+:\d+)|\b(node:[\w/]+:\d+:\d+))\)?$/;
const DEEPEST = 12;

function placesOf({ stack = '', message }: Error): string[] {
  // The stack begins with the message, whose lines could pass for frames.
  const frames = stack.slice(stack.indexOf(message) + message.length).split('\n');
  return frames.flatMap((line) => PLACE.exec(line)?.slice(1).find(Boolean) ?? []).slice(0, DEEPEST);
}

/** A failure that was sanitised in another thread or process. */
export class RemoteFailure extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.cause);
    this.failure = failure;
  }
}

export function sanitise(error: unknown): Failure {
  if (error instanceof RemoteFailure) return error.failure;
  if (error instanceof Error && error.cause instanceof Error && error.name === 'Fault')
    return sanitise(error.cause);
  const message = error instanceof Error ? error.message : String(error);
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  const known = [...(/^[A-Za-z_]{1,60}$/.test(code) ? [code] : []), ...(message.match(HARMLESS) ?? [])];
  return {
    type: error instanceof Error && /^\w{1,40}$/.test(error.name) ? error.name : 'Error',
    cause: [...new Set(known)].join(', '),
    stack: error instanceof Error ? placesOf(error) : [],
  };
}
