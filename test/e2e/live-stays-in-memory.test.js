import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { App, ENTRY } from '../support/app.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { startMessagesApi } from '../support/messages-api.js';

const WRITES = 'write,writev,pwrite64,pwritev,pwritev2,sendfile,copy_file_range,splice,mmap,connect';

/** The system calls of the shim and of all that it starts. */
function traceIn(folder) {
  return readdirSync(folder)
    .filter((name) => name.startsWith('trace.'))
    .flatMap((name) => readFileSync(join(folder, name), 'utf8').split('\n'));
}

/** Each write to something with a path, and each file mapped for writing. */
function fileWrites(lines) {
  return lines.flatMap((line) => {
    const path = /\b\d+<(\/[^>]*)>/.exec(line.split('"')[0])?.[1];
    const writes = !line.startsWith('mmap') || (line.includes('MAP_SHARED') && line.includes('PROT_WRITE'));
    return path && writes && !/^\/(dev\/null|proc\/)/.test(path) ? [{ path, line }] : [];
  });
}

async function traced(use) {
  const desktop = await startDesktop();
  await desktop.openTerminal('Confidential');
  await showInTerminal(desktop, 'marmalade sandwich');
  const app = new App({ display: desktop.display });
  // io_uring would let writes pass the trace.
  const command = [
    'strace',
    '-ff',
    '--seccomp-bpf',
    '-y',
    '-s',
    '4000',
    '-e',
    `trace=${WRITES}`,
    '-o',
    join(app.root, 'trace'),
  ];
  const api = await startMessagesApi();
  const mcp = await app.connect({
    command: [...command, process.execPath, ENTRY, 'mcp'],
    env: { ...api.env, UV_USE_IO_URING: '0' },
  });
  await use({ app, mcp, desktop });
  await app.cli('stop');
  await mcp.close();
  const trace = traceIn(app.root);
  const ports = trace.flatMap((line) => /^connect.*sin6?_port=htons\((\d+)\)/.exec(line)?.[1] ?? []);
  return { app, api, writes: fileWrites(trace), ports: new Set(ports) };
}

test('live use writes no pixel or screen text to any file, and connects only where it was told to', async () => {
  const { app, api, writes, ports } = await traced(async ({ app, mcp, desktop }) => {
    await mcp.ok('wait_for_screen', { text: 'marmalade sandwich' });
    expect((await mcp.ok('view_screen')).text).toContain('marmalade');
    expect((await mcp.ok('list_windows')).text).toContain('Confidential');
    await mcp.error('view_screen', { window: 'marmalade' });
    await mcp.ok('start_capture', { mode: 'window', target: 'Confidential' });
    await mcp.ok('set_polling', { enabled: true, interval_seconds: 0.2 });
    await showInTerminal(desktop, 'marmalade toast');
    await mcp.ok('view_screen', { changes_only: true });
    await mcp.ok('capture_now');
    await mcp.ok('analyze_screen', { query: 'Any marmalade?' });
    expect((await (await app.connect()).ok('analyze_screen', { query: 'Any marmalade?' })).text).toContain(
      'marmalade',
    );
    await mcp.ok('stop_capture');
  });

  const log = join(app.home, 'daemon.log');
  // The database is written for the access log alone.
  const database = join(app.home, 'history.sqlite');
  const paths = writes.map(({ path }) => (path.startsWith(database) ? database : path));
  expect(new Set(paths)).toEqual(new Set([log, join(app.home, 'intent.json.new'), database]));
  const db = new DatabaseSync(database, { readOnly: true });
  const tables = db
    .prepare("SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")
    .all();
  expect(tables.map(({ name }) => name).filter((name) => db.prepare(`SELECT 1 FROM ${name}`).get())).toEqual([
    'accesses',
  ]);
  expect(readFileSync(database, 'latin1')).not.toMatch(/marmalade|Confidential|key-of-the-test/i);
  expect(writes.filter(({ line }) => /marmalade|Confidential|key-of-the-test/i.test(line))).toEqual([]);
  expect(
    readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).event),
  ).toEqual(['daemon.started', 'daemon.stopped']);
  expect(readdirSync(app.cwd)).toEqual([]);
  expect(ports).toEqual(new Set([new URL(api.url).port]));
});

test('the same trace does see the screen reach the disk when recording is on', async () => {
  const { writes, ports } = await traced(async ({ app, mcp }) => {
    await app.record();
    await eventually(async () =>
      expect((await mcp.ok('search-content', { q: 'marmalade' })).text).toMatch(/^Results/),
    );
  });
  expect(ports).toEqual(new Set());
  expect(writes.some(({ path }) => path.endsWith('.chain'))).toBe(true);
  expect(writes.some(({ line }) => line.includes('history.sqlite'))).toBe(true);
});
