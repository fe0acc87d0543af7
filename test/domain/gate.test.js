import { expect, test } from 'vitest';
import { Gate } from '../../src/domain/privacy/gate.ts';
import { isScheduled, parseScheduleRule } from '../../src/domain/privacy/schedule.ts';
import { retentionSettings } from '../../src/domain/settings/privacy.ts';
import { layerOf, Settings } from '../../src/domain/settings/resolve.ts';

const settingsOf = (...layers) => new Settings(layers.map((layer) => layerOf('a test', layer)));
/** 2 March 2026 is a Monday. */
const local = (day, time) => new Date(`2026-03-0${2 + day}T${time}`).getTime();

test.each([
  ['0,09:00,17:00,all', 0, '09:00', true],
  ['0,09:00,17:00,all', 0, '17:00', false],
  ['0,09:00,17:00,all', 1, '10:00', false],
  ['0,09:00,17:00,audio_only', 0, '10:00', false],
  ['Mon-Fri, 9:00, 24:00', 4, '23:59', true],
  ['sat-mon,09:00,17:00,screen_only', 6, '10:00', true],
  ['6,22:00,06:00', 0, '05:59', true],
  ['6,22:00,06:00', 6, '05:59', false],
])('under %s, day %i at %s is %s', (rule, day, time, open) => {
  expect(isScheduled([parseScheduleRule(rule)], 'screen', local(day, time))).toBe(open);
});

test.each([
  '7,09:00,17:00',
  '0,09:00,09:00',
  '0,9,17',
  '0,09:00,25:00',
  '0,09:00,17:00,constructor',
  's,09:00,17:00',
])('%s is no rule', (rule) => {
  expect(parseScheduleRule(rule)).toBeUndefined();
});

test('exclusions of all sources add up, and an item of an array keeps its commas and brackets', () => {
  const settings = settingsOf(
    { AFTERIMAGE_IGNORED_WINDOWS: '["Smith, Ann"]' },
    { AFTERIMAGE_IGNORED_WINDOWS: '[Private] chat，Signal,' },
  );
  expect(new Gate(settings, {}).rules.ignoredWindows).toEqual(['Smith, Ann', '[Private] chat', 'Signal']);
});

test.each(["['Signal']", '["Signal"', '[{"app":"Signal"}]', '{"app":"Signal"}'])(
  'the list %s closes the gate, even under a good one',
  (list) => {
    const gate = new Gate(
      settingsOf({ AFTERIMAGE_IGNORED_WINDOWS: 'Bank' }, { AFTERIMAGE_IGNORED_WINDOWS: list }),
      {},
    );
    expect(() => gate.admit('screen', 0)).toThrow(/JSON array of texts.*nothing is captured/);
  },
);

test('a disk budget needs its unit', () => {
  const budget = (size) =>
    settingsOf({ AFTERIMAGE_DISK_BUDGET: size }).read(retentionSettings).AFTERIMAGE_DISK_BUDGET;
  expect(['0', '1.5 gb', '20M', '1GiB'].map(budget)).toEqual([0, 1.5e9, 20e6, 2 ** 30]);
  for (const size of ['20', '1MB', '-1GB']) expect(() => budget(size)).toThrow('a size with its unit');
});
