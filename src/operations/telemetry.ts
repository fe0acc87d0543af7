import { z } from 'zod';
import { Fault } from '../domain/fault.ts';
import { inspectionSchema } from '../domain/inspection.ts';
import { AGENTS } from '../domain/reports/attribution.ts';
import { callReportSchema } from '../domain/reports/events.ts';
import { defineOperation, type Operation } from './operation.ts';

const inspect = defineOperation({
  name: 'inspect',
  title: "The daemon's insides",
  description:
    'The actors with their states and latest transitions, recent traces, and counters. It has no payloads.',
  effect: 'read',
  whileSealed: true,
  routes: ['GET /page/inspector'],
  quiet: true,
  input: z.object({}),
  output: inspectionSchema,
  run: (_, { ask, actors }) => ask(actors.inspector, 'inspect', undefined),
});

const reportValue = defineOperation({
  name: 'report-value',
  title: 'Report a search that found something',
  description: 'For an MCP server of its own that searches through this API. It emits qualified_value_event.',
  effect: 'write',
  routes: ['POST /internal/telemetry/mcp-value'],
  quiet: true,
  input: z.strictObject({ agent_client: z.enum(AGENTS).default('unknown') }),
  run: ({ agent_client }, { ask, actors }) => ask(actors.reports, 'value', { surface: 'mcp', agent_client }),
});

/** `tools` gives the names that a report may carry. */
export function telemetryOperations(tools: () => readonly string[]): Operation[] {
  const reportCall = defineOperation({
    name: 'report-call',
    title: 'Report a finished tool call',
    description: 'For an MCP server of its own that calls this API. It emits mcp_tool_call_completed.',
    effect: 'write',
    routes: ['POST /internal/telemetry/mcp-call'],
    quiet: true,
    input: callReportSchema,
    async run(report, { ask, actors }) {
      if (report.tool !== 'unknown' && !tools().includes(report.tool))
        throw new Fault('invalid_arguments', 'tool must be the name of a tool, or "unknown".');
      // A slow collector is not the caller's to wait for.
      ask(actors.reports, 'toolCall', report).catch(() => {});
    },
  });
  return [inspect, reportValue, reportCall];
}
