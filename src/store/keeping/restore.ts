import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fault, messageOf } from '../../domain/fault.ts';
import { type Copied, copyHistory, refuseUnlessBackup } from './backup.ts';
import { DATABASE_FILES, PICTURES, REPLACED, syncFile, syncFolder } from './files.ts';

/**
 * A restore copies the backup beside the history, and then only renames. A mark in the copy says how far that has
 * come, so after a crash it is finished, or with no mark dropped. Nothing is deleted: the history moves aside.
 */
const STAGE = 'restoring';
const [MOVING_OUT, MOVING_IN] = ['moving-out', 'moving-in'];

function move(from: string, to: string): void {
  mkdirSync(to, { recursive: true, mode: 0o700 });
  for (const name of [...DATABASE_FILES, PICTURES])
    if (existsSync(join(from, name))) renameSync(join(from, name), join(to, name));
  syncFolder(to);
  syncFolder(from);
}

export function settleRestore(home: string): void {
  const stage = join(home, STAGE);
  if (existsSync(join(stage, MOVING_OUT))) {
    move(home, join(home, REPLACED, readFileSync(join(stage, MOVING_OUT), 'utf8')));
    renameSync(join(stage, MOVING_OUT), join(stage, MOVING_IN));
    syncFolder(stage);
  }
  if (existsSync(join(stage, MOVING_IN))) move(stage, home);
  rmSync(stage, { recursive: true, force: true });
}

/** The slow part, which recording need not stop for. */
export function stageRestore(home: string, folder: string): Copied {
  settleRestore(home);
  try {
    refuseUnlessBackup(folder);
    mkdirSync(join(home, STAGE), { mode: 0o700 });
    return copyHistory(folder, join(home, STAGE));
  } catch (error) {
    settleRestore(home);
    if (error instanceof Fault) throw error;
    const message = `The backup in ${folder} cannot be restored (${messageOf(error)}). Nothing was changed. Check the free space, or use another backup.`;
    throw new Fault('unavailable', message, { cause: error });
  }
}

/** No connection to the database may be open. Gives the folder that the history moved to. */
export function commitRestore(home: string, now: number): string {
  const name = new Date(now).toISOString().replace(/[:.]/g, '-');
  const draft = join(home, STAGE, 'mark');
  writeFileSync(draft, name, { mode: 0o600 });
  syncFile(draft);
  renameSync(draft, join(home, STAGE, MOVING_OUT));
  settleRestore(home);
  return join(home, REPLACED, name);
}
