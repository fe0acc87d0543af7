import type { LogRecord } from '@opentelemetry/api-logs';
import { type Consent, consentOf } from '../domain/reports/consent.ts';
import { type Destinations, destinationsOf } from '../domain/reports/destinations.ts';
import type { Properties } from '../domain/reports/events.ts';
import { sanitise } from '../domain/reports/sanitise.ts';
import type { Trace } from '../domain/request.ts';
import type { Settings } from '../domain/settings/resolve.ts';
import { definedOnly } from './metrics.ts';
import type { Sdk } from './sdk.ts';
import { contextOf } from './tracing.ts';

/** A collector that is down must not hold up `afterimage stop`. */
const FLUSH_MS = 2000;
/** A part that fails in a loop says all that it has to say in its first few reports. */
const CRASH_REPORTS = { most: 10, perMs: 3_600_000 };
/** OpenTelemetry's numbers. */
const SEVERITY = { INFO: 9, ERROR: 17 };

function recordOf(name: string, properties: Properties, trace?: Trace): LogRecord {
  const severityText = name === 'crash_report' ? 'ERROR' : 'INFO';
  return {
    eventName: name,
    // For the viewers that do not show event names.
    body: name,
    severityText,
    severityNumber: SEVERITY[severityText],
    attributes: definedOnly(properties),
    context: contextOf(trace),
  };
}

/** The one way out for telemetry: to the OTLP endpoint that the user named. With none, the SDK is not even loaded. */
export class Exporter {
  readonly #version: string;
  #sdk: Sdk | undefined;
  #variables = '{}';
  #destinations: Destinations = { protocols: {}, problems: [] };
  #consent: Consent | undefined;
  #changing: Promise<unknown> = Promise.resolve();
  #crashes: number[] = [];

  constructor(version: string) {
    this.#version = version;
  }

  get problems(): readonly string[] {
    return this.#destinations.problems;
  }

  /** Whether events of this kind go anywhere. */
  sends(kind: keyof Consent): boolean {
    return this.#destinations.protocols.LOGS !== undefined && this.#consent?.[kind] === true;
  }

  /** `onStart` is called when a new SDK is running. */
  configure(settings: Settings, onStart: () => Promise<void> = async () => {}): Promise<void> {
    const consent = consentOf(settings);
    this.#consent = consent;
    const changed = this.#changing.then(() =>
      this.#moveTo(consent.anything ? settings.withPrefix('OTEL_') : {}, onStart),
    );
    this.#changing = changed.catch(() => {});
    return changed;
  }

  emit(name: string, properties: Properties, trace?: Trace): void {
    if (this.sends('anything')) this.#sdk?.emit(recordOf(name, properties, trace));
  }

  /** For a report whose sender must know whether it arrived. */
  async deliver(name: string, properties: Properties, trace?: Trace): Promise<void> {
    if (this.sends('anything')) await this.#sdk?.deliver(recordOf(name, properties, trace));
  }

  /** Never fails. `where` is a fixed name. */
  async reportCrash(
    error: unknown,
    where: string,
    transport: 'daemon' | 'stdio' | 'http' = 'daemon',
  ): Promise<void> {
    const now = performance.now();
    this.#crashes = this.#crashes.filter((at) => now - at < CRASH_REPORTS.perMs);
    if (!this.sends('crashReports') || this.#crashes.length >= CRASH_REPORTS.most) return;
    this.#crashes.push(now);
    const { type, cause, stack } = sanitise(error);
    await this.deliver('crash_report', {
      package_version: this.#version,
      runtime: `node ${process.versions.node} ${process.platform} ${process.arch}`,
      transport,
      where,
      'exception.type': type,
      'exception.message': cause,
      'exception.stacktrace': stack.join('\n'),
    }).catch(() => {});
  }

  /** Sends what is waiting. */
  async stop(): Promise<void> {
    const flushed = this.#sdk?.shutdown();
    this.#sdk = undefined;
    await Promise.race([flushed, new Promise((resolve) => setTimeout(resolve, FLUSH_MS).unref())]);
  }

  async #moveTo(variables: Readonly<Record<string, string>>, onStart: () => Promise<void>): Promise<void> {
    if (JSON.stringify(variables) === this.#variables) return;
    await this.stop();
    this.#variables = JSON.stringify(variables);
    this.#destinations = destinationsOf(variables);
    const { protocols } = this.#destinations;
    if (Object.keys(protocols).length === 0) return;
    // The SDK reads its variables from this process's environment only. Its other exporters have default addresses.
    for (const name of Object.keys(process.env)) if (name.startsWith('OTEL_')) delete process.env[name];
    for (const [name, value] of Object.entries(variables))
      if (!/^OTEL_(\w+_EXPORTER|LOG_LEVEL)$/.test(name)) process.env[name] = value;
    this.#sdk = await (await import('./sdk.ts')).startSdk(protocols, this.#version);
    await onStart();
  }
}
