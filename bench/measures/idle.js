import { setTimeout as sleep } from 'node:timers/promises';
import { Daemon } from '../daemon.js';
import { progress } from '../progress.js';
import { officeScene } from '../scenes/office.js';
import { play } from '../scenes/play.js';
import { until } from '../until.js';

const MINUTE_MS = 60_000;
/** Enough work to start every worker and load the model, so that there is something to release. */
const WARM_UP_STEPS = 10;

/** Two minutes before a text field with a blinking caret, after some work. The second minute is measured. */
export async function measureIdle() {
  const { stage, steps } = await officeScene();
  const daemon = await Daemon.start(stage.desktop);
  await play({ stage, steps: steps.slice(0, WARM_UP_STEPS) });
  await stage.switchTo('notes');
  await stage.type('Back soon');
  progress('idle: the first minute');
  await sleep(MINUTE_MS - 1000);

  // Asked a moment early, so that the work of answering is not counted.
  const framesBefore = (await daemon.pipeline()).frames_stored;
  await sleep(1000);
  const accounts = () => ({
    cpu: daemon.cpuSeconds(),
    written: daemon.processes.writtenBytes(),
    at: performance.now(),
  });
  const before = accounts();
  progress('idle: the second minute');
  await sleep(MINUTE_MS);
  const after = accounts();
  const pssBytes = daemon.processes.pssBytes();
  const newFrames = (await daemon.pipeline()).frames_stored - framesBefore;

  // Some toolkits stop blinking after a while, which would make these figures too easy.
  const { data } = await stage.screenshot();
  const blinked = async () => !data.equals((await stage.screenshot()).data);
  await until('the caret to blink', blinked, { timeoutMs: 10_000, everyMs: 150 });
  await daemon.stop();
  await stage.stop();
  const coreShare = (after.cpu - before.cpu) / ((after.at - before.at) / 1000);
  return { coreShare, newFrames, writtenBytes: after.written - before.written, pssBytes };
}
