import { afterEach, expect, test, vi } from 'vitest';
import { parseDuration, parseRange } from '../../src/domain/time/parse.ts';

afterEach(() => vi.unstubAllEnvs());

function range(start_time, end_time, now = '2026-07-15T00:07:00Z') {
  vi.stubEnv('TZ', 'America/Los_Angeles');
  const { start, end } = parseRange({ start_time, end_time }, Date.parse(now));
  return [start, end].map((time) => time && new Date(time).toISOString());
}

test('"today" at 17:07 in Los Angeles is that local day', () => {
  expect(range('today', ' Today ')).toEqual(['2026-07-14T07:00:00.000Z', '2026-07-15T06:59:59.999Z']);
  expect(range('yesterday', 'tomorrow')).toEqual(['2026-07-13T07:00:00.000Z', '2026-07-16T06:59:59.999Z']);
});

test('a day with a clock change has 23 or 25 hours', () => {
  expect(range('2026-03-08', '2026-03-08')).toEqual(['2026-03-08T08:00:00.000Z', '2026-03-09T06:59:59.999Z']);
  expect(range('2026-11-01', '2026-11-01')).toEqual(['2026-11-01T07:00:00.000Z', '2026-11-02T07:59:59.999Z']);
});

test.each([
  ['NOW', '2026-07-15T00:07:00.000Z'],
  ['1.5h ago', '2026-07-14T22:37:00.000Z'],
  ['7 minutes', '2026-07-15T00:00:00.000Z'],
  ['2026-07-01T10:00:00.123456Z', '2026-07-01T10:00:00.123Z'],
  ['2026-07-01T10:00:00+05:30', '2026-07-01T04:30:00.000Z'],
  ['2026-07-01T10:00:00 05:30', '2026-07-01T04:30:00.000Z'],
  ['2026-07-01T10:00:00-0200', '2026-07-01T12:00:00.000Z'],
  ['2026-07-01 10:00', '2026-07-01T17:00:00.000Z'],
])('%s is %s', (given, expected) => {
  expect(range(given)[0]).toBe(expected);
});

test.each(['2026-02-30', '2026-07-01T25:00', 'last tuesday', '5 fortnights', '99999999 weeks', '12'])(
  '%s is refused by name',
  (given) => {
    expect(() => range(undefined, given)).toThrow(/^end_time: ".*" is not a time\. Use "now"/);
  },
);

test('an ambiguous date and a reversed range are refused', () => {
  expect(() => range('03/04/2026')).toThrow(/ambiguous/);
  expect(() => range('now', '1h ago')).toThrow(/start_time .* is after end_time/);
});

test('a duration may have several parts', () => {
  expect(['1h30m', '90 s', '2d', 'h', '5'].map(parseDuration)).toEqual([
    5_400_000,
    90_000,
    172_800_000,
    undefined,
    undefined,
  ]);
});
