// Finds every machine in src/machines/, so that none goes undrawn or untested.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { fromCallback, StateMachine } from 'xstate';
import { ROOT } from '../prepare.js';

/** The key of a region that stands for any number of its like. The inspector matches it to every name. */
export const EACH = '*';

const nothing = () => {};

/** What to give each export that makes a machine. An export that is a machine needs no line. */
const FACTORIES = {
  daemonMachine: { actors: { [EACH]: fromCallback(nothing) }, exitAfterMs: () => 1, onFailure: nothing },
  supervisorMachine: { title: 'worker', idleMs: 1 },
};

/** The machines among the exports of one file. */
export function machinesIn(file, exported) {
  const machines = Object.entries(exported)
    .map(([name, value]) => (name in FACTORIES ? value(FACTORIES[name]) : value))
    .filter((value) => value instanceof StateMachine);
  if (machines.length === 0)
    throw new Error(
      `src/machines/${file} has no chart. Export a machine, or add its factory to scripts/charts/machines.js.`,
    );
  return machines.map((machine) => ({ file, machine }));
}

export async function findMachines() {
  const files = readdirSync(join(ROOT, 'src/machines')).filter((file) => file.endsWith('.ts'));
  const built = (file) => pathToFileURL(join(ROOT, 'dist/machines', file.replace(/ts$/, 'js'))).href;
  const found = files.sort().map(async (file) => machinesIn(file, await import(built(file))));
  return (await Promise.all(found)).flat();
}
