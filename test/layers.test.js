import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from './support/app.js';

const TRESPASSES = {
  'domain/a.ts': 'node:fs',
  'domain/b.ts': '../store/reader.ts',
  'machines/a.ts': '../actors/ask.ts',
  'actors/a.ts': '../store/writer.ts',
  'actors/b.ts': 'hono',
  'operations/a.ts': '../actors/history.ts',
  'transports/http/a.ts': '../../actors/ask.ts',
  'transports/attach/a.ts': '@modelcontextprotocol/sdk/types.js',
  'transports/attach/b.ts': '../../domain/fault.ts',
  'adapters/a.ts': 'piscina',
  'adapters/b.ts': 'node:worker_threads',
  'store/a.ts': '../adapters/pictures/pack.ts',
};

test('the linter refuses an import across layers, and a cycle', () => {
  const project = temporaryFolder();
  const { vcs: _, $schema: __, ...config } = JSON.parse(readFileSync('biome.json', 'utf8'));
  writeFileSync(join(project, 'biome.json'), JSON.stringify(config));
  const files = { ...TRESPASSES, 'store/hen.ts': './egg.ts', 'store/egg.ts': './hen.ts' };
  for (const [path, imported] of Object.entries(files)) {
    mkdirSync(dirname(join(project, 'src', path)), { recursive: true });
    writeFileSync(
      join(project, 'src', path),
      `import { thing } from '${imported}';\nexport const other = thing;\n`,
    );
  }
  const { stdout } = spawnSync(
    resolve('node_modules/.bin/biome'),
    ['lint', '--reporter=github', '--max-diagnostics=none'],
    { cwd: project, encoding: 'utf8' },
  );
  const refused = (rule) =>
    [...stdout.matchAll(new RegExp(`${rule},file=[^,]*?src/([^,]+)`, 'g'))].map(([, path]) => path);
  expect(new Set(refused('noRestrictedImports'))).toEqual(new Set(Object.keys(TRESPASSES)));
  expect(refused('noImportCycles')).toContain('store/hen.ts');
});
