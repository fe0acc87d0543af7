import { setTimeout as sleep } from 'node:timers/promises';

/** Tries until the attempt stops throwing, and gives its result. The limit only ends a test that hangs. */
export async function eventually(attempt, limitMs = 60_000) {
  for (const deadline = Date.now() + limitMs; ; await sleep(150)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
