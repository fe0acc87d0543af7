import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Larger files are bundles, which nobody reads. */
const LARGEST_FILE = 60_000;

/** Real text that should have no secret: code and docs of the dependencies, the lock file, and the git log. */
export function harmlessTexts(make, count) {
  const paths = readdirSync('node_modules', { recursive: true })
    .filter((path) => /(?<!\.min)\.(?:js|ts|md|json|yml)$/.test(path) && !path.startsWith('.'))
    .sort();
  const files = [];
  while (files.length < count) {
    const path = join('node_modules', make.pick(paths));
    const stat = statSync(path);
    if (stat.isFile() && stat.size < LARGEST_FILE) files.push(readFileSync(path, 'utf8'));
  }
  const log = execFileSync('git', ['log', '-200', '--stat'], { encoding: 'utf8' });
  return { files, log, lockFile: readFileSync('package-lock.json', 'utf8') };
}

/** Some lines that follow one another. */
export function passage(make, text, length) {
  const lines = text.split('\n').filter((line) => line.trim() !== '' && line.length < 200);
  const from = make.below(Math.max(1, lines.length - length));
  return lines.slice(from, from + length);
}
