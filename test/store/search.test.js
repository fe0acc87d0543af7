import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openStore } from '../support/store.js';

const MINUTE = 60_000;

test.each(['open', 'closed'])('queries are text, never syntax, in a scene that is %s', (state) => {
  const store = openStore();
  const lines = [
    'a multi-agent plan for ~/Downloads/notes',
    "x = a'b OR NOT c++ -> 100%",
    '请重启api服务，用户已登录',
    'Ｃａｆé STRASSE がっこう',
  ];
  store.show(1000, [{ app: 'zoom.us', title: 'Weekly "sync"', lines }]);
  store.writer.markSeen({ monitors: ['main'], at: 2000, end: state === 'closed' });
  const found = (query, more) => store.search(query, more).total === 1;

  const hits = [
    'multi-agent',
    "a'b",
    'a’b',
    'Downloads/notes',
    '"plan"',
    'OR NOT',
    'c++',
    '->',
    '100%',
    '用户',
    '户',
    'api',
    '重启api服务',
    'cafe',
    'straße',
    'がっ',
    'weekly plan',
  ];
  expect(hits.filter((query) => !found(query))).toEqual([]);
  const misses = [
    'agent-multi',
    'pla',
    'plan absent',
    '户用',
    'かっ',
    'NEAR(a',
    'tokens:plan',
    'p_an',
    'p%n',
    '\u0000absent',
    '^plan',
  ];
  expect(misses.filter((query) => found(query))).toEqual([]);
  expect(['zoom.us', 'ZOOM', 'zoo', 'plan'].map((app) => found('plan', { app }))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(['sync', 'zoom'].map((window) => found('', { window }))).toEqual([true, false]);
});

test('the words must have been on the screen together, in any line or window', () => {
  const store = openStore();
  store.show(1000, [{ lines: ['red', 'green'] }, { id: 2, title: 'side', lines: ['round square'] }]);
  store.show(2000, [{ lines: ['blue', 'green'] }]);
  expect(store.search('red blue').total).toBe(0);
  expect(store.search('green red').hits).toMatchObject([
    { frameId: 1, firstSeen: 1000, lastSeen: 1999, text: 'red\ngreen' },
  ]);
  expect(store.search('red round square').hits).toMatchObject([
    { title: 'side', focused: false, text: 'round square\n\nred\ngreen' },
  ]);
  expect(store.search('round', { focused: true }).total).toBe(0);
});

test('fifteen minutes in one terminal are one hit, even as its title changes, and two pages are two', () => {
  const store = openStore();
  for (let second = 0; second < 900; second++) {
    const lines = ['deploy log', ...Array.from({ length: 20 }, (_, row) => `step ${second + row}`)];
    store.show(second * 1000, [{ title: `dir ${second >> 7}`, lines }]);
  }
  expect(store.search('deploy').hits).toMatchObject([{ firstSeen: 0, lastSeen: 899_000, frameId: 900 }]);
  expect(store.search('deploy', { start: 5500, end: 7500 }).hits).toMatchObject([
    { firstSeen: 5500, lastSeen: 7500, frameId: 8 },
  ]);

  store.show(20 * MINUTE, [{ id: 2, title: 'first page', lines: ['how to deploy'] }]);
  store.show(21 * MINUTE, [{ id: 2, title: 'second page', lines: ['deploy faster'] }]);
  expect(store.search('deploy').hits.map(({ title }) => title)).toEqual([
    'second page',
    'first page',
    'dir 7',
  ]);
});

test('a screen that stayed up for hours is found in the middle of them, and not in a gap', () => {
  const store = openStore();
  store.show(0, [{ lines: ['poster'] }]);
  store.writer.markSeen({ monitors: ['main'], at: 600 * MINUTE, end: true });
  store.show(700 * MINUTE, [{ lines: ['poster'] }], { follows: false });
  const during = (minute, more) =>
    store.search('poster', { start: minute * MINUTE, end: minute * MINUTE, ...more }).total;
  expect([during(300), during(650), during(701), during(701, { seenUntil: 702 * MINUTE })]).toEqual([
    1, 0, 0, 1,
  ]);
});

test('a search that was cancelled stops, and the next works', () => {
  const store = openStore();
  store.show(0, [{ lines: ['word'] }]);
  expect(() => store.search('word', { cancelled: Int32Array.of(1) })).toThrow(/stopped/);
  expect(store.search('word').total).toBe(1);
});

test('page by page, a search gives what a scan of every frame gives', () => {
  const WORDS = [
    'alpha',
    'beta',
    'gamma',
    'co-op',
    'op',
    "it's",
    'a/b',
    '数据库',
    '据',
    '用户',
    'élan',
    '=>',
  ];
  const line = fc
    .array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 3 })
    .map((words) => words.join(' '));
  const frame = fc.record({
    monitor: fc.constantFrom('left', 'right'),
    lines: fc.array(line, { maxLength: 3 }),
    follows: fc.boolean(),
  });
  const has = (text, word) =>
    /[\u4e00-\u9fff=]/.test(word)
      ? text.includes(word)
      : new RegExp(`(^|[ \\n-])${word}($|[ \\n])`).test(text);

  fc.assert(
    fc.property(
      fc.array(frame, { minLength: 100, maxLength: 250 }),
      fc.array(fc.subarray(WORDS, { minLength: 1, maxLength: 2 }), { minLength: 8 }),
      (frames, queries) => {
        const store = openStore();
        // Each frame has a title and lines of its own, so each that matches is a hit of its own.
        for (const [index, { lines, ...more }] of frames.entries()) {
          store.show(
            index * 1000,
            [{ title: `#${index}`, lines: lines.map((text) => `${text} ${index}`) }],
            more,
          );
        }
        for (const words of queries) {
          const hits = [];
          for (let offset = 0, total = 1; offset < total; offset += 7) {
            const page = store.search(words.join(' '), { limit: 7, offset });
            hits.push(...page.hits);
            ({ total } = page);
          }
          const expected = frames.flatMap(({ lines }, index) =>
            words.every((word) => has(lines.join('\n'), word)) ? index + 1 : [],
          );
          expect(hits.map(({ frameId }) => frameId).sort((a, b) => a - b)).toEqual(expected);
          const oldest = store.search(words.join(' '), { limit: 5, offset: 2, oldestFirst: true });
          expect(oldest.hits.map(({ frameId }) => frameId)).toEqual(expected.slice(2, 7));
          expect(hits.map(({ lastSeen }) => lastSeen)).toEqual(
            hits.map(({ lastSeen }) => lastSeen).sort((a, b) => b - a),
          );
        }
      },
    ),
    { seed: 7, numRuns: 6 },
  );
});
