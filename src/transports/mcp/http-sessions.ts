import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CancelledNotificationSchema,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  RequestIdSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { type Message, Relay, type RelayEnds } from '../attach/relay.ts';

/** The daemon never sees the HTTP request, so its trace context goes into the message, unless that has its own. */
function withTraceparent(message: JSONRPCMessage, traceparent: unknown): Message {
  if (typeof traceparent !== 'string' || !('method' in message) || message.method !== 'tools/call')
    return { ...message };
  return { ...message, params: { ...message.params, _meta: { traceparent, ...message.params?._meta } } };
}

/** One client's connection id: its HTTP transport, relayed to a socket of its own in the daemon. */
export class HttpSession {
  readonly id = randomUUID();
  readonly access: 'guest' | 'full';
  readonly #transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => this.id });
  readonly #expiry: NodeJS.Timeout;
  #open = 0;
  #usedAt = performance.now();

  constructor(
    access: 'guest' | 'full',
    ends: Omit<RelayEnds, 'toClient'>,
    idleMs: number,
    onClose: () => void,
  ) {
    this.access = access;
    const transport = this.#transport;
    const relay = new Relay({
      ...ends,
      greeting: { ...ends.greeting, httpAccess: access },
      toClient(message, about) {
        const { data } = JSONRPCMessageSchema.safeParse(message);
        // It fails when the client has hung up on that request, and then nobody is waiting.
        if (data)
          transport.send(data, { relatedRequestId: RequestIdSchema.safeParse(about).data }).catch(() => {});
      },
    });
    transport.onmessage = (message, extra) => {
      relay.fromClient(withTraceparent(message, extra?.requestInfo?.headers.traceparent));
      // A cancelled request gets no answer, which would leave its response open for good.
      const cancelled = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
      if (cancelled !== undefined) transport.closeSSEStream(cancelled);
    };
    transport.onclose = () => {
      clearTimeout(this.#expiry);
      relay.close();
      onClose();
    };
    this.#expiry = setTimeout(() => this.#open === 0 && this.close(), idleMs);
  }

  /** Since when it has had no request or stream open. */
  get idleSince(): number | undefined {
    return this.#open === 0 ? this.#usedAt : undefined;
  }

  async handle(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void> {
    this.#open++;
    response.once('close', () => {
      this.#open--;
      this.#usedAt = performance.now();
      this.#expiry.refresh();
    });
    await this.#transport.handleRequest(request, response, body);
    // The transport has refused the request that was to open it.
    if (this.#transport.sessionId === undefined) this.close();
  }

  close(): void {
    void this.#transport.close();
  }
}
