import { mkdtempSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';

const owed = [];
let interrupted = false;

/** Registers something to undo. The result undoes it early; either way it happens once. */
export function defer(undo) {
  let done;
  const release = () => {
    done ??= Promise.resolve()
      .then(undo)
      .finally(() => owed.splice(owed.indexOf(release), 1));
    return done;
  };
  owed.push(release);
  return release;
}

/** Undoes all that is still owed, latest first. */
export async function cleanUp() {
  while (owed.length > 0) {
    await owed
      .at(-1)()
      .catch((error) => console.error(`Could not clean up: ${error.message}`));
  }
}

/** The desktop's programs and the daemon have process groups of their own, which Ctrl-C does not reach. */
export function cleanUpOnSignals() {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, async () => {
      interrupted = true;
      await cleanUp();
      process.exit(128 + constants.signals[signal]);
    });
  }
  // A closed pipe, as after `| head`, would otherwise end the process before it has cleaned up.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  process.on('uncaughtException', async (error) => {
    if (!interrupted) console.error(error);
    await cleanUp();
    process.exit(1);
  });
}

export const wasInterrupted = () => interrupted;

/** Waits for something to start and gives it with its release, which is owed from the first moment. */
export async function own(starting, stop) {
  const release = defer(() => starting.then(stop, () => {}));
  return [await starting, release];
}

export function temporaryFolder(purpose) {
  const path = mkdtempSync(join(tmpdir(), `afterimage-bench-${purpose}-`));
  return { path, remove: defer(() => rmSync(path, { recursive: true, force: true, maxRetries: 5 })) };
}
