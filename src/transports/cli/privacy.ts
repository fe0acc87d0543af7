import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { Governance } from '../../adapters/data-folder/governance.ts';
import { type DataFolder, expandHome } from '../../adapters/data-folder/paths.ts';
import { printAnswer } from './history.ts';
import { JSON_FLAG, print, warn } from './output.ts';
import { readPassphrase } from './prompt.ts';

/** The daemon reads both files at each request, so it needs no word of this. */
export function rotateKey(folder: DataFolder): void {
  for (const path of [folder.key, folder.pageSecret]) rmSync(path, { force: true });
  const keys = new Governance(folder).keys();
  print(keys.at(-1) ?? '');
  warn(['The old key no longer works, and every browser is signed out.']);
  if (keys.length > 1)
    warn(['Keys that you set yourself, such as SCREENPIPE_API_KEY, work until you change them.']);
}

export function addPrivacyCommands(program: Command, folder: () => DataFolder): void {
  const vault = program
    .command('vault')
    .description('seal the history under a passphrase, typed or on stdin');
  vault
    .command('lock')
    .description('stop every stream, and seal the history')
    .action(async () => {
      if (process.stdin.isTTY) warn(['Without this passphrase, nobody can ever open the history again.']);
      await printAnswer(folder(), 'vault-lock', { passphrase: await readPassphrase({ twice: true }) });
    });
  vault
    .command('unlock')
    .description('open it again')
    .action(async () =>
      printAnswer(folder(), 'vault-unlock', { passphrase: await readPassphrase({ twice: false }) }),
    );
  vault
    .command('status')
    .description('say whether it is locked')
    .option(...JSON_FLAG)
    .action(({ json }) => printAnswer(folder(), 'vault-status', {}, json));

  const copy = (operation: string, path: string, { json }: { json?: boolean }): Promise<void> =>
    printAnswer(folder(), operation, { folder: resolve(expandHome(path)) }, json);
  program
    .command('backup')
    .description('copy the history into a new folder, also while recording')
    .argument('<folder>')
    .option(...JSON_FLAG)
    .action((path, flags) => copy('backup', path, flags))
    .command('restore')
    .description('make a backup the history, and keep the present one aside')
    .argument('<folder>')
    .action((path, _, command: Command) => copy('restore', path, command.optsWithGlobals()));

  program
    .command('access-log')
    .description('show which client called what, over which time range')
    .option('--since <time>', 'such as "10m ago", today or 2026-03-04')
    .option('--until <time>', 'as --since; a day means its end')
    .option('--client <name>', "a part of the client's name")
    .option('-n, --limit <count>', 'calls to show', '50')
    .option(...JSON_FLAG)
    .action(({ since, until, client, limit, json }) =>
      printAnswer(folder(), 'access-log', { start_time: since, end_time: until, client, limit }, json),
    );
}
