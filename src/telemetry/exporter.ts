import { trace } from '@opentelemetry/api';

/** A collector that is down must not hold up `afterimage stop`. */
const FLUSH_MS = 2000;

function otelVariables(env: Readonly<Record<string, string | undefined>>): [string, string | undefined][] {
  return Object.entries(env).filter(([name]) => name.startsWith('OTEL_'));
}

/** Sends spans to the OTLP endpoint that the user named. With none, the SDK is not even loaded. */
export class TraceExporter {
  #sdk: { shutdown(): Promise<void> } | undefined;

  async configure(env: Readonly<Record<string, string | undefined>>): Promise<void> {
    await this.stop();
    // The SDK reads its standard variables from this process's environment only.
    const wanted = otelVariables(env);
    for (const [name] of otelVariables(process.env)) delete process.env[name];
    Object.assign(process.env, Object.fromEntries(wanted));
    if (!env.OTEL_EXPORTER_OTLP_ENDPOINT && !env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) return;
    const { NodeSDK } = await import('@opentelemetry/sdk-node');
    // Detected resources would name the host, the user and the command line.
    const sdk = new NodeSDK({
      serviceName: env.OTEL_SERVICE_NAME ?? 'afterimage',
      autoDetectResources: false,
      metricReaders: [],
      logRecordProcessors: [],
    });
    sdk.start();
    this.#sdk = sdk;
  }

  async stop(): Promise<void> {
    const flushed = this.#sdk?.shutdown().catch(() => {});
    this.#sdk = undefined;
    trace.disable();
    await Promise.race([flushed, new Promise((resolve) => setTimeout(resolve, FLUSH_MS).unref())]);
  }
}
