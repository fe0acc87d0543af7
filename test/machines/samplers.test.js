import { describe, expect, test } from 'vitest';
import { createActor, raise, SimulatedClock } from 'xstate';
import { ask } from '../../src/actors/ask.ts';
import { resourceSamplerActor, searchSamplerActor } from '../../src/actors/telemetry/samplers.ts';

const addressOf = (actor) => ({ name: 'sampler', send: (request) => actor.send(request) });

describe('the search sampler', () => {
  const CLASSES = [
    { result_count: 0, content_type: 'all' },
    { result_count: 3, content_type: 'ocr' },
    { result_count: 0, content_type: 'parsed' },
    { result_count: 3, content_type: 'parsed' },
  ];

  function start(wallClock) {
    const [clock, sent] = [new SimulatedClock(), []];
    const actor = createActor(searchSamplerActor({ emit: (_, event) => sent.push(event) }), {
      clock,
    }).start();
    const sampler = {
      clock,
      sent,
      offset: Date.parse(wallClock),
      /** Says whether each class was kept. */
      async round(who = { source: 'api', agent: 'unknown' }, classes = CLASSES) {
        const kept = [];
        for (const search of classes) {
          const before = sent.length;
          await ask(addressOf(actor), 'searched', { ...who, search, at: sampler.offset + clock.now() });
          kept.push(sent.length - before);
        }
        return kept.join('');
      },
    };
    return sampler;
  }

  test('it keeps the first of each of the four classes in a window, and each has a window of its own', async () => {
    const { clock, sent, round } = start('2026-03-04T10:00:00Z');
    expect(await round(undefined, CLASSES.slice(0, 2))).toBe('11');
    clock.increment(30_000);
    expect(await round()).toBe('0011');
    clock.increment(29_999);
    expect(await round()).toBe('0000');
    clock.increment(1);
    expect(await round()).toBe('1100');
    expect(sent[0]).toMatchObject({
      telemetry_sampling: 'first_per_interval_per_result_kind',
      telemetry_sample_interval_seconds: 60,
    });
  });

  test('it keeps every other search, and those use no quota', async () => {
    const { sent, round } = start('2026-03-04T10:00:00Z');
    const others = [
      ['api', 'claude'],
      ['mcp', 'unknown'],
      ['app', 'unknown'],
      ['unknown', 'unknown'],
    ];
    for (const [source, agent] of others) expect(await round({ source, agent })).toBe('1111');
    expect(sent.at(-1)).toMatchObject({ telemetry_sampling: 'none', telemetry_sample_interval_seconds: 0 });
    expect([await round(), await round()]).toEqual(['1111', '0000']);
    for (const [source, agent] of others) expect(await round({ source, agent })).toBe('1111');
  });

  test('it keeps one more of each class after UTC midnight, and a wall clock that jumps within the day frees nothing', async () => {
    const sampler = start('2026-03-04T23:59:50Z');
    const { clock, round } = sampler;
    expect(await round()).toBe('1111');
    clock.increment(9999);
    expect(await round()).toBe('0000');
    clock.increment(1);
    expect([await round(), await round()]).toEqual(['1111', '0000']);
    sampler.offset += 5 * 3_600_000;
    expect(await round()).toBe('0000');
  });
});

describe('the resource sampler', () => {
  function start(samples) {
    const clock = new SimulatedClock();
    const world = { sending: true, requests: 0, attempts: [], usage: [], outcome: async () => {} };
    const exporter = {
      sends: () => world.sending,
      emit: (_, event) => world.usage.push(event.request_count),
      deliver(_, event) {
        world.attempts.push(event);
        return world.outcome();
      },
    };
    const logic = resourceSamplerActor(exporter, () => world.requests);
    const measure = raise(() => {
      const value = samples.shift() ?? 0;
      return { type: 'sampled', cpuPercent: value, memoryGb: value / 100 };
    });
    const actor = createActor(samples ? logic.provide({ actions: { measure } }) : logic, { clock }).start();
    return Object.assign(world, {
      reconsider: () => ask(addressOf(actor), 'reconsider', undefined),
      async pass(seconds) {
        for (let passed = 0; passed < seconds; passed += 30) {
          clock.increment(30_000);
          await new Promise(setImmediate);
        }
      },
    });
  }

  const windowOf = (event) => [
    event.telemetry_window_samples,
    event.window_cpu_percent_mean,
    event.window_cpu_percent_max,
    event.total_cpu_percent,
  ];

  test('a window holds the samples since the last attempt, whether that arrived, failed or still hangs', async () => {
    const world = start([30, 10, 90, 70, 50, 40, 1, 3]);
    await world.pass(30);
    expect(world.attempts).toEqual([]);
    await world.pass(30);
    world.outcome = () => Promise.reject(new Error('down'));
    await world.pass(60);
    world.outcome = () => new Promise(() => {});
    await world.pass(120);
    expect(world.attempts.map(windowOf)).toEqual([
      [2, 20, 30, 10],
      [2, 80, 90, 70],
      [2, 45, 50, 40],
      [2, 2, 3, 3],
    ]);
    expect(world.attempts[0]).toMatchObject({
      window_memory_gb_mean: 0.2,
      window_memory_gb_max: 0.3,
      total_memory_gb: 0.1,
    });
  });

  test('it measures this process', async () => {
    const world = start();
    await world.pass(60);
    expect((world.attempts[0].total_memory_gb * 2 ** 30) / process.memoryUsage.rss()).toBeCloseTo(1, 0);
    expect(world.attempts[0].window_cpu_percent_max).toBeGreaterThanOrEqual(0);
  });

  test('traffic is reported every five minutes, if there was any', async () => {
    const world = start([]);
    world.requests = 7;
    await world.pass(270);
    expect(world.usage).toEqual([]);
    await world.pass(330);
    world.requests = 9;
    await world.pass(300);
    expect(world.usage).toEqual([7, 2]);
  });

  test('with nowhere to report to it takes no sample, and it begins afresh', async () => {
    const samples = [99, 4, 6];
    const world = start(samples);
    await world.pass(30);
    world.sending = false;
    await world.reconsider();
    await world.pass(600);
    expect(samples).toEqual([4, 6]);
    world.sending = true;
    await world.reconsider();
    await world.pass(60);
    expect(world.attempts.map(windowOf)).toEqual([[2, 5, 6, 6]]);
  });
});
