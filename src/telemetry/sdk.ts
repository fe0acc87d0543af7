import { type ContextManager, context, ROOT_CONTEXT, trace } from '@opentelemetry/api';
import { type LogRecord, logs } from '@opentelemetry/api-logs';
import { NodeSDK, resources, logs as sdkLogs } from '@opentelemetry/sdk-node';
import type { Destinations, OtlpProtocol } from '../domain/reports/destinations.ts';
import { REPORT_TIMEOUT_MS } from '../domain/reports/events.ts';
import { stopMetrics } from './metrics.ts';

/** This file is loaded only when the user has named a collector. */

const LOG_EXPORTERS = {
  'http/protobuf': () => import('@opentelemetry/exporter-logs-otlp-proto'),
  'http/json': () => import('@opentelemetry/exporter-logs-otlp-http'),
  grpc: () => import('@opentelemetry/exporter-logs-otlp-grpc'),
} satisfies Record<OtlpProtocol, unknown>;

/** Context travels in events. The SDK's own manager would hook every promise, and be wrong inside actors. */
const NO_AMBIENT_CONTEXT: ContextManager = {
  active: () => ROOT_CONTEXT,
  with: (_, work, self, ...args) => work.apply(self, args),
  bind: (_, target) => target,
  enable: () => NO_AMBIENT_CONTEXT,
  disable: () => NO_AMBIENT_CONTEXT,
};

export interface Sdk {
  /** In the next batch. */
  emit(record: LogRecord): void;
  /** At once, with no retry. It fails unless the collector has accepted the record within a second. */
  deliver(record: LogRecord): Promise<void>;
  shutdown(): Promise<void>;
}

async function directChannel(
  protocol: OtlpProtocol,
  resource: resources.Resource,
): Promise<Omit<Sdk, 'emit'>> {
  const exporter = new (await LOG_EXPORTERS[protocol]()).OTLPLogExporter({
    timeoutMillis: REPORT_TIMEOUT_MS,
  });
  let send = (_: sdkLogs.ReadableLogRecord): void => {};
  const processor = {
    onEmit: (made: sdkLogs.ReadableLogRecord) => send(made),
    forceFlush: async () => {},
    shutdown: () => exporter.shutdown(),
  };
  const provider = new sdkLogs.LoggerProvider({ resource, processors: [processor] });
  return {
    deliver: (record) =>
      new Promise((resolve, reject) => {
        send = (made) =>
          exporter.export([made], ({ error, code }) => (code === 0 ? resolve() : reject(error)));
        provider.getLogger('afterimage').emit(record);
      }),
    shutdown: () => provider.shutdown(),
  };
}

/** The SDK reads headers, batching and sampling from the standard variables of this process. */
export async function startSdk(
  { TRACES, METRICS, LOGS }: Destinations['protocols'],
  version: string,
): Promise<Sdk> {
  // The other detectors would name the host, the user and the command line.
  const resource = resources
    .defaultResource()
    .merge(resources.resourceFromAttributes({ 'service.name': 'afterimage', 'service.version': version }))
    .merge(resources.detectResources({ detectors: [resources.envDetector] }));
  const sdk = new NodeSDK({
    resource,
    autoDetectResources: false,
    contextManager: NO_AMBIENT_CONTEXT,
    textMapPropagator: null,
    spanProcessors: TRACES ? undefined : [],
    metricReaders: METRICS ? undefined : [],
    logRecordProcessors: LOGS ? undefined : [],
  });
  sdk.start();
  const direct = LOGS && (await directChannel(LOGS, resource));
  const logger = logs.getLogger('afterimage');
  return {
    emit: (record) => logger.emit(record),
    deliver: async (record) => direct?.deliver(record),
    async shutdown() {
      const flushed = Promise.allSettled([sdk.shutdown(), direct?.shutdown()]);
      context.disable();
      trace.disable();
      logs.disable();
      stopMetrics();
      await flushed;
    },
  };
}
