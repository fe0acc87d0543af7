import { arch, cpus, release, totalmem, type } from 'node:os';
import { type AnyActorLogic, fromPromise, raise } from 'xstate';
import { type ResourceWindow, windowProperties } from '../../domain/reports/resources.ts';
import { resourceSamplerMachine } from '../../machines/resource-sampler.ts';
import { SAMPLE_INTERVAL_SECONDS, searchSamplerMachine } from '../../machines/search-sampler.ts';
import type { Exporter } from '../../telemetry/exporter.ts';
import { totalUsage } from '../../telemetry/usage.ts';

const GB = 2 ** 30;

export function searchSamplerActor(exporter: Pick<Exporter, 'emit'>): AnyActorLogic {
  return searchSamplerMachine.provide({
    actions: {
      report({ event: { input, call } }, { sampled }) {
        const properties = {
          ...input.search,
          agent_client: input.agent,
          request_source: input.source,
          telemetry_sampling: sampled ? 'first_per_interval_per_result_kind' : 'none',
          telemetry_sample_interval_seconds: sampled ? SAMPLE_INTERVAL_SECONDS : 0,
        };
        exporter.emit('search_performed', properties, call.trace);
      },
    },
  });
}

/** `requests` gives how many there have been since the daemon began. */
export function resourceSamplerActor(
  exporter: Pick<Exporter, 'sends' | 'emit' | 'deliver'>,
  requests: () => number,
): AnyActorLogic {
  let before = { at: 0, cpuMs: 0 };
  let reported = 0;
  const measure = (): { cpuPercent: number; memoryGb: number } => {
    const [at, { cpuMs, residentBytes }] = [performance.now(), totalUsage()];
    const cpuPercent = (100 * (cpuMs - before.cpuMs)) / (at - before.at);
    before = { at, cpuMs };
    return { cpuPercent, memoryGb: residentBytes / GB };
  };
  return resourceSamplerMachine.provide({
    guards: { isSending: () => exporter.sends('anything') },
    actions: {
      begin() {
        measure();
        reported = requests();
      },
      measure: raise(() => ({ type: 'sampled' as const, ...measure() })),
      reportTraffic() {
        if (requests() > reported) exporter.emit('api_usage_5min', { request_count: requests() - reported });
        reported = requests();
      },
    },
    actors: {
      report: fromPromise<undefined, ResourceWindow>(async ({ input }) => {
        await exporter.deliver('resource_usage', {
          ...windowProperties(input, totalmem() / GB),
          runtime_seconds: Math.round(process.uptime()),
          os_name: type(),
          // The numbers alone: a kernel's suffix is whatever its builder wrote.
          os_version: /^[\d.]*/.exec(release())?.[0],
          cpu_arch: arch(),
          cpu_count: cpus().length,
        });
        return undefined;
      }),
    },
  });
}
