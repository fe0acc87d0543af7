import type { AnyActorLogic } from 'xstate';
import type { Exporter } from '../../telemetry/exporter.ts';
import type { ReportsProtocol } from '../protocols.ts';
import { service } from '../service.ts';

/** The events that are never sampled. Whoever sends one, the daemon's own opt-outs are enforced here. */
export function reportsActor(exporter: Exporter): AnyActorLogic {
  return service<ReportsProtocol>(() => ({
    value(properties, { trace }) {
      if (exporter.sends('valueReports')) exporter.emit('qualified_value_event', properties, trace);
      return undefined;
    },
    async toolCall(report) {
      if (exporter.sends('callDiagnostics')) await exporter.deliver('mcp_tool_call_completed', report);
      return undefined;
    },
    crash: ({ error, where }) => void exporter.reportCrash(error, where),
  }));
}
