import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Fault, systemCode } from '../../domain/fault.ts';

/** A stored key, made at first need. */
export function storedKey(path: string): string {
  if (!existsSync(path)) {
    // Linked into place, so two processes that race agree on one whole key.
    const draft = `${path}.${process.pid}`;
    writeFileSync(draft, `sp-${randomBytes(16).toString('hex')}\n`, { mode: 0o600 });
    try {
      linkSync(draft, path);
    } catch (error) {
      if (systemCode(error) !== 'EEXIST') throw error;
    } finally {
      rmSync(draft);
    }
  }
  const key = readFileSync(path, 'utf8').trim();
  if (key === '') throw new Fault('invalid_setting', `${path} is empty. Remove it, and a new key is made.`);
  return key;
}
