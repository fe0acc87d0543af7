import { Command } from 'commander';
import { installedBuild } from '../../adapters/data-folder/build.ts';
import { type DataFolder, openDataFolder } from '../../adapters/data-folder/paths.ts';
import { runShim } from '../attach/shim.ts';
import { printToken, setPause, status, stop } from './control.ts';
import { record } from './record.ts';
import { search } from './search.ts';

const JSON_FLAG = ['--json', 'print JSON'] as const;

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export async function runCommandLine(): Promise<void> {
  // A pager that quits, or a terminal that closes, is no reason for a stack trace.
  process.stdout.on('error', () => {});
  const program = new Command('afterimage')
    .description('Eyes and a memory for AI agents: the screen now, and what was on it earlier.')
    .version(installedBuild().version)
    .option('--data-dir <folder>', 'the data folder (default: AFTERIMAGE_HOME, or ~/.afterimage)')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help to see what it takes.');
  const home = (): string | undefined => program.opts<{ dataDir?: string }>().dataDir;
  const folder = (): DataFolder => openDataFolder(home());

  program
    .command('record')
    .description('record the screen until Ctrl-C or `afterimage stop`')
    .option('--detach', 'return at once, and go on recording in the background')
    .option('-p, --port <port>', 'the port of the REST API (default: 3030, or a free one)')
    .option('-m, --monitor-id <monitor>', 'record only this monitor, by number or name; repeatable', collect)
    .option('--cpu-budget <percent>', 'the share of one core that reading may take on average (default: 25)')
    .option('--idle-capture-interval-ms <ms>', 'how often a still screen is checked (default: 5000)')
    .option('--min-capture-interval-ms <ms>', 'the least time between two frames of a monitor (default: 400)')
    .option(...JSON_FLAG)
    .action((flags) => record(folder(), flags));

  program
    .command('mcp')
    .description('serve an MCP client on stdio, starting the daemon if need be')
    .action(() => runShim(home()));

  program
    .command('search')
    .description('find what was on the screen')
    .argument('[words...]', 'words that were all on the screen at once')
    .option('--app <words>', "words of the app's name")
    .option('--window <words>', "words of the window's title")
    .option('--since <time>', 'such as "10m ago", today or 2026-03-04')
    .option('--until <time>', 'as --since; a day means its end')
    .option('-n, --limit <count>', 'hits on a page', '10')
    .option('--offset <count>', 'hits to skip')
    .option('--full', "print each hit's whole text")
    .option(...JSON_FLAG)
    .action((words, flags) => search(folder(), words, flags));

  program
    .command('status')
    .description('say what the daemon is doing, and what is wrong if anything is')
    .option(...JSON_FLAG)
    .action((flags) => status(folder(), flags));

  program
    .command('pause')
    .description('pause recording and the live tools, even across restarts')
    .argument('[duration...]', 'such as 15m or 2h (default: until `afterimage resume`)')
    .action((duration: string[]) => setPause(folder(), 'pause', duration.join(' ')));

  program
    .command('resume')
    .description('end a pause')
    .action(() => setPause(folder(), 'resume'));

  program
    .command('stop')
    .description('stop recording and end the daemon, once all is stored')
    .action(() => stop(folder()));

  program
    .command('auth')
    .description('the key of the REST API')
    .command('token')
    .description('print the key')
    .action(() => printToken(folder()));

  program
    .command('demo')
    .description('record and search a virtual desktop, in a temporary data folder')
    .action(async () => (await import('./demo.ts')).demo());

  await program.parseAsync();
}
