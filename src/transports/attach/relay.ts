import { openDataFolder } from '../../adapters/data-folder/paths.ts';
import { type Link, link } from './link.ts';
import { type Greeting, parseLine, toLine } from './wire.ts';

export type Message = Record<string, unknown>;

export interface RelayEnds {
  readonly home: string | undefined;
  readonly greeting: Greeting;
  /** `about` is the id of the request that a progress notification belongs to. */
  toClient(message: Message, about?: unknown): void;
  warn(warning: string): void;
  /** The daemon could not be reached, or went in the middle of a call. */
  onFailure(error: unknown): void;
}

const REPLAY_ID = 'afterimage-replay';
const INTERNAL_ERROR = -32603;

function field(value: unknown, name: string): unknown {
  return typeof value === 'object' && value !== null ? Reflect.get(value, name) : undefined;
}

/**
 * Carries one client's MCP messages to and from the daemon's socket. When the daemon goes, the calls in flight fail,
 * and the next call finds or starts another and replays the handshake to it.
 */
export class Relay {
  readonly #ends: RelayEnds;
  /** By id. */
  readonly #inFlight = new Map<unknown, Message>();
  /** What the client said to open the connection, once that has been answered. */
  #handshake: Message | undefined;
  #link: Link | undefined;
  #builtAt: number | undefined;
  /** Present while connecting. */
  #waiting: string[] | undefined;
  #closed = false;

  constructor(ends: RelayEnds) {
    this.#ends = ends;
  }

  get isIdle(): boolean {
    return this.#inFlight.size === 0;
  }

  fromClient(message: Message): void {
    const isRequest = 'id' in message && 'method' in message;
    if (message.method === 'notifications/cancelled')
      this.#inFlight.delete(field(message.params, 'requestId'));
    if (!this.#link && !this.#waiting) {
      // Only a real call may start a daemon that the user has stopped.
      if (message.method === 'ping') this.#answer(message.id, { result: {} });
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
      const folder = await Promise.resolve(this.#ends.home).then(openDataFolder);
      this.#adopt(await link(folder, this.#ends.greeting, (line) => this.#fromDaemon(line)), waiting);
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      this.#ends.warn(reason);
      this.#ends.onFailure(error);
      this.#failAll(reason);
    }
    this.#waiting = undefined;
    if (this.#closed) this.close();
  }

  close(): void {
    this.#closed = true;
    this.#inFlight.clear();
    this.#link?.socket.destroy();
  }

  #adopt(linked: Link, waiting: readonly string[]): void {
    const { socket, build, warnings } = linked;
    this.#link = linked;
    socket.once('close', () => {
      this.#link = undefined;
      const reason = 'The Afterimage daemon stopped during the call. Try again: it starts by itself.';
      if (!this.isIdle) this.#ends.onFailure(new Error(reason));
      this.#failAll(reason);
    });
    for (const warning of warnings) this.#ends.warn(warning);
    if (this.#handshake) {
      socket.write(toLine({ ...this.#handshake, id: REPLAY_ID }));
      socket.write(toLine({ jsonrpc: '2.0', method: 'notifications/initialized' }));
      if (build.builtAt !== this.#builtAt)
        this.#ends.toClient({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' });
    }
    this.#builtAt = build.builtAt;
    socket.write(waiting.join(''));
  }

  #fromDaemon(line: string): void {
    const message = parseLine(line);
    if (!message || message.id === REPLAY_ID) return;
    if ('method' in message) {
      const token = field(message.params, 'progressToken');
      const about = [...this.#inFlight.values()].find(
        ({ params }) => field(field(params, '_meta'), 'progressToken') === token,
      );
      this.#ends.toClient(message, token === undefined ? undefined : about?.id);
      return;
    }
    const request = this.#inFlight.get(message.id);
    if (request?.method === 'initialize') this.#handshake = request;
    this.#answer(message.id, message);
  }

  #failAll(reason: string): void {
    for (const [id, { method, params }] of this.#inFlight) {
      // As a result, so that the model reads it and tries again.
      const content = [{ type: 'text', text: `Error executing ${field(params, 'name')}: ${reason}` }];
      const result = { isError: true, content, _meta: { 'screenpipe/request_id': crypto.randomUUID() } };
      this.#answer(
        id,
        method === 'tools/call' ? { result } : { error: { code: INTERNAL_ERROR, message: reason } },
      );
    }
  }

  #answer(id: unknown, outcome: Message): void {
    this.#inFlight.delete(id);
    this.#ends.toClient({ jsonrpc: '2.0', id, ...outcome });
  }
}
