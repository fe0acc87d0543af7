import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, statSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { App, ENTRY } from '../support/app.js';
import { startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { longTest } from '../support/long.js';
import { isAlive, processesOf } from '../support/processes.js';

const INITIALIZE = {
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '1' } },
};
const ENDLESS = {
  method: 'tools/call',
  params: {
    name: 'wait_for_screen',
    arguments: { text: 'never', timeout_seconds: 3600 },
    _meta: { progressToken: 1 },
  },
};

/** The shim with nothing between the test and its pipes. */
function rawShim(app, env = {}) {
  const child = spawn(process.execPath, [ENTRY, 'mcp'], { env: { ...app.env, ...env }, cwd: app.cwd });
  const shim = { child, stdout: '', stderr: '', exited: once(child, 'exit') };
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (chunk) => {
      shim[name] += chunk;
    });
  }
  shim.messages = () => shim.stdout.trim().split('\n').map(JSON.parse);
  shim.send = (id, message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, ...message })}\r\n`);
  shim.ask = (id, message) => {
    shim.send(id, message);
    return eventually(
      () => shim.messages().find((answer) => answer.id === id) ?? expect.fail(`no answer to ${id}`),
    );
  };
  return shim;
}

test('every schema is a flat object, and every tool says what it does', async () => {
  const { client } = await new App().connect();
  const { tools } = await client.listTools();
  expect(client.getServerVersion().name).toBe('afterimage');
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining([
      'start_capture',
      'stop_capture',
      'capture_now',
      'set_polling',
      'list_windows',
      'analyze_screen',
      'view_screen',
      'wait_for_screen',
      'search-content',
      'health-check',
      'list-monitors',
    ]),
  );
  expect(JSON.stringify(tools)).not.toMatch(/"(oneOf|anyOf|allOf|\$ref|\$schema)"/);
  for (const { inputSchema, annotations } of tools) {
    expect(inputSchema.type).toBe('object');
    expect(annotations.title).toBeTruthy();
    for (const { type } of Object.values(inputSchema.properties)) expect(typeof type).toBe('string');
  }
});

test('it exits at EOF with a call in flight, and when its client stops reading, without a trace', async () => {
  const app = new App({ display: (await startDesktop()).display });
  for (const leave of [({ stdin }) => stdin.end(), ({ stdout }) => stdout.destroy()]) {
    const shim = rawShim(app);
    await shim.ask(1, INITIALIZE);
    shim.send(2, ENDLESS);
    await eventually(() => expect(shim.stdout).toContain('notifications/progress'));
    leave(shim.child);
    expect(await shim.exited).toEqual([0, null]);
    expect(shim.stderr).toBe('');
  }
  await eventually(async () => expect((await app.status()).health.clients).toBe(0));
});

test('only JSON-RPC reaches stdout, whatever libraries print and clients send', async () => {
  const app = new App({ display: (await startDesktop()).display });
  const banner = join(app.root, 'banner.cjs');
  writeFileSync(banner, `if (process.argv[2] !== 'mcp') { console.log('BANNER'); console.error('BANNER'); }`);
  const shim = rawShim(app, { NODE_OPTIONS: `--require ${banner}` });
  await shim.ask(1, INITIALIZE);
  shim.child.stdin.write('\nnot json\n');
  const call = (name, more) => ({ method: 'tools/call', params: { name, ...more } });

  expect((await shim.ask(2, call('view_screen'))).result.isError).toBeUndefined();
  expect(
    (await shim.ask(3, call('health-check', { arguments: null }))).result._meta['screenpipe/request_id'],
  ).toHaveLength(36);
  expect(
    (await shim.ask(4, call('search-content', { arguments: { limit: '5', q: null } }))).result.content[0]
      .text,
  ).toMatch(/^No results found\./);
  expect((await shim.ask(5, call('pause'))).result.content[0].text).toMatch(
    /^Error executing pause: Unknown tool/,
  );
  expect((await shim.ask(6, { method: 'tools/list', jsonrpc: '1.0' })).error.code).toBe(-32600);
  expect(shim.messages().find(({ id }) => id === null).error.code).toBe(-32700);
  expect(shim.messages().every(({ jsonrpc }) => jsonrpc === '2.0')).toBe(true);
  shim.child.stdin.end();
  await shim.exited;
});

test('eight starts at once, over a stale lock and socket, make one daemon in a private folder', async () => {
  const app = new App();
  writeFileSync(join(app.home, 'daemon.lock'), '12345\n'.repeat(200));
  writeFileSync(join(app.home, 'daemon.sock'), '');
  await Promise.all(Array.from({ length: 8 }, () => app.connect()));
  const { pid, health } = await app.status();
  expect(health).toMatchObject({ clients: 8, recording: { state: 'off' } });
  await eventually(() => expect(processesOf(app.home, /main.js daemon/)).toEqual([pid]));
  expect(statSync(app.home).mode & 0o777).toBe(0o700);
  for (const name of ['daemon.sock', 'daemon.log', 'history.sqlite'])
    expect(statSync(join(app.home, name)).mode & 0o077).toBe(0);

  unlinkSync(join(app.home, 'daemon.sock'));
  await eventually(async () => expect((await app.status()).pid).toBe(pid));
});

test('folders whose paths are too long for a socket, and begin alike, get a daemon each', async () => {
  const apps = ['a', 'b'].map((last) => new App({ folder: `${'long 名前 '.repeat(12)}${last}` }));
  await Promise.all(apps.map((app) => app.connect()));
  expect((await Promise.all(apps.map((app) => app.status()))).map(({ home }) => home)).toEqual(
    apps.map(({ home }) => home),
  );
});

longTest(
  'after a stop, only the next call starts a daemon, and that one exits when its last client has left',
  async () => {
    const app = new App();
    const mcp = await app.connect({ env: { AFTERIMAGE_EXIT_AFTER: '3' } });
    const { pid } = await app.status();
    await app.cli('stop');
    await mcp.client.ping();
    expect(await app.status()).toMatchObject({ running: false });

    await mcp.ok('health-check');
    const next = (await app.status()).pid;
    expect(next).not.toBe(pid);
    await mcp.close();
    await eventually(() => expect(isAlive(next)).toBe(false));
    expect(existsSync(join(app.home, 'daemon.sock'))).toBe(false);
  },
);

test('a newer build replaces the daemon, and an older client and the recording carry on', async () => {
  const desktop = await startDesktop();
  await desktop.openTerminal('Steady');
  const app = new App({ display: desktop.display });
  const old = await app.connect();
  let listChanged = false;
  old.client.setNotificationHandler(ToolListChangedNotificationSchema, () => {
    listChanged = true;
  });
  await app.record();
  const upgrade = join(app.root, 'upgrade');
  cpSync(dirname(ENTRY), join(upgrade, 'dist'), { recursive: true });
  symlinkSync(join(dirname(ENTRY), '../node_modules'), join(upgrade, 'node_modules'));
  writeFileSync(join(upgrade, 'package.json'), '{"type":"module"}');
  writeFileSync(join(upgrade, 'dist/build.json'), '{"version":"99.0.0","builtAt":1}');

  const fresh = await app.connect({ command: [process.execPath, join(upgrade, 'dist/main.js'), 'mcp'] });
  expect(fresh.client.getServerVersion().version).toBe('99.0.0');
  await eventually(async () =>
    expect(await old.json('health-check')).toMatchObject({
      version: '99.0.0',
      recording: { state: 'recording' },
    }),
  );
  expect(listChanged).toBe(true);
  expect((await app.connect()).client.getServerVersion().version).toBe('99.0.0');
});

test('a data folder that cannot be used is named in the answer to initialize', async () => {
  const app = new App();
  writeFileSync(join(app.root, 'file'), '');
  await expect(app.connect({ env: { AFTERIMAGE_HOME: '~/file/data' } })).rejects.toThrow(
    /file\/data cannot be used.*AFTERIMAGE_HOME/,
  );
});
