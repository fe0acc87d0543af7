import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './prepare.js';

/** Runs a program of this project in this very process, so that signals and the exit code need no relaying. */
export async function handOver(path, args) {
  process.argv = [process.execPath, join(ROOT, path), ...args];
  await import(pathToFileURL(join(ROOT, path)).href);
}
