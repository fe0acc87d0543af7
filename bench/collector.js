import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { cleanUp, cleanUpOnSignals, own, temporaryFolder } from './cleanup.js';
import { median, percentile } from './measures/statistics.js';

// What a collector costs a tool call, and the daemon's memory, when it answers, never answers, or is not there.

const ENTRY = fileURLToPath(new URL('../dist/main.js', import.meta.url));
const CALLS = 4000;
const QUARTERS = 4;

async function collector(handle) {
  const server = createServer(handle ?? (() => {})).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  if (handle === undefined) await once(server.close(), 'close');
  server.unref();
  return { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint };
}

async function subject(name, variables) {
  const env = {
    PATH: process.env.PATH,
    AFTERIMAGE_HOME: temporaryFolder('collector').path,
    AFTERIMAGE_PORT: '0',
    ...variables,
  };
  const cli = (...args) => execFileSync(process.execPath, [ENTRY, ...args], { env });
  const client = new Client({ name: 'bench', version: '1' });
  await own(
    client.connect(new StdioClientTransport({ command: process.execPath, args: [ENTRY, 'mcp'], env })),
    async () => {
      await client.close();
      cli('stop');
    },
  );
  const { pid } = JSON.parse(cli('status', '--json'));
  const megabytes = () =>
    Math.round(Number(/Pss:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1000);
  return { name, client, megabytes, times: [], memory: [] };
}

async function main() {
  const subjects = [
    await subject('none', {}),
    await subject(
      'answers',
      await collector((request, response) => request.resume().on('end', () => response.end())),
    ),
    await subject('never answers', await collector((request) => request.resume())),
    await subject('refuses', await collector()),
  ];
  // In turn, so that whatever else the machine does falls on all alike.
  for (let call = 1; call <= CALLS; call++) {
    for (const { client, times, memory, megabytes } of subjects) {
      const started = performance.now();
      await client.callTool({ name: 'search-content', arguments: { q: 'word' } });
      times.push(performance.now() - started);
      if (call % (CALLS / QUARTERS) === 0) memory.push(megabytes());
    }
  }
  const rows = subjects.map(({ name, times, memory }) => ({
    collector: name,
    'median ms': Number(median(times).toFixed(2)),
    'against none': Number((median(times) / median(subjects[0].times)).toFixed(2)),
    'p99 ms': Number(percentile(times, 99).toFixed(1)),
    'PSS in MB, by quarters': memory.join(' '),
  }));
  console.table(rows);
}

cleanUpOnSignals();
try {
  await main();
} finally {
  await cleanUp();
}
process.exit();
