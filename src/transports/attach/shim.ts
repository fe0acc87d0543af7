import { type Message, Relay, type RelayEnds } from './relay.ts';
import { type Greeting, parseLine, readLines, toLine } from './wire.ts';

/** After EOF, answers that are about to come still go out. The process is gone well within half a second. */
const LINGER_MS = 250;
const PARSE_ERROR = -32700;

/** Says each thing once, though a client meets it again at every reconnection. */
export function warnOnce(): (warning: string) => void {
  const warned = new Set<string>();
  return (warning) => {
    if (!warned.has(warning)) process.stderr.write(`afterimage: ${warning}\n`);
    warned.add(warning);
  };
}

/** Serves one MCP client on stdio, through the daemon. */
export function runShim(onFailure: RelayEnds['onFailure'], home?: string, flags?: Greeting['flags']): void {
  let ended = false;
  const exitIfDone = (): void => {
    if (ended && relay.isIdle) process.stdout.write('', () => process.exit(0));
  };
  const toClient = (message: Message): void => {
    process.stdout.write(toLine(message));
    exitIfDone();
  };
  const end = (): void => {
    ended = true;
    setTimeout(() => process.exit(0), LINGER_MS);
    exitIfDone();
  };
  const relay = new Relay({ home, greeting: { role: 'mcp', flags }, toClient, warn: warnOnce(), onFailure });

  // The client has left, and nobody is there to tell.
  process.stdout.on('error', () => process.exit(0));
  process.stderr.on('error', () => {});
  void relay.connect();
  readLines(process.stdin, (line) => {
    const message = parseLine(line.replace(/^\uFEFF/, ''));
    if (message) relay.fromClient(message);
    else
      toClient({
        jsonrpc: '2.0',
        id: null,
        error: { code: PARSE_ERROR, message: 'Each line must be one JSON-RPC object.' },
      });
  });
  process.stdin.once('end', end).once('error', end);
}
