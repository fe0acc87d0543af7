import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { FORMAT } from '../../src/store/migrations.ts';
import { createWriter } from '../../src/store/writer.ts';
import { openStore, storePaths } from '../support/store.js';

function query(path, sql) {
  const db = new DatabaseSync(path);
  try {
    return db.prepare(sql).all().map(Object.values);
  } finally {
    db.close();
  }
}

test('a line is stored once, with a sighting for each span in one place', () => {
  const store = openStore();
  for (const [at, lines] of [['fixed', 'a'], ['fixed', 'b'], ['fixed', 'a'], ['a']].entries())
    store.show(at, [{ lines }]);
  expect(query(store.paths.database, 'SELECT text FROM lines')).toEqual([['fixed'], ['a'], ['b']]);
  expect(query(store.paths.database, 'SELECT line_id, first, last FROM sightings')).toEqual([
    [1, 0, 2],
    [2, 0, 0],
    [3, 1, 1],
    [2, 2, 2],
    [2, 3, null],
  ]);
});

test('pictures are encrypted on disk, and damage costs only the frames from there on', () => {
  const store = openStore();
  const records = ['the key frame', 'a first delta', 'a second delta'].map((text) =>
    new TextEncoder().encode(text),
  );
  let after;
  for (const [at, record] of records.entries())
    after = store.show(at, [], { picture: { record, after } }).chain;
  const file = join(store.paths.pictures, '0', `${after.id}.chain`);
  const bytes = readFileSync(file);
  expect(bytes.includes('delta')).toBe(false);
  expect(store.reader.pictureRecords(3)).toEqual(records);

  bytes[bytes.length - 20] ^= 1;
  writeFileSync(file, bytes);
  expect(store.reader.pictureRecords(2)).toEqual(records.slice(0, 2));
  expect(() => store.reader.pictureRecords(3)).toThrow(/frame 3 is missing or damaged/);
});

test('a new store has the current format, and a newer or foreign one is refused untouched', () => {
  expect(query(openStore().paths.database, 'PRAGMA user_version')).toEqual([[FORMAT]]);
  for (const [sql, refusal] of [
    [`PRAGMA user_version = ${FORMAT + 1}`, /has format \d+.*Upgrade Afterimage/],
    ['CREATE TABLE theirs (id)', /belongs to another program/],
  ]) {
    const paths = storePaths();
    query(paths.database, sql);
    const before = readFileSync(paths.database);
    expect(() => createWriter(paths).recover()).toThrow(refusal);
    expect(readFileSync(paths.database)).toEqual(before);
  }
});

test('a damaged database is named as the cause', () => {
  const paths = storePaths();
  writeFileSync(paths.database, 'x'.repeat(5000));
  expect(() => createWriter(paths).recover()).toThrow(/database is damaged/);
});
