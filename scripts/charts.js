// Draws every machine for the inspector, from the build. With --docs it writes docs/charts/ instead, and with
// --check it fails if that folder is stale.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeMachine } from './charts/describe.js';
import { layOut } from './charts/layout.js';
import { findMachines } from './charts/machines.js';
import { toSvg } from './charts/svg.js';
import { fail, ROOT } from './prepare.js';

const DOCS = join(ROOT, 'docs/charts');
const ASSETS = join(ROOT, 'dist/web/assets');

const machines = await findMachines().catch((error) => fail(error.message));
const charts = machines.map(({ machine }) => {
  const description = describeMachine(machine);
  return { id: machine.id, transitions: description.transitions, layout: layOut(description) };
});

function pictures() {
  const sheets = ['scripts/charts/palette.css', 'web/inspector/chart.css'];
  const css = sheets.map((path) => readFileSync(join(ROOT, path), 'utf8')).join('');
  const compact = css.replace(/\/\*.*?\*\//gs, '').replace(/\s+/g, ' ');
  return new Map(charts.map(({ id, layout }) => [`${id}.svg`, `${toSvg(layout, compact)}\n`]));
}

if (process.argv.includes('--check')) {
  const wanted = pictures();
  const held = (name) => existsSync(join(DOCS, name)) && readFileSync(join(DOCS, name), 'utf8');
  const names = new Set([...wanted.keys(), ...readdirSync(DOCS)]);
  const stale = [...names].filter((name) => held(name) !== wanted.get(name));
  if (stale.length > 0) fail(`docs/charts/ is stale (${stale.join(', ')}). Run \`npm run docs\`.`);
} else if (process.argv.includes('--docs')) {
  rmSync(DOCS, { recursive: true, force: true });
  mkdirSync(DOCS);
  for (const [name, svg] of pictures()) writeFileSync(join(DOCS, name), svg);
} else {
  const entries = charts.map(({ id, transitions, layout }) => [id, { svg: toSvg(layout), transitions }]);
  mkdirSync(ASSETS, { recursive: true });
  writeFileSync(join(ASSETS, 'charts.json'), JSON.stringify(Object.fromEntries(entries)));
}
