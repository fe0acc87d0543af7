import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fault, messageOf } from '../../domain/fault.ts';
import { type Copied, copyHistory, refuseUnlessBackup } from './backup.ts';
import { asideName, moveHistory, REPLACED, syncFile, syncFolder } from './files.ts';

/**
 * A restore copies the backup beside the history, and then only renames. A mark in the copy says how far that has
 * come, so after a crash it is finished, or with no mark dropped. Nothing is deleted: the history moves aside.
 */
const STAGE = 'restoring';
const [MOVING_OUT, MOVING_IN] = ['moving-out', 'moving-in'];

export function settleRestore(home: string): void {
  const stage = join(home, STAGE);
  if (existsSync(join(stage, MOVING_OUT))) {
    const aside = join(home, REPLACED, readFileSync(join(stage, MOVING_OUT), 'utf8'));
    try {
      moveHistory(home, aside);
    } catch (error) {
      moveHistory(aside, home);
      rmSync(stage, { recursive: true });
      throw new Fault(
        'unavailable',
        `The present history could not be moved aside (${messageOf(error)}), so nothing was restored or changed.`,
      );
    }
    renameSync(join(stage, MOVING_OUT), join(stage, MOVING_IN));
    syncFolder(stage);
  }
  if (existsSync(join(stage, MOVING_IN))) moveHistory(stage, home);
  rmSync(stage, { recursive: true, force: true });
}

/** The slow part, which recording need not stop for. */
export function stageRestore(home: string, folder: string, cancelled?: Int32Array): Copied {
  settleRestore(home);
  try {
    refuseUnlessBackup(folder);
    mkdirSync(join(home, STAGE), { mode: 0o700 });
    return copyHistory(folder, join(home, STAGE), cancelled);
  } catch (error) {
    settleRestore(home);
    if (error instanceof Fault) throw error;
    const message = `The backup in ${folder} cannot be restored (${messageOf(error)}). Nothing was changed. Check the free space, or use another backup.`;
    throw new Fault('unavailable', message, { cause: error });
  }
}

/** No connection to the database may be open. Gives the folder that the history moved to. */
export function commitRestore(home: string, now: number): string {
  const name = asideName(now);
  const draft = join(home, STAGE, 'mark');
  writeFileSync(draft, name, { mode: 0o600 });
  syncFile(draft);
  renameSync(draft, join(home, STAGE, MOVING_OUT));
  settleRestore(home);
  return join(home, REPLACED, name);
}
