import { expect, test } from 'vitest';
import { pasteRuns, toRuns } from '../../src/domain/pixels/runs.ts';
import { Backlog } from '../../src/domain/recording/backlog.ts';
import { CpuBudget } from '../../src/domain/recording/cpu-budget.ts';
import { Presence } from '../../src/domain/recording/presence.ts';
import { canvas, rect } from '../support/canvas.js';

test('an overfull backlog skips the briefest frames, counts them, and loses none of their pixels', () => {
  const backlog = new Backlog();
  const strokes = Array.from({ length: 60 }, (_, index) => [rect(index, index, 1, 1)]);
  const last = canvas(60, 60, ...strokes);
  for (const [index, [box]] of strokes.entries()) {
    const at = index * 100 + (index > 5 ? 5000 : 0);
    backlog.push({ kind: 'change', change: { monitor: 'm', size: last, at, patches: [toRuns(last, box)] } });
    backlog.push({ kind: 'still', at });
  }
  expect([backlog.frames, backlog.skipped]).toEqual([24, 36]);

  const [rebuilt, times] = [canvas(60, 60), []];
  for (let entry = backlog.shift(); entry?.change; entry = backlog.shift()) {
    for (const patch of entry.change.patches) pasteRuns(rebuilt, patch);
    times.push(entry.change.at);
  }
  expect(rebuilt.data).toEqual(last.data);
  expect(times).toEqual(expect.arrayContaining([500, 10_900]));
});

test('the CPU budget allows a burst, and then holds the average', () => {
  const budget = new CpuBudget(10, 0);
  budget.spend(6000, 0);
  expect(budget.waitMs(0)).toBe(0);
  budget.spend(500, 0);
  expect([budget.waitMs(0), budget.waitMs(3000), budget.waitMs(5000)]).toEqual([5000, 2000, 0]);
  budget.spend(6100, 1e9);
  expect(budget.waitMs(1e9)).toBeCloseTo(1000);
});

test('presence is written when it changes and now and then, and an interruption leaves a gap', () => {
  const presence = new Presence();
  const see = (at, state = 'active') =>
    presence.observe({ at, state }).map((span) => [span.state, span.startedAt, span.endedAt]);
  expect(see(1000)).toEqual([['active', 1000, 1000]]);
  expect(see(6000)).toEqual([]);
  expect(see(31_000)).toEqual([['active', 1000, 31_000]]);
  expect(see(40_000, 'locked')).toEqual([
    ['active', 1000, 40_000],
    ['locked', 40_000, 40_000],
  ]);
  see(45_000, 'locked');
  expect(presence.interrupt()).toMatchObject([{ endedAt: 45_000 }]);
  expect(see(900_000, 'locked')).toEqual([['locked', 900_000, 900_000]]);
});
