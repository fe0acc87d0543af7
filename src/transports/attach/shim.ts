import { openDataFolder } from '../../adapters/data-folder/paths.ts';
import { type Link, link } from './link.ts';
import { parseLine, readLines, toLine } from './wire.ts';

type Message = Record<string, unknown>;

const REPLAY_ID = 'afterimage-replay';
/** After EOF, answers that are about to come still go out. The process is gone well within half a second. */
const LINGER_MS = 250;
const PARSE_ERROR = -32700;
const INTERNAL_ERROR = -32603;

function field(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, name) : undefined;
}

/**
 * Carries one client's MCP messages between stdio and the daemon's socket. When the daemon goes, the calls in flight
 * fail, and the next call finds or starts another and replays the handshake to it.
 */
class Shim {
  readonly #home: string | undefined;
  /** By id. */
  readonly #inFlight = new Map<unknown, Message>();
  readonly #warned = new Set<string>();
  /** What the client said to open the connection, once that has been answered. */
  #handshake: Message | undefined;
  #link: Link | undefined;
  #builtAt: number | undefined;
  /** Present while connecting. */
  #waiting: string[] | undefined;
  #ended = false;

  constructor(home: string | undefined) {
    this.#home = home;
  }

  fromClient(line: string): void {
    const message = parseLine(line.replace(/^\uFEFF/, ''));
    if (!message) {
      this.#toClient({
        id: null,
        error: { code: PARSE_ERROR, message: 'Each line must be one JSON-RPC object.' },
      });
      return;
    }
    const isRequest = 'id' in message && 'method' in message;
    if (message.method === 'notifications/cancelled')
      this.#inFlight.delete(field(message.params, 'requestId'));
    if (!this.#link && !this.#waiting) {
      // Only a real call may start a daemon that the user has stopped.
      if (message.method === 'ping') this.#toClient({ id: message.id, result: {} });
      if (message.method === 'ping' || !isRequest) return;
      void this.connect();
    }
    if (isRequest) this.#inFlight.set(message.id, message);
    if (this.#link) this.#link.socket.write(toLine(message));
    else this.#waiting?.push(toLine(message));
  }

  async connect(): Promise<void> {
    const waiting: string[] = [];
    this.#waiting = waiting;
    try {
      // Later, so that the call which asked for this is in flight when it fails.
      const folder = await Promise.resolve(this.#home).then(openDataFolder);
      this.#adopt(await link(folder, 'mcp', (line) => this.#fromDaemon(line)), waiting);
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      this.#warn(reason);
      this.#failAll(reason);
    }
    this.#waiting = undefined;
  }

  end(): void {
    this.#ended = true;
    setTimeout(() => process.exit(0), LINGER_MS);
    this.#exitIfDone();
  }

  #adopt(linked: Link, waiting: readonly string[]): void {
    const { socket, build, warnings } = linked;
    this.#link = linked;
    socket.once('close', () => {
      this.#link = undefined;
      this.#failAll('The Afterimage daemon stopped during the call. Try again: it starts by itself.');
    });
    for (const warning of warnings) this.#warn(warning);
    if (this.#handshake) {
      socket.write(toLine({ ...this.#handshake, id: REPLAY_ID }));
      socket.write(toLine({ jsonrpc: '2.0', method: 'notifications/initialized' }));
      if (build.builtAt !== this.#builtAt) this.#toClient({ method: 'notifications/tools/list_changed' });
    }
    this.#builtAt = build.builtAt;
    socket.write(waiting.join(''));
  }

  #fromDaemon(line: string): void {
    const message = parseLine(line);
    if (!message || message.id === REPLAY_ID) return;
    if (!('method' in message)) {
      const request = this.#inFlight.get(message.id);
      if (request?.method === 'initialize') this.#handshake = request;
      this.#inFlight.delete(message.id);
    }
    process.stdout.write(`${line}\n`);
    this.#exitIfDone();
  }

  #failAll(reason: string): void {
    for (const [id, { method, params }] of this.#inFlight) {
      // As a result, so that the model reads it and tries again.
      const content = [{ type: 'text', text: `Error executing ${field(params, 'name')}: ${reason}` }];
      if (method === 'tools/call') this.#toClient({ id, result: { isError: true, content } });
      else this.#toClient({ id, error: { code: INTERNAL_ERROR, message: reason } });
    }
    this.#inFlight.clear();
    this.#exitIfDone();
  }

  #toClient(message: Message): void {
    process.stdout.write(toLine({ jsonrpc: '2.0', ...message }));
  }

  #warn(warning: string): void {
    if (!this.#warned.has(warning)) process.stderr.write(`afterimage: ${warning}\n`);
    this.#warned.add(warning);
  }

  #exitIfDone(): void {
    if (this.#ended && this.#inFlight.size === 0) process.stdout.write('', () => process.exit(0));
  }
}

export function runShim(home?: string): void {
  const shim = new Shim(home);
  // The client has left, and nobody is there to tell.
  process.stdout.on('error', () => process.exit(0));
  process.stderr.on('error', () => {});
  void shim.connect();
  readLines(process.stdin, (line) => shim.fromClient(line));
  process.stdin.once('end', () => shim.end()).once('error', () => shim.end());
}
