import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Fault, messageOf } from '../../domain/fault.ts';
import { createApp } from './app.ts';
import type { RestOptions } from './callers.ts';
import type { Streams } from './streams.ts';

export const DEFAULT_PORT = 3030;
const ANY_PORT = 0;
/** Room for the longest query in Chinese, which takes nine bytes a character in a URL. */
const MAX_HEADER_BYTES = 64 * 1024;
const [LOOPBACK, EVERYWHERE] = ['127.0.0.1', '0.0.0.0'];

/** The REST API's port. It can move while the daemon runs. */
export class HttpListener {
  readonly #options: RestOptions;
  readonly #handle: ReturnType<typeof getRequestListener>;
  #streams: Promise<Streams> | undefined;
  #server: Server | undefined;

  constructor(options: RestOptions) {
    this.#options = options;
    this.#handle = getRequestListener(createApp(options).fetch, { overrideGlobalObjects: false });
  }

  get url(): string | null {
    return this.#address ? `http://${LOOPBACK}:${this.#address.port}` : null;
  }

  get isOnLan(): boolean {
    return this.#address?.address === EVERYWHERE;
  }

  /** With no port named, another recorder may well hold the default one, and any free one will do. */
  async listen(named: number | undefined, lan: boolean): Promise<void> {
    const port = named ?? DEFAULT_PORT;
    const samePort = this.#address !== undefined && (port === this.#address.port || port === ANY_PORT);
    if (samePort && lan === this.isOnLan) return;
    // One port cannot be held on two addresses at once.
    if (samePort) this.close();
    try {
      await this.#moveTo(port, lan ? EVERYWHERE : LOOPBACK);
    } catch (error) {
      if (named === undefined) return this.listen(ANY_PORT, lan);
      throw new Fault(
        'invalid_setting',
        `Port ${port} cannot be used (${messageOf(error)}). Free it, or choose another with --port or AFTERIMAGE_PORT.`,
      );
    }
  }

  close(): void {
    this.#server?.close();
    this.#server = undefined;
  }

  get #address(): AddressInfo | undefined {
    const address = this.#server?.address();
    return typeof address === 'object' && address ? address : undefined;
  }

  async #moveTo(port: number, host: string): Promise<void> {
    const server = createServer({ maxHeaderSize: MAX_HEADER_BYTES }, this.#handle).listen(port, host);
    server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => {});
      this.#streams ??= import('./streams.ts').then(({ Streams }) => new Streams(this.#options));
      this.#streams.then((streams) => streams.upgrade(request, socket, head)).catch(() => socket.destroy());
    });
    await once(server, 'listening');
    this.close();
    this.#server = server;
  }
}
