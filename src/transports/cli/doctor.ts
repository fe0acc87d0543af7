import type { DataFolder } from '../../adapters/data-folder/paths.ts';
import { messageOf } from '../../domain/fault.ts';
import { DaemonClient } from './client.ts';
import { print, printJson } from './output.ts';

/** Ends with code 1 when anything is wrong. */
export async function doctor(folder: DataFolder, flags: { verify?: boolean; json?: boolean }): Promise<void> {
  const client = await DaemonClient.start(folder);
  try {
    const { health } = await client.status();
    if (!flags.json) print(health.message);
    // An app without a tree is still read from its pixels, so this is advice, and no fault.
    const exposure = await client.call('accessibility-status').catch((error: unknown) => ({
      value: undefined,
      text: `Controls and URLs could not be checked: ${messageOf(error)}`,
    }));
    if (!flags.json) print(exposure.text);
    const verified = flags.verify ? await client.call('verify') : undefined;
    const ok = health.status === 'healthy' && Reflect.get(Object(verified?.value), 'ok') !== false;
    if (flags.json) printJson({ ok, health, accessibility: exposure.value, verification: verified?.value });
    else print(verified?.text ?? '--verify also checks the database and every picture.');
    if (!ok) process.exitCode = 1;
  } finally {
    client.close();
  }
}
