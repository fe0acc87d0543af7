import type { DataFolder } from '../../adapters/data-folder/paths.ts';
import { DaemonClient } from './client.ts';
import { print, printJson } from './output.ts';

export interface SearchFlags {
  readonly json?: boolean;
  readonly app?: string;
  readonly window?: string;
  readonly since?: string;
  readonly until?: string;
  readonly limit?: string;
  readonly offset?: string;
  readonly full?: boolean;
}

/** A few lines around the match, so that a page of hits fits a terminal. */
const SNIPPET_LENGTH = 240;

/** The operation's own words for its arguments, and the flags that give them here. */
const FLAG_NAMES: readonly (readonly [RegExp, string])[] = [
  [/\bstart_time\b/g, '--since'],
  [/\bend_time\b/g, '--until'],
  [/max_content_length=0/g, '--full'],
  [/\(use offset=(\d+)/g, '(use --offset $1'],
];

function inOurWords(text: string): string {
  return FLAG_NAMES.reduce((result, [name, flag]) => result.replace(name, flag), text);
}

export async function search(
  folder: DataFolder,
  words: readonly string[],
  flags: SearchFlags,
): Promise<void> {
  const client = await DaemonClient.start(folder);
  const { value, text } = await client
    .call('search-content', {
      q: words.join(' '),
      app_name: flags.app,
      window_name: flags.window,
      start_time: flags.since,
      end_time: flags.until,
      limit: flags.limit,
      offset: flags.offset,
      max_content_length: flags.full || flags.json ? 0 : SNIPPET_LENGTH,
    })
    .catch((error: Error) => {
      throw new Error(inOurWords(error.message));
    })
    .finally(() => client.close());
  if (flags.json) printJson(value);
  else print(inOurWords(text));
}
