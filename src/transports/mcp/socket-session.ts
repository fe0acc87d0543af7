import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Dispatcher } from '../../operations/dispatcher.ts';
import type { Caller } from '../../operations/operation.ts';
import type { Session } from '../socket/session.ts';
import { createMcpServer } from './server.ts';

/** Some clients write null for what they leave out, which the protocol's schema refuses. */
function withoutNulls({ params, ...message }: Record<string, unknown>): Record<string, unknown> {
  if (typeof params !== 'object' || params === null) return message;
  return {
    ...message,
    params: Object.fromEntries(Object.entries(params).filter(([, value]) => value !== null)),
  };
}

/** Serves MCP to one shim. */
export async function openMcpSession(
  dispatcher: Dispatcher,
  caller: Caller,
  version: string,
  send: (message: unknown) => void,
): Promise<Session> {
  const transport: Transport = {
    start: async () => {},
    send: async (message) => send(message),
    close: async () => transport.onclose?.(),
  };
  const server = createMcpServer(dispatcher, caller, version);
  await server.connect(transport);
  return {
    receive(message) {
      const { data } = JSONRPCMessageSchema.safeParse(withoutNulls(message));
      const error = { code: ErrorCode.InvalidRequest, message: 'This is not a JSON-RPC 2.0 request.' };
      if (data) transport.onmessage?.(data);
      else if ('id' in message && 'method' in message) send({ jsonrpc: '2.0', id: message.id, error });
    },
    // This also aborts the calls in flight.
    close: () => void server.close(),
  };
}
