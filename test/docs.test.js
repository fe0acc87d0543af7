import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SETTING_NAMES } from '../src/domain/settings/catalog.ts';

test.each(['tool-reference', 'charts'])('what scripts/%s.js writes in docs/ is current', (script) => {
  const { status, stderr } = spawnSync(process.execPath, [`scripts/${script}.js`, '--check'], {
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
});

test.each(['docs/settings.md', '.env.example'])('%s has every setting', (path) => {
  const page = readFileSync(path, 'utf8');
  expect(SETTING_NAMES.filter((name) => !page.includes(name))).toEqual([]);
});
