import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished } from 'vitest';
import { App, ENTRY, shorthands } from './app.js';
import { eventually } from './eventually.js';

/** A daemon that records nothing, for history that the test adds. */
export async function servingApp(options, ...flags) {
  const app = new App(options);
  await app.record('--disable-vision', ...flags);
  return app;
}

/** Each frame is `[timestamp, app, text, more]`. Gives their ids. */
export async function addFrames(app, frames) {
  const data = frames.map(([timestamp, app_name, text, more]) => ({
    file_path: '/no/picture.png',
    timestamp,
    app_name,
    window_name: `${app_name} window`,
    ocr_results: [{ text }],
    ...more,
  }));
  const { status, body } = await app.send('POST', '/add', {
    device_name: 'added',
    content: { content_type: 'frames', data },
  });
  expect(status, body.error).toBe(200);
  return body.ids;
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** `afterimage mcp --http`, with a way to connect the SDK's client to it. */
export async function serveHttp(app, ...flags) {
  const port = await freePort();
  const child = spawn(process.execPath, [ENTRY, 'mcp', '--http', '--port', String(port), ...flags], {
    env: app.env,
    cwd: app.cwd,
    stdio: 'ignore',
  });
  onTestFinished(() => void child.kill());
  const url = `http://127.0.0.1:${port}`;
  const sessions = async () => (await (await fetch(`${url}/health`)).json()).sessions;
  await eventually(sessions);
  const connect = async (key, { name = 'test', headers } = {}) => {
    const client = new Client({ name, version: '1' });
    const transport = new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
      requestInit: { headers: { ...headers, ...(key && { authorization: `Bearer ${key}` }) } },
    });
    await client.connect(transport);
    onTestFinished(() => client.close());
    return { ...shorthands(client), transport };
  };
  return { url, sessions, connect };
}
