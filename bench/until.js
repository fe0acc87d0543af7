import { setTimeout as sleep } from 'node:timers/promises';

/** Tries until the result is truthy, and gives it. */
export async function until(what, attempt, { timeoutMs = 60_000, everyMs = 25 } = {}) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const result = await attempt();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what} after ${timeoutMs / 1000} s.`);
    await sleep(everyMs);
  }
}
