import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { CallToolResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { ENTRY, installedBuild } from '../../adapters/data-folder/build.ts';
import { type DataFolder, homeOf, openDataFolder } from '../../adapters/data-folder/paths.ts';
import { VirtualDesktop } from '../../adapters/virtual-desktop/desktop.ts';
import { DaemonClient } from './client.ts';
import { connectHelp } from './connect-help.ts';
import { print } from './output.ts';

const CITIES = ['Lisbon', 'Nairobi', 'Helsinki', 'Santiago', 'Melbourne', 'Vancouver'];
const PATIENCE_MS = 60_000;

async function call(client: Client, name: string, given: Record<string, unknown>): Promise<string> {
  const { content, isError } = CallToolResultSchema.parse(await client.callTool({ name, arguments: given }));
  const text = content.map((item) => (item.type === 'text' ? item.text : `(${item.type})`)).join('\n');
  if (isError) throw new Error(text);
  return text;
}

async function show(client: Client, name: string, given: Record<string, unknown>): Promise<void> {
  print(
    `\n  ${name} ${JSON.stringify(given)}\n${(await call(client, name, given)).replace(/^/gm, '    ')}\n`,
  );
}

async function play(desktop: VirtualDesktop, client: Client, signal: AbortSignal): Promise<void> {
  const city = CITIES[Math.floor(Math.random() * CITIES.length)] ?? '';
  const type = (line: string): Promise<string> => desktop.xdotool('type', '--delay', '15', `${line}\n`);

  print('3. Typing in both windows. An agent asks what is on the screen now:');
  await desktop.focus('Build');
  await type('echo 128 tests passed');
  await desktop.focus('Travel notes');
  await type(`echo Flight to ${city} boards at gate ${10 + Math.floor(Math.random() * 80)}`);
  await call(client, 'wait_for_screen', { until: 'settles' });
  await show(client, 'view_screen', {});

  print(
    '4. Clearing the notes, so that the words are no longer on the screen. The agent asks about the past:',
  );
  await type("printf '\\033c'");
  await call(client, 'wait_for_screen', { until: 'text_disappears', text: city });
  const query = { q: `${city} gate`, start_time: '5m ago' };
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(250, undefined, { signal })) {
    if ((await call(client, 'search-content', query)).startsWith('Results')) break;
    if (Date.now() > deadline)
      throw new Error(`The demo's words were not found. ${await call(client, 'health-check', {})}`);
  }
  await show(client, 'search-content', query);
}

async function recordAndPlay(
  desktop: VirtualDesktop,
  folder: DataFolder,
  signal: AbortSignal,
): Promise<void> {
  const daemon = await DaemonClient.start(folder);
  const client = new Client({ name: 'afterimage-demo', version: installedBuild().version });
  signal.addEventListener('abort', () => void client.close());
  try {
    await daemon.call('record', { flags: {}, env: { DISPLAY: desktop.display, AFTERIMAGE_PORT: '0' } });
    const env = { AFTERIMAGE_HOME: folder.home };
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [ENTRY, 'mcp'], env, cwd: desktop.home }),
    );
    await play(desktop, client, signal);
  } finally {
    await client.close();
    await daemon.stop();
  }
}

/** The main job from end to end, on a desktop and in a data folder that exist only for it. */
export async function demo(): Promise<void> {
  if (process.platform !== 'linux')
    throw new Error('The demo needs Linux, for its virtual desktop. Run `afterimage record` instead.');
  const interrupted = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interrupted.abort());
  print('1. Starting a virtual desktop with two terminals. Your own screen and history are not touched.');
  const desktop = await VirtualDesktop.start().catch((error: Error) => {
    throw new Error(
      `${error.message} On Debian and Ubuntu: sudo apt-get install xvfb openbox xterm xdotool fonts-dejavu-core`,
    );
  });
  try {
    await desktop.openTerminal('Build', ['-geometry', '56x12+30+40', '-bg', '#1e1e2e', '-fg', '#e0e0e0']);
    await desktop.openTerminal('Travel notes', [
      '-geometry',
      '56x12+660+300',
      '-bg',
      'white',
      '-fg',
      'black',
    ]);
    print('2. Recording it into a temporary data folder, and connecting an MCP client.');
    process.env.AFTERIMAGE_PORT = '0';
    await recordAndPlay(desktop, openDataFolder(join(desktop.home, 'data')), interrupted.signal);
  } catch (error) {
    throw interrupted.signal.aborted ? new Error('The demo was interrupted.') : error;
  } finally {
    await desktop.stop();
  }
  print(`That is the main job. The demo's desktop and data are gone.\n\n${connectHelp(homeOf())}`);
}
