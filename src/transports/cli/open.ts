import { spawn } from 'node:child_process';
import type { DataFolder } from '../../adapters/data-folder/paths.ts';
import { DaemonClient } from './client.ts';
import { print, printJson, UsageError } from './output.ts';

export interface OpenFlags {
  readonly print?: boolean;
  readonly json?: boolean;
}

/** A launcher that has not failed by now is the browser itself, and goes on running. */
const LAUNCH_MS = 1500;

function launcher(): readonly [string, ...string[]] {
  if (process.platform === 'darwin') return ['open'];
  // Not `start`, which needs a shell.
  if (process.platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler'];
  return ['xdg-open'];
}

function launch(link: string): Promise<boolean> {
  const [command, ...args] = process.env.BROWSER ? [process.env.BROWSER] : launcher();
  return new Promise((resolve) => {
    const child = spawn(command, [...args, link], { detached: true, stdio: 'ignore', windowsHide: true });
    const timer = setTimeout(() => resolve(true), LAUNCH_MS);
    const end = (opened: boolean): void => {
      clearTimeout(timer);
      resolve(opened);
    };
    child.once('error', () => end(false)).once('exit', (code) => end(code === 0));
    child.unref();
  });
}

/** A view's name, a frame's id, or a link from a tool result. Only its path and query are used. */
function pathOf(where: string): string {
  const given = /^\d+$/.test(where) ? `frame/${where}` : where;
  const { pathname, search } = URL.canParse(given, 'http://page/')
    ? new URL(given, 'http://page/')
    : { pathname: '', search: '' };
  if (/^\/(|timeline|inspector|privacy|frame\/\d+)$/.test(pathname)) return pathname + search;
  throw new UsageError(
    `${JSON.stringify(where)} is not a part of the page. Give timeline, inspector, privacy, a frame's id, or a link from a result.`,
  );
}

export async function open(folder: DataFolder, where: string, flags: OpenFlags): Promise<void> {
  const path = pathOf(where);
  const client = await DaemonClient.start(folder);
  const { text } = await client.call('invite').finally(() => client.close());
  const { url, code }: { url: string; code: string } = JSON.parse(text);
  // In the fragment, which a browser sends to no server.
  const link = `${url}${path}#code=${code}`;
  if (flags.json) printJson({ url: link });
  else if (flags.print) print(link);
  else if (await launch(link)) print(`Opened ${url}${path} in your browser. If nothing shows, add --print.`);
  else print(`No browser could be started. Open this link within two minutes. It works once.\n${link}`);
}
