import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { servingApp } from '../support/history.js';

test('a call reaches the collector that record was given as one trace, without its query', async () => {
  const bodies = [];
  const collector = createServer(async (request, response) => {
    bodies.push(await text(request));
    response.end('{}');
  }).listen(0, '127.0.0.1');
  await once(collector, 'listening');
  onTestFinished(() => void collector.close());
  const endpoint = `http://127.0.0.1:${collector.address().port}`;
  const app = await servingApp({
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' },
  });
  const { _meta } = await (await app.connect()).ok('search-content', { q: 'marmalade' });
  await app.cli('stop');

  const spans = bodies
    .flatMap((body) => JSON.parse(body).resourceSpans)
    .flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans));
  const childOf = (parent, name) =>
    spans.find((span) => span.parentSpanId === parent.spanId && span.name === name);
  const root = spans.find(({ name }) => name === 'search-content');
  expect(JSON.stringify(root.attributes)).toContain(_meta['screenpipe/request_id']);
  expect(childOf(childOf(root, 'history search'), 'store reader search').traceId).toBe(root.traceId);
  expect(bodies.join()).not.toMatch(/marmalade|afterimage-test/);
});
