import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { toFault } from '../../domain/fault.ts';
import type { RelayEnds } from '../attach/relay.ts';
import { readJsonBody } from '../http/body.ts';
import { STATUS } from '../http/callers.ts';
import { type Admission, bearerOf, corsHeaders, isKey, isLoopback, refusalOf } from '../http/guards.ts';
import { HttpSession } from './http-sessions.ts';

export interface HttpMcpOptions extends Admission {
  readonly port: number;
  readonly keys: () => readonly string[];
  /** Refuse keyless callers on loopback too. */
  readonly requireKey: boolean;
  readonly maxSessions: number;
  readonly idleMs: number;
  readonly ends: Omit<RelayEnds, 'toClient'>;
}

/** Tools take short arguments: the longest is a query in SQL. */
const MAX_BODY_BYTES = 4 * 1024 * 1024;

function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
}

/** MCP over Streamable HTTP. It holds no history itself: each connection is relayed to the daemon. */
class HttpMcp {
  readonly #options: HttpMcpOptions;
  readonly #sessions = new Map<string, HttpSession>();

  constructor(options: HttpMcpOptions) {
    this.#options = options;
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = refusalOf(request.headers, this.#options);
    if (refusal) return reply(response, 403, { error: `forbidden: ${refusal}` });
    for (const [name, value] of Object.entries(corsHeaders(request.headers))) response.setHeader(name, value);
    const [path] = (request.url ?? '').split('?');
    if (request.method === 'OPTIONS') return void response.writeHead(204).end();
    if (path === '/health') return reply(response, 200, { status: 'ok', sessions: this.#sessions.size });
    if (path !== '/mcp') return reply(response, 404, { error: 'Not found' });

    const access = this.#accessOf(request);
    const id = request.headers['mcp-session-id'];
    const known = this.#sessions.get(String(id));
    // The id of a connection that was made with the key is no substitute for the key.
    if (!access || (known?.access === 'full' && access !== 'full')) {
      return reply(response.setHeader('WWW-Authenticate', 'Bearer'), 401, { error: 'unauthorized' });
    }
    if (id !== undefined && !known)
      return reply(response, 404, { error: 'This connection has expired or ended. Initialize again.' });
    const body =
      request.method === 'POST' ? ((await readJsonBody(request, MAX_BODY_BYTES)) ?? null) : undefined;
    if (!known && !isInitializeRequest(body))
      return reply(response, 400, { error: 'Send initialize first, and then its mcp-session-id.' });
    const session = known ?? this.#begin(access);
    if (session) return session.handle(request, response, body);
    return reply(response, 503, {
      error: `${this.#options.maxSessions} connections are in use. Close one, or raise --max-sessions.`,
    });
  }

  #accessOf({ headers, socket }: IncomingMessage): HttpSession['access'] | undefined {
    const key = bearerOf(headers);
    if (key !== undefined) return isKey(key, this.#options.keys()) ? 'full' : undefined;
    return isLoopback(socket.remoteAddress) && !this.#options.requireKey ? 'guest' : undefined;
  }

  /** Most clients never say that they have left, so at the bound the longest idle makes room. A guest displaces only guests. */
  #begin(access: HttpSession['access']): HttpSession | undefined {
    const { maxSessions, ends, idleMs } = this.#options;
    if (this.#sessions.size >= maxSessions) {
      const idle = [...this.#sessions.values()].filter(
        (other) => other.idleSince !== undefined && (access === 'full' || other.access === 'guest'),
      );
      const [oldest] = idle.sort((a, b) => (a.idleSince ?? 0) - (b.idleSince ?? 0));
      if (!oldest) return undefined;
      oldest.close();
    }
    const session: HttpSession = new HttpSession(access, ends, idleMs, () =>
      this.#sessions.delete(session.id),
    );
    this.#sessions.set(session.id, session);
    return session;
  }
}

export async function serveMcpOverHttp(options: HttpMcpOptions): Promise<Server> {
  const mcp = new HttpMcp(options);
  const server = createServer((request, response) => {
    mcp.handle(request, response).catch((error: unknown) => {
      const { code, message } = toFault(error);
      if (response.headersSent) response.destroy();
      else reply(response, STATUS[code], { error: message });
    });
  });
  await once(server.listen(options.port, options.lan ? '0.0.0.0' : '127.0.0.1'), 'listening');
  return server;
}
