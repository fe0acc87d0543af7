import { readFileSync } from 'node:fs';
import { open, rename, writeFile } from 'node:fs/promises';
import { Fault, messageOf, systemCode } from '../../domain/fault.ts';
import { type Intent, intentSchema } from '../../domain/recording/intent.ts';

/** A file that cannot be understood may have held a pause, so it counts as one. */
export function readIntent(path: string): { intent: Intent; problem?: string } {
  try {
    return { intent: intentSchema.parse(JSON.parse(readFileSync(path, 'utf8'))) };
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return { intent: { format: 1 } };
    const problem = `${path} is damaged or from a newer version, so Afterimage is paused. Run \`afterimage resume\`, and \`afterimage record\` if it should record.`;
    return { intent: { format: 1, pause: {} }, problem };
  }
}

/** Whole or not at all, and on the disk before it returns: a pause must survive a power cut. */
export async function writeIntent(path: string, intent: Intent): Promise<void> {
  try {
    const file = await open(`${path}.new`, 'w', 0o600);
    try {
      await file.writeFile(`${JSON.stringify(intent, null, 2)}\n`);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(`${path}.new`, path);
  } catch (error) {
    // An empty file needs no room, and reads as paused and not recording. So a stop or a pause is never undone.
    if (intent.pause || !intent.recording) await writeFile(path, '', { mode: 0o600 }).catch(() => {});
    throw new Fault(
      'unavailable',
      `This holds for now, but ${path} cannot be written (${messageOf(error)}), so after a restart Afterimage may be paused or not recording. Free some space and run the command again.`,
    );
  }
}
