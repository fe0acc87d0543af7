import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { Recording } from './recording.js';
import { page } from './scenery.js';
import { record, sizes, stories } from './stories.js';

// Every shape, column, colour, instruction and probe now has one of two hashes.
vi.mock('../../../src/domain/codec/hash.ts', async (original) => ({
  ...(await original()),
  slotOf: (_table, hash) => hash & 1,
}));

it('hashes that collide cost bytes', async () => {
  const recording = new Recording();
  const size = { width: 300, height: 200 };
  const first = await recording.add(page(size, 1));
  const second = await recording.add(page(size, 2));
  expect(second.record.length).toBeGreaterThan(first.record.length * 0.8);
});

it('hashes that collide never give a wrong pixel', async () => {
  const isExact = async (story) => {
    expect(await (await record(story)).inexactFrames()).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(stories(sizes(300, 200), 8), isExact), { seed: 20261225, numRuns: 30 });
});
