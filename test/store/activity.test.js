import { expect, test } from 'vitest';
import { openStore } from '../support/store.js';

const MINUTE = 60_000;
const [editor, mail] = [
  { app: 'Code', title: 'main.ts' },
  { app: 'Mail', title: 'Inbox' },
];
const span = (from, to, state, window) => ({ startedAt: from * MINUTE, endedAt: to * MINUTE, state, window });

test('minutes leave out locked, away, paused and asleep, and count two monitors and added frames once', () => {
  const { writer, reader, show } = openStore();
  writer.savePresence([
    span(0, 30, 'active', editor),
    span(30, 90, 'locked'),
    span(90, 100, 'active', mail),
    span(100, 120, 'away', mail),
    span(120, 130, 'paused'),
    span(400, 405, 'active', editor),
  ]);
  for (const monitor of ['left', 'right'])
    for (const minute of [1, 2, 3])
      show(minute * MINUTE, [{ ...editor, lines: [`line ${minute}`] }], { monitor });
  const instant = (minute) => ({
    monitor: 'added',
    at: minute * MINUTE,
    size: { width: 1, height: 1 },
    panes: [],
    lines: [],
    tags: [],
  });
  writer.addInstants([10, 12, 50, 52, 129, 132].map(instant));
  const minutes = (from, to, more) =>
    reader
      .activity({ start: from * MINUTE, end: to * MINUTE, ...more })
      .windows.map(({ app, activeMs }) => [app, activeMs / MINUTE]);

  expect(minutes(0, 500)).toEqual([
    ['Code', 35],
    ['Mail', 10],
    ['', 2],
  ]);
  expect(minutes(25, 95, { app: 'code' })).toEqual([['Code', 5]]);
  expect(minutes(400, 500, { seenUntil: 406 * MINUTE })).toEqual([['Code', 6]]);
  expect(minutes(400, 500, { seenUntil: 499 * MINUTE })).toEqual([['Code', 5]]);
});
