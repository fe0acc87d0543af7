import { setTimeout as sleep } from 'node:timers/promises';
import { Daemon } from '../daemon.js';
import { progress } from '../progress.js';
import { officeScene } from '../scenes/office.js';
import { highest, median } from './statistics.js';

const WORDS = 'walnut harbour quartz meadow lantern biscuit voyage thimble juniper compass'.split(' ');
/** Asking more often would slow the daemon that is being timed. */
const POLL_MS = 40;
const GIVE_UP_MS = 15_000;

async function delayUntilFound(daemon, word) {
  const typed = performance.now();
  while (performance.now() - typed < GIVE_UP_MS) {
    if ((await daemon.search({ q: word })).length > 0) return performance.now() - typed;
    await sleep(POLL_MS);
  }
  return null;
}

/** From the last key of a word to its being found by a search. */
export async function measureLatency() {
  const { stage } = await officeScene();
  await stage.switchTo('notes');
  await stage.hold(500);
  const daemon = await Daemon.start(stage.desktop);
  await daemon.catchUp();
  const delaysMs = [];
  for (const word of WORDS) {
    progress(`typing ${word}`);
    if ((await daemon.search({ q: word })).length > 0)
      throw new Error(`"${word}" was found before it was typed.`);
    await stage.type(` ${word}`);
    delaysMs.push(await delayUntilFound(daemon, word));
  }
  await daemon.stop();
  await stage.stop();
  const found = delaysMs.filter((delay) => delay !== null);
  return {
    medianMs: median(found),
    worstMs: highest(found),
    neverFound: WORDS.length - found.length,
    delaysMs,
  };
}
