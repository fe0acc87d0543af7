export type Signal = 'TRACES' | 'METRICS' | 'LOGS';
const SIGNALS: readonly Signal[] = ['TRACES', 'METRICS', 'LOGS'];
const PROTOCOLS = ['http/protobuf', 'http/json', 'grpc'] as const;
export type OtlpProtocol = (typeof PROTOCOLS)[number];

export interface Destinations {
  /** Only the signals for which the user has named an endpoint. */
  readonly protocols: Readonly<Partial<Record<Signal, OtlpProtocol>>>;
  readonly problems: readonly string[];
}

/**
 * Which signals the standard variables send somewhere. Left to itself, the SDK sends a signal that has no endpoint,
 * or a wrong one, to a default port that anybody on the machine could be listening on.
 */
export function destinationsOf(variables: Readonly<Record<string, string>>): Destinations {
  const protocols: Partial<Record<Signal, OtlpProtocol>> = {};
  const problems = new Set<string>();
  if (variables.OTEL_SDK_DISABLED?.toLowerCase() === 'true') return { protocols, problems: [] };
  for (const signal of SIGNALS) {
    const nameOf = (what: string): string =>
      `OTEL_EXPORTER_OTLP_${signal}_${what}` in variables
        ? `OTEL_EXPORTER_OTLP_${signal}_${what}`
        : `OTEL_EXPORTER_OTLP_${what}`;
    const endpoint = variables[nameOf('ENDPOINT')];
    const exporters = variables[`OTEL_${signal}_EXPORTER`]?.split(',').map((name) => name.trim()) ?? ['otlp'];
    if (endpoint === undefined || !exporters.includes('otlp') || exporters.includes('none')) continue;
    const protocol = PROTOCOLS.find((known) => known === (variables[nameOf('PROTOCOL')] ?? 'http/protobuf'));
    if (!protocol) problems.add(`${nameOf('PROTOCOL')} must be one of ${PROTOCOLS.join(', ')}.`);
    else if (!/^https?:\/\//i.test(endpoint) || !URL.canParse(endpoint))
      problems.add(`${nameOf('ENDPOINT')} must be a URL that starts with http:// or https://.`);
    else protocols[signal] = protocol;
  }
  return {
    protocols,
    problems: [...problems].map((problem) => `${problem} Until then, that telemetry is not sent.`),
  };
}
