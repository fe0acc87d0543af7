import type { DataFolder } from '../../adapters/data-folder/paths.ts';
import { DaemonClient } from './client.ts';
import { print, printJson } from './output.ts';

/** Ends with code 1 when anything is wrong. */
export async function doctor(folder: DataFolder, flags: { verify?: boolean; json?: boolean }): Promise<void> {
  const client = await DaemonClient.start(folder);
  try {
    const { health } = await client.status();
    if (!flags.json) print(health.message);
    const verified = flags.verify ? await client.call('verify') : undefined;
    const ok = health.status === 'healthy' && Reflect.get(Object(verified?.value), 'ok') !== false;
    if (flags.json) printJson({ ok, health, verification: verified?.value });
    else print(verified?.text ?? '--verify also checks the database and every picture.');
    if (!ok) process.exitCode = 1;
  } finally {
    client.close();
  }
}
