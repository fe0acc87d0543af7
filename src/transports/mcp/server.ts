import { randomUUID } from 'node:crypto';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { Fault, messageOf } from '../../domain/fault.ts';
import { type Dispatcher, mayCall } from '../../operations/dispatcher.ts';
import { INSTRUCTIONS, RESOURCES } from '../../operations/guides.ts';
import { type Caller, text } from '../../operations/operation.ts';
import { describeTool, fitResult, noteUnknown, toolArguments, toolsFor } from './tools.ts';

const RESOURCE_NOT_FOUND = -32002;

/** An MCP server for one client, whose tools are the operations. */
export function createMcpServer(dispatcher: Dispatcher, caller: Caller, version: string): Server {
  const server = new Server(
    { name: 'afterimage', version },
    {
      capabilities: { tools: { listChanged: true }, resources: {}, logging: {} },
      instructions: INSTRUCTIONS,
    },
  );

  const tools = toolsFor(caller);
  const allowed = tools.filter((tool) => mayCall(tool, caller));

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: allowed.map(describeTool) }));
  server.setRequestHandler(ListResourcesRequestSchema, () => ({
    resources: RESOURCES.map(({ read: _, ...listed }) => listed),
  }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, ({ params: { uri } }) => {
    const resource = RESOURCES.find((each) => each.uri === uri);
    if (resource) return { contents: [{ uri, mimeType: resource.mimeType, text: resource.read() }] };
    throw new McpError(
      RESOURCE_NOT_FOUND,
      `There is no such resource. There are: ${RESOURCES.map((each) => each.uri).join(', ')}.`,
    );
  });

  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, sendNotification }): Promise<CallToolResult> => {
      const { name, arguments: given = {} } = params;
      const requestId = randomUUID();
      const _meta = { 'screenpipe/request_id': requestId };
      const progressToken = params._meta?.progressToken;
      const progress = (done: number, total: number, message: string): void => {
        if (progressToken === undefined) return;
        const notice = { progressToken, progress: done, total: Math.max(done, total), message };
        sendNotification({ method: 'notifications/progress', params: notice }).catch(() => {});
      };
      try {
        const operation = tools.find((tool) => tool.name === name);
        if (!operation)
          throw new Fault(
            'not_found',
            `Unknown tool. The tools are: ${allowed.map((tool) => tool.name).join(', ')}.`,
          );
        const dispatch = {
          operation,
          arguments: toolArguments(operation, given),
          caller,
          requestId,
          signal,
          progress,
        };
        const answer = await dispatcher.dispatch(dispatch);
        return { content: fitResult([...answer.present(), ...noteUnknown(operation, given)]), _meta };
      } catch (error) {
        return {
          isError: true,
          content: [text(`Error executing ${name.slice(0, 100)}: ${messageOf(error)}`)],
          _meta,
        };
      }
    },
  );

  return server;
}
