import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export interface Build {
  readonly version: string;
  /** Tells apart two builds of one version, as after `git pull`. */
  readonly builtAt: number;
}

export const ENTRY = fileURLToPath(new URL('../../main.js', import.meta.url));

/** Read afresh each time, since an upgrade replaces the files under a running process. */
export function installedBuild(): Build {
  return JSON.parse(readFileSync(new URL('../../build.json', import.meta.url), 'utf8'));
}

export function isNewer(build: Build, than: Build): boolean {
  const [release = '', preview] = build.version.split(/-(.*)/);
  const [otherRelease = '', otherPreview] = than.version.split(/-(.*)/);
  const [numbers, others] = [release.split('.').map(Number), otherRelease.split('.').map(Number)];
  const order =
    numbers.map((number, index) => number - (others[index] ?? 0)).find(Boolean) ??
    (Number(preview === undefined) - Number(otherPreview === undefined) || build.builtAt - than.builtAt);
  return order > 0;
}
