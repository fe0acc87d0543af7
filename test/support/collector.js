import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const plain = ({ stringValue, boolValue, intValue, doubleValue }) =>
  stringValue ?? boolValue ?? Number(intValue ?? doubleValue);
const flat = (item) => ({
  ...item,
  attributes: Object.fromEntries(item.attributes.map(({ key, value }) => [key, plain(value)])),
});

/** An OTLP receiver over HTTP on loopback. While `silent`, it takes requests and never answers them. */
export async function startCollector() {
  const collector = { requests: [], silent: false, unanswered: 0 };
  const server = createServer(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (collector.silent) collector.unanswered++;
    if (collector.silent || !body) return;
    collector.requests.push({ path: request.url, headers: request.headers, body });
    response.end(request.headers['content-type'] === 'application/json' ? '{}' : '');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  const itemsOf = (path, Kind, list) =>
    collector.requests
      .filter((request) => request.path === path)
      .flatMap(({ body }) => JSON.parse(body)[`resource${Kind}`])
      .flatMap((resource) => resource[`scope${Kind}`].flatMap((scope) => scope[list]));
  return Object.assign(collector, {
    url,
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' },
    spans: () => itemsOf('/v1/traces', 'Spans', 'spans').map(flat),
    metrics: () => itemsOf('/v1/metrics', 'Metrics', 'metrics'),
    events: (name) =>
      itemsOf('/v1/logs', 'Logs', 'logRecords')
        .filter(({ eventName }) => eventName === name)
        .map((record) => flat(record).attributes),
    everything: () =>
      collector.requests.map(({ headers, body }) => JSON.stringify(headers) + body).join('\n'),
  });
}
