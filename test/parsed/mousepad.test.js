import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseTree } from '../../src/domain/parsed/parse.ts';
import { startAccessibleDesktop, treeOf } from '../support/accessibility.js';
import { eventually } from '../support/eventually.js';

test("Mousepad's file is a document, and the field for finding in it is not", async () => {
  const desktop = await startAccessibleDesktop();
  const path = join(desktop.home, 'plan.txt');
  writeFileSync(path, 'Oil the gears.\nOrder cards.\n');
  await desktop.launch('mousepad', ['--disable-server', path]);
  await desktop.focus('plan.txt');
  await desktop.xdotool('key', 'ctrl+f', 'type', 'gears');
  const tree = await eventually(async () => {
    const found = await treeOf(desktop, 'plan.txt');
    expect(found.nodes.map(({ properties }) => properties.value)).toContain('gears');
    return found;
  });
  const window = { app: 'Mousepad', title: 'plan.txt', tree };
  expect(parseTree({ ...window, path })).toEqual([
    { kind: 'document', identity: path, title: 'plan.txt', text: 'Oil the gears.\nOrder cards.' },
  ]);
  expect(parseTree(window)).toEqual([]);
});
