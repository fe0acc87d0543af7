import type { DataFolder } from '../../adapters/data-folder/paths.ts';
import { DaemonClient } from './client.ts';
import { printAnswer } from './history.ts';
import { print, printJson, UsageError, warn } from './output.ts';
import { askUser } from './prompt.ts';

export interface ForgetFlags {
  readonly query?: string;
  readonly app?: string;
  readonly since?: string;
  readonly until?: string;
  readonly yes?: boolean;
  readonly json?: boolean;
}

export async function forget(folder: DataFolder, flags: ForgetFlags): Promise<void> {
  const { query, app, since, until, yes, json } = flags;
  if ((query ?? app ?? since ?? until) === undefined)
    throw new UsageError('Say what to forget, with --query, --app, --since or --until.');
  const given = { query, app, start_time: since, end_time: until };
  if (yes) return printAnswer(folder, 'forget', { ...given, confirm: true }, json);

  const client = await DaemonClient.start(folder);
  const { value, text } = await client.call('forget', given).finally(() => client.close());
  if (json) printJson(value);
  else print(text);
  const { total, range } = (await import('../../domain/forgetting.ts')).forgetAnswerSchema.parse(value);
  if (total === 0) return;
  if (json || !process.stdin.isTTY) return warn(['Nothing was erased. Add --yes to erase this.']);
  if (!/^y(es)?$/i.test((await askUser('Erase this for good? [y/N] ')).trim()))
    return print('Nothing was erased.');
  await printAnswer(folder, 'forget', { query, app, ...range, confirm: true });
}
