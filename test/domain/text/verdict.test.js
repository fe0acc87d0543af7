import { expect, it } from 'vitest';
import { Verdict } from '../../../src/domain/text/verdict.ts';

function after(texts, weight = 1) {
  const verdict = new Verdict();
  for (const [reading, text] of [...texts].entries()) verdict.vote(reading, text, weight, 0.99);
  return verdict;
}

it('trusts one sure reading of a letter, but not an unsure one', () => {
  expect(after('k').trusted).toBe(true);
  expect(after('k', 0.5).trusted).toBe(false);
});

it('wants two readings of a character that has a twin', () => {
  const verdict = after('0');
  verdict.vote(0, '0', 1, 0.99);
  expect(verdict.trusted).toBe(false);
  expect(after('00').trusted).toBe(true);
});

it('has a single reading checked before it is used many times', () => {
  const verdict = after('k');
  for (let use = 0; use < 10; use++) verdict.use();
  expect(verdict.trusted).toBe(false);
  verdict.vote(1, 'k', 1, 0.99);
  expect(verdict.trusted).toBe(true);
});

it('stops trusting a reading that is contradicted, and comes round to the majority', () => {
  expect(after('ce').trusted).toBe(false);
  expect(after('ceee')).toMatchObject({ text: 'e', trusted: true });
});
