import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Fault, messageOf } from '../../domain/fault.ts';
import { type AppOptions, createApp } from './app.ts';

const DEFAULT_PORT = 3030;
const ANY_PORT = 0;

/** The REST API's port on loopback. It can move while the daemon runs. */
export class HttpListener {
  readonly #handle: ReturnType<typeof getRequestListener>;
  #server: Server | undefined;

  constructor(options: AppOptions) {
    this.#handle = getRequestListener(createApp(options).fetch, { overrideGlobalObjects: false });
  }

  get url(): string | null {
    return this.#port === undefined ? null : `http://127.0.0.1:${this.#port}`;
  }

  /** With no port named, another recorder may well hold the default one, and any free one will do. */
  async listen(named: number | undefined): Promise<void> {
    const port = named ?? DEFAULT_PORT;
    if (this.#server && (port === this.#port || port === ANY_PORT)) return;
    try {
      await this.#moveTo(port);
    } catch (error) {
      if (named === undefined) return this.listen(ANY_PORT);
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

  get #port(): number | undefined {
    const address = this.#server?.address();
    return typeof address === 'object' ? address?.port : undefined;
  }

  async #moveTo(port: number): Promise<void> {
    const server = createServer(this.#handle).listen(port, '127.0.0.1');
    await once(server, 'listening');
    this.close();
    this.#server = server;
  }
}
