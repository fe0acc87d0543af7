import { appendFileSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openStore } from '../support/store.js';

const HOUR = 3_600_000;
const MIDNIGHT = Date.parse('2026-03-04T00:00:00Z');
const DAY = { start: MIDNIGHT, end: MIDNIGHT + 24 * HOUR };

test('a day begins with the frame that was still up at midnight, and knows its neighbours', () => {
  const { show, reader } = openStore();
  show(MIDNIGHT - 120_000, [{ app: 'mail', lines: ['gone by midnight'] }]);
  show(MIDNIGHT - 60_000, [{ app: 'editor', lines: ['up at midnight'] }]);
  show(MIDNIGHT + 60_000, [{ app: 'browser', lines: ['new today'] }]);
  show(DAY.end, [{ app: 'browser', lines: ['tomorrow'] }]);

  const { monitors, windows, earlier, later } = reader.day(DAY);
  expect(monitors[0].frames.map(([, at, window]) => [at, windows[window].app])).toEqual([
    [MIDNIGHT, 'editor'],
    [MIDNIGHT + 60_000, 'browser'],
  ]);
  expect([earlier, later]).toEqual([MIDNIGHT - 60_000, DAY.end]);
});

test('the band is cut to the day, keeps gaps, and reaches the present only while the recorder runs', () => {
  const { writer, reader } = openStore();
  const span = (from, to, state) => ({
    startedAt: MIDNIGHT + from * HOUR,
    endedAt: MIDNIGHT + to * HOUR,
    state,
  });
  writer.savePresence([
    span(-5, -4, 'active'),
    span(-1, 1, 'locked'),
    span(2, 3, 'away'),
    span(3, 4, 'paused'),
  ]);
  const band = (seenUntil) =>
    reader
      .day({ ...DAY, seenUntil })
      .band.map(([start, end, state]) => [start - MIDNIGHT, end - MIDNIGHT, state]);

  expect(band(undefined)).toEqual([
    [0, HOUR, 'locked'],
    [2 * HOUR, 3 * HOUR, 'away'],
    [3 * HOUR, 4 * HOUR, 'paused'],
  ]);
  expect(band(MIDNIGHT + 4 * HOUR + 20_000).at(-1)[1]).toBe(4 * HOUR + 20_000);
  expect(band(MIDNIGHT + 9 * HOUR).at(-1)[1]).toBe(4 * HOUR);
});

test('disk use follows chains that grow and chains that go, and measures a finished folder once', async () => {
  const { paths, reader } = openStore();
  const chain = (folder, name) => join(paths.pictures, String(folder), `${name}.chain`);
  const pictureBytes = async () => (await reader.diskUse()).picture_bytes;
  expect(await pictureBytes()).toBe(0);
  for (const folder of [2, 9, 10]) {
    mkdirSync(join(paths.pictures, String(folder)), { recursive: true });
    for (const name of ['a', 'b']) writeFileSync(chain(folder, name), Buffer.alloc(100));
    utimesSync(join(paths.pictures, String(folder)), 1, 1);
  }
  expect(await pictureBytes()).toBe(600);

  appendFileSync(chain(10, 'a'), Buffer.alloc(1));
  appendFileSync(chain(2, 'a'), Buffer.alloc(50));
  expect(await pictureBytes()).toBe(601);
  rmSync(chain(2, 'a'));
  expect(await pictureBytes()).toBe(501);
  expect((await reader.diskUse()).text_bytes).toBeGreaterThan(0);
});
