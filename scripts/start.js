import { handOver } from './hand-over.js';
import { ensureBuild } from './prepare.js';
import { ensureSystemPackages, FOR_DEMO } from './system-packages.js';

/** Why the screen cannot be recorded, if it cannot. */
async function displayProblem() {
  if (process.platform !== 'linux') return undefined;
  const { DisplayChoice } = await import('../dist/adapters/screen/linux/display-choice.js');
  return new DisplayChoice().choose(process.env).then(
    () => undefined,
    (error) => error.message,
  );
}

ensureBuild();
const problem = await displayProblem();
if (problem) {
  console.log(`There is no display to record. ${problem}\nRunning \`afterimage demo\` instead.\n`);
  ensureSystemPackages(FOR_DEMO, 'The demo');
}
await handOver('dist/main.js', problem ? ['demo'] : ['record', ...process.argv.slice(2)]);
