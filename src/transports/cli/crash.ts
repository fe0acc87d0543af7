import { installedBuild } from '../../adapters/data-folder/build.ts';
import { homeOf } from '../../adapters/data-folder/paths.ts';
import { loadSettings } from '../../adapters/data-folder/settings-files.ts';
import { Exporter } from '../../telemetry/exporter.ts';

let exporter: Exporter | undefined;

/** Reports a failure of `afterimage mcp` itself, which has no daemon to do it then. It never fails. */
export async function reportMcpFailure(
  error: unknown,
  transport: 'stdio' | 'http',
  home?: string,
): Promise<void> {
  try {
    exporter ??= new Exporter(installedBuild().version);
    await exporter.configure(loadSettings({ home: homeOf(home), env: process.env }).settings);
    await exporter.reportCrash(error, 'connection', transport);
  } catch {
    // The client has been told of the first failure, which is the one that matters.
  }
}
