import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { Fault, messageOf, systemCode } from '../../domain/fault.ts';
import { Database } from '../database.ts';
import { checkFormat } from '../migrations.ts';
import { PictureFiles } from '../picture-files.ts';
import { DATABASE, DATABASE_FILES, PICTURES, syncFile, syncFolder } from './files.ts';

/** There from the first step to the last, so that half a backup is never taken for one. */
export const UNFINISHED = 'unfinished';

export interface Copied {
  readonly frames: number;
  /** Picture files that the database names and the folder lacks. */
  readonly missing: number;
}

function withDatabase<T>(folder: string, work: (db: Database) => T): T {
  const db = new Database(join(folder, DATABASE), { readOnly: true });
  try {
    checkFormat(db);
    return work(db);
  } finally {
    db.close();
  }
}

/**
 * Copies a history into an empty folder, while it is being written. The database is one snapshot. Picture files only
 * grow, so each then holds at least what that snapshot names. Nothing may be forgotten meanwhile.
 */
export function copyHistory(from: string, to: string, cancelled?: Int32Array): Copied {
  withDatabase(from, (db) => db.run('VACUUM INTO ?', join(to, DATABASE)));
  syncFile(join(to, DATABASE));
  const [source, target] = [new PictureFiles(join(from, PICTURES)), new PictureFiles(join(to, PICTURES))];
  return withDatabase(to, (db) => {
    let missing = 0;
    for (const { id } of db.each<{ id: number }>('SELECT id FROM chains')) {
      if (cancelled && Atomics.load(cancelled, 0))
        throw new Fault('cancelled', 'The copy was stopped, and nothing of it is left.');
      mkdirSync(dirname(target.pathOf(id)), { recursive: true, mode: 0o700 });
      try {
        copyFileSync(source.pathOf(id), target.pathOf(id));
        syncFile(target.pathOf(id));
      } catch (error) {
        if (systemCode(error) !== 'ENOENT') throw error;
        missing++;
      }
    }
    return { frames: db.get<{ n: number }>('SELECT count(*) AS n FROM frames')?.n ?? 0, missing };
  });
}

function claimEmpty(home: string, folder: string): void {
  const made = mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (`${realpathSync(folder)}${sep}`.startsWith(`${home}${sep}`)) {
    if (made) rmSync(made, { recursive: true });
    throw new Fault(
      'invalid_arguments',
      'A backup inside the data folder would be lost with it, and the vault would not seal it. Name a folder elsewhere.',
    );
  }
  if (readdirSync(folder).length > 0)
    throw new Fault(
      'invalid_arguments',
      `${folder} is not empty, and a backup overwrites nothing. Name a new folder.`,
    );
}

export function backUp(home: string, folder: string, cancelled?: Int32Array): Copied {
  let claimed = false;
  try {
    claimEmpty(home, folder);
    claimed = true;
    writeFileSync(join(folder, UNFINISHED), '', { mode: 0o600 });
    const copied = copyHistory(home, folder, cancelled);
    rmSync(join(folder, UNFINISHED));
    syncFolder(folder);
    return copied;
  } catch (error) {
    if (claimed)
      for (const name of [...DATABASE_FILES, PICTURES, UNFINISHED])
        rmSync(join(folder, name), { recursive: true, force: true });
    if (error instanceof Fault) throw error;
    const message = `No backup was made in ${folder} (${messageOf(error)}). Check that it can be written and has room, and run \`afterimage doctor --verify\`.`;
    throw new Fault('unavailable', message, { cause: error });
  }
}

export function refuseUnlessBackup(folder: string): void {
  if (!existsSync(join(folder, DATABASE)))
    throw new Fault(
      'not_found',
      `${folder} has no ${DATABASE}. Name a folder that \`afterimage backup\` wrote.`,
    );
  if (existsSync(join(folder, UNFINISHED)))
    throw new Fault(
      'invalid_arguments',
      `The backup in ${folder} was interrupted, and is not whole. Use another.`,
    );
  const [first] = withDatabase(folder, (db) => db.all<{ quick_check: string }>('PRAGMA quick_check(1)'));
  if (first?.quick_check !== 'ok') throw new Error('its database is damaged');
}
