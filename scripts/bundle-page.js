// Bundles web/ into dist/web/, which the daemon serves.
import { copyFileSync } from 'node:fs';
import { build } from 'esbuild';

/** The daemon's code would bring zod and more with it. Imports of types are gone before this sees them. */
const typesOnly = {
  name: 'types-only',
  setup(bundler) {
    bundler.onResolve({ filter: /^(\.\.\/)+src\// }, ({ path }) => ({
      errors: [{ text: `The page may import only types from ${path}. Use \`import type\`.` }],
    }));
  },
};

await build({
  entryPoints: ['web/main.tsx'],
  outdir: 'dist/web/assets',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  plugins: [typesOnly],
});
copyFileSync('web/index.html', 'dist/web/index.html');
copyFileSync('web/icon.svg', 'dist/web/assets/icon.svg');
