import { expect, test } from 'vitest';
import { fromOutcome, toOutcome } from '../../src/domain/fault.ts';
import { attributeMcp } from '../../src/domain/reports/attribution.ts';
import { consentOf } from '../../src/domain/reports/consent.ts';
import { destinationsOf } from '../../src/domain/reports/destinations.ts';
import { sanitise } from '../../src/domain/reports/sanitise.ts';
import { layerOf, Settings } from '../../src/domain/settings/resolve.ts';

test.each([
  [undefined, 'claude-code', 'claude'],
  [undefined, 'cursor-vscode', 'cursor'],
  [undefined, 'Visual Studio Code - Insiders', 'vscode'],
  [undefined, 'grokbot', 'grokbot'],
  [undefined, 'precursor', 'unknown'],
  [undefined, undefined, 'unknown'],
  ['Codex', 'claude', 'codex'],
  ['my own', 'claude', 'claude'],
])('%s and the name %s make %s', (configured, name, agent) => {
  expect(attributeMcp(configured, name).agent).toBe(agent);
});

test('a sanitised failure keeps codes and places in the package, also across a thread, and no other word', async () => {
  const error = new TypeError('ENOSPC: secret /home/dist/ann\n    at secret (/a/dist/secret.js:1:1)');
  error.stack = `TypeError: ${error.message}
    at Object.secret (file:///home/dist/ann/node_modules/afterimage/dist/store/writer.js:12:3)
    at file:///home/ann/app/node_modules/@a/b/index.js:4:5
    at secret (/home/ann/script.js:1:1)
    at process.run (node:internal/process/task_queues:95:5)`;
  const expected = {
    type: 'TypeError',
    cause: 'ENOSPC',
    stack: [
      'dist/store/writer.js:12:3',
      'node_modules/@a/b/index.js:4:5',
      'node:internal/process/task_queues:95:5',
    ],
  };
  expect(sanitise(error)).toEqual(expected);
  const outcome = structuredClone(await toOutcome(() => Promise.reject(error)));
  expect(
    sanitise(
      await Promise.resolve(outcome)
        .then(fromOutcome)
        .catch((fault) => fault),
    ),
  ).toEqual(expected);
});

test.each([
  [{}, {}],
  [{ OTEL_TRACES_EXPORTER: 'zipkin', OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, {}],
  [{ OTEL_EXPORTER_OTLP_LOGS_ENDPOINT: 'https://a/b' }, { LOGS: 'http/protobuf' }],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://a', OTEL_SDK_DISABLED: 'TRUE' }, {}],
  [
    {
      OTEL_EXPORTER_OTLP_ENDPOINT: 'http://a',
      OTEL_METRICS_EXPORTER: 'none',
      OTEL_EXPORTER_OTLP_LOGS_PROTOCOL: 'http/json',
    },
    { TRACES: 'http/protobuf', LOGS: 'http/json' },
  ],
])('%j sends %j', (variables, protocols) => {
  expect(destinationsOf(variables)).toEqual({ protocols, problems: [] });
});

test('any value but a blank, 0 or false opts out, and so does a file that cannot be read', () => {
  const reports = (value) =>
    consentOf(new Settings([layerOf('here', { SCREENPIPE_TELEMETRY_DISABLED: value })])).crashReports;
  expect(['', '0', 'False', '1', 'no'].map(reports)).toEqual([true, true, true, false, false]);
  expect(consentOf(new Settings([{ ...layerOf('here', {}), problem: 'It is damaged.' }])).anything).toBe(
    false,
  );
});
