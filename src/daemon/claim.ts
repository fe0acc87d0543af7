import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { DataFolder } from '../adapters/data-folder/paths.ts';
import { lockFolder } from '../store/folder-lock.ts';

/** As long as a daemon on its way out may take to store what it has. */
const PATIENCE_MS = 330_000;

function isServing(socket: string): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = connect(socket, () => {
      probe.destroy();
      resolve(true);
    });
    probe.on('error', () => resolve(false));
  });
}

/** Takes the folder, or gives nothing once another daemon serves it. One that is starting or stopping is waited for. */
export async function claim(folder: DataFolder): Promise<{ close(): void } | undefined> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
    const lock = lockFolder(folder.lock);
    if (lock || (await isServing(folder.socket))) return lock;
    // At random, so that rivals that keep each other from the lock fall out of step.
    await sleep(30 + Math.random() * 100);
  }
  throw new Error(`Another process holds ${folder.lock} but does not serve. End it, and try again.`);
}
