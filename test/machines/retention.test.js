import { setImmediate as settle } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createActor, fromPromise, SimulatedClock } from 'xstate';
import { DAY_MS, trustClock } from '../../src/domain/time/clock-trust.ts';
import { RETRY_MS, ROUND_EVERY_MS, retentionMachine } from '../../src/machines/retention.ts';

function start(given) {
  const world = { hasWork: false, isShut: false, hasNews: false, rounds: 0, ...given };
  const clock = new SimulatedClock();
  const guards = Object.fromEntries(
    ['hasWork', 'isShut', 'hasNews'].map((name) => [name, () => world[name]]),
  );
  const round = fromPromise(async () => {
    world.rounds++;
    world.hasNews = false;
    if (world.failure) throw new Error(world.failure);
  });
  const actor = createActor(retentionMachine.provide({ guards, actors: { round } }), { clock }).start();
  const pass = async (ms) => {
    await settle();
    clock.increment(ms);
    await settle();
  };
  return { world, pass, ask: (type) => new Promise((resolve) => actor.send({ type, reply: { resolve } })) };
}

test('no timer runs without a limit, and a limit applies at once and then every hour', async () => {
  const { world, pass, ask } = start();
  world.hasWork = true;
  await pass(10 * ROUND_EVERY_MS);
  expect(world.rounds).toBe(0);
  await ask('reconsider');
  await pass(ROUND_EVERY_MS - 1);
  await ask('reconsider');
  expect(world.rounds).toBe(1);
  await pass(1);
  expect(world.rounds).toBe(2);
  world.hasNews = true;
  await ask('reconsider');
  expect(world.rounds).toBe(3);
});

test('a locked vault is left alone, and a failure is shown until a retry succeeds', async () => {
  const { world, pass, ask } = start({ hasWork: true, isShut: true, failure: 'The disk is full.' });
  await pass(ROUND_EVERY_MS);
  expect(world.rounds).toBe(0);
  world.isShut = false;
  await ask('reconsider');
  await pass(0);
  expect(await ask('problem')).toContain('The disk is full.');
  world.failure = undefined;
  await pass(RETRY_MS);
  expect(await ask('problem')).toBeUndefined();
});

test('a clock that leaps ahead is believed only once it has held for a day', () => {
  const believedAfter = (...days) =>
    days.reduce((trust, day) => trustClock(trust, day * DAY_MS), undefined).believed / DAY_MS;
  expect(believedAfter(0, 3)).toBe(3);
  expect(believedAfter(0, 400, 400.9)).toBe(0);
  expect(believedAfter(0, 400, 400.9, 401)).toBe(401);
  expect(believedAfter(0, 400, 1)).toBe(1);
  expect(believedAfter(0, 400, 800)).toBe(0);
});
