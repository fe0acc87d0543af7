import { Governance } from '../../adapters/data-folder/governance.ts';
import { openDataFolder } from '../../adapters/data-folder/paths.ts';
import { loadSettings } from '../../adapters/data-folder/settings-files.ts';
import { messageOf } from '../../domain/fault.ts';
import { accessSettings, keySettings, toolSettings } from '../../domain/settings/catalog.ts';
import { runShim, warnOnce } from '../attach/shim.ts';
import { reportMcpFailure } from './crash.ts';
import { UsageError, warn } from './output.ts';

export interface McpFlags {
  readonly http?: boolean;
  readonly port?: string;
  readonly screenpipePort?: string;
  readonly listenOnLan?: boolean;
  readonly apiKey?: string;
  readonly requireKey?: boolean;
  readonly toolsets?: string;
  readonly maxSessions: string;
  readonly sessionIdleSeconds: string;
}

const DEFAULT_PORT = '3031';
const ENGINE_PORT = '3030';

function wholeNumber(flag: string, given: string, most: number): number {
  if (/^\d+$/.test(given) && Number(given) >= 1 && Number(given) <= most) return Number(given);
  throw new UsageError(`${flag} cannot be ${JSON.stringify(given)}. Give a whole number from 1 to ${most}.`);
}

/** On stdio, `--port` is the established name for the engine's port. */
function checkEngine({ http, port, screenpipePort }: McpFlags): void {
  const [flag, given] = http || port === undefined ? ['--screenpipe-port', screenpipePort] : ['--port', port];
  if (given === undefined || wholeNumber(flag, given, 65_535) === Number(ENGINE_PORT)) return;
  warn([`${flag} has no effect: the tools use this data folder's own daemon, which needs no port.`]);
}

export async function mcp(
  home: string | undefined,
  given: McpFlags,
  unknown: readonly string[],
): Promise<void> {
  // Clients' configurations hold the flags of other versions, and should go on working.
  if (unknown.length > 0)
    warn([
      `Ignored: ${unknown
        .filter((word) => word.startsWith('-'))
        .map((flag) => flag.split('=')[0])
        .join(' ')}`,
    ]);
  checkEngine(given);
  const folder = openDataFolder(home);
  const flags: Record<string, string> =
    given.toolsets === undefined ? {} : { AFTERIMAGE_TOOLSETS: given.toolsets };
  const { settings } = loadSettings({ home: folder.home, env: process.env, flags });
  const [problem] = given.toolsets === undefined ? [] : settings.problems([toolSettings]);
  if (problem) throw new UsageError(problem);
  if (!given.http) return runShim((error) => void reportMcpFailure(error, 'stdio', home), home, flags);

  const port = wholeNumber('--port', given.port ?? DEFAULT_PORT, 65_535);
  const lan = given.listenOnLan === true;
  if (lan && !given.apiKey)
    throw new UsageError('--listen-on-lan needs --api-key, or anyone on the network could read the screen.');
  const own = [given.apiKey, ...Object.values(settings.read(keySettings))].flatMap((key) => key || []);
  const options = {
    port,
    lan,
    origins: settings.read(accessSettings).AFTERIMAGE_ALLOWED_ORIGINS,
    keys: () => [...own, ...new Governance(folder).keys()],
    requireKey: given.requireKey === true,
    maxSessions: wholeNumber('--max-sessions', given.maxSessions, 10_000),
    idleMs: 1000 * wholeNumber('--session-idle-seconds', given.sessionIdleSeconds, 604_800),
    ends: {
      home,
      greeting: { role: 'mcp', flags } as const,
      warn: warnOnce(),
      onFailure: (error: unknown) => void reportMcpFailure(error, 'http', home),
    },
  };
  const { serveMcpOverHttp } = await import('../mcp/http-server.ts');
  await serveMcpOverHttp(options).catch((error: unknown) => {
    throw new Error(
      `Port ${port} cannot be used (${messageOf(error)}). Free it, or choose another with --port.`,
    );
  });
  const keyless = given.requireKey
    ? ''
    : ' With no key, programs on this machine can still search the history: --require-key stops that.';
  warn([
    `Serving MCP at http://${lan ? '0.0.0.0' : '127.0.0.1'}:${port}/mcp. The key from --api-key or \`afterimage auth token\` gives every tool.${keyless}`,
  ]);
}
