import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Cache } from '../../../src/domain/text/cache.ts';

it('never holds more than its limit, and gives only the value last set', () => {
  const entries = fc.array(fc.tuple(fc.nat(20), fc.integer({ min: 1, max: 80 })), { maxLength: 200 });
  fc.assert(
    fc.property(entries, (steps) => {
      const cache = new Cache(100, (bytes) => bytes);
      const latest = new Map();
      for (const [key, bytes] of steps) {
        expect([undefined, latest.get(key)]).toContain(cache.get(key));
        cache.set(key, bytes);
        latest.set(key, bytes);
        expect(cache.bytes).toBeLessThanOrEqual(100);
      }
    }),
  );
});

it('keeps an entry that is in use while others come and go', () => {
  const cache = new Cache(100, () => 10);
  cache.set(0, 'kept');
  for (let key = 1; key < 100; key++) {
    cache.set(key, 'passing');
    expect(cache.get(0)).toBe('kept');
  }
  expect(cache.get(1)).toBeUndefined();
});
