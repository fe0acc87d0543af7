import { type Histogram, metrics } from '@opentelemetry/api';
import type { Counter } from '../domain/inspection.ts';
import type { Properties } from '../domain/reports/events.ts';

const DURATIONS = [
  'mcp.server.operation.duration',
  'http.server.request.duration',
  'afterimage.pipeline.stage.duration',
] as const;
type Duration = (typeof DURATIONS)[number];
/** In seconds: from a cached line to a wait or an export. */
const BOUNDS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120];

let histograms: ReadonlyMap<Duration, Histogram> | undefined;

/** Call it once the SDK has started. */
export async function startMetrics(read: () => Promise<readonly Counter[]>): Promise<void> {
  const meter = metrics.getMeter('afterimage');
  const options = { unit: 's', advice: { explicitBucketBoundaries: BOUNDS } };
  histograms = new Map(DURATIONS.map((name) => [name, meter.createHistogram(name, options)]));
  const instruments = new Map(
    (await read()).map(({ name, title: description, kind, unit }) => [
      name,
      kind === 'total'
        ? meter.createObservableCounter(name, { description, unit })
        : meter.createObservableGauge(name, { description, unit }),
    ]),
  );
  meter.addBatchObservableCallback(
    async (result) => {
      for (const { name, value } of await read()) {
        const instrument = instruments.get(name);
        if (instrument) result.observe(instrument, value);
      }
    },
    [...instruments.values()],
  );
}

export function stopMetrics(): void {
  histograms = undefined;
  metrics.disable();
}

export function recordDuration(name: Duration, ms: number, attributes: Properties): void {
  histograms?.get(name)?.record(ms / 1000, definedOnly(attributes));
}

export function definedOnly(properties: Properties): Properties {
  return Object.fromEntries(Object.entries(properties).filter(([, value]) => value !== undefined));
}
