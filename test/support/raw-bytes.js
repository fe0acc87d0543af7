import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

/** The files under a folder that hold a word, in any case, or some bytes. */
export function filesHolding(folder, wanted) {
  const holds = (bytes) =>
    typeof wanted === 'string'
      ? bytes.toString('latin1').toLowerCase().includes(wanted.toLowerCase())
      : bytes.includes(wanted);
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => holds(readFileSync(path)))
    .map((path) => relative(folder, path));
}
