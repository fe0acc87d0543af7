import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fault } from '../../src/domain/fault.ts';
import { parseScheduleRule } from '../../src/domain/privacy/schedule.ts';
import { parseDuration, parseRange } from '../../src/domain/time/parse.ts';
import { withFile } from '../../src/store/keeping/files.ts';
import { readVault, writeVault } from '../../src/store/keeping/vault-file.ts';
import { parseLine, readLines } from '../../src/transports/attach/wire.ts';
import { temporaryFolder } from '../support/app.js';
import { servingApp } from '../support/history.js';
import { openStore } from '../support/store.js';

/** `FUZZ_SEED` and `FUZZ_TIMES` give other and longer runs. The codec's own records are fuzzed in its tests. */
const runs = (count) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: count * Number(process.env.FUZZ_TIMES ?? 1),
});

const madeOf = (...pieces) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary', maxLength: 2 })), {
      maxLength: 12,
    })
    .map((parts) => parts.join(''));

/** Cut short, or with bytes overwritten, often by ones that make a length huge. */
const mutations = (whole) =>
  fc
    .tuple(
      fc.nat(2 * whole.length),
      fc.array(fc.tuple(fc.nat(whole.length - 1), fc.oneof(fc.constant(255), fc.nat(255))), { maxLength: 4 }),
    )
    .map(([length, edits]) => {
      const bytes = Buffer.from(whole);
      for (const [at, value] of edits) bytes[at] = value;
      return bytes.subarray(0, length);
    })
    .filter((bytes) => !bytes.equals(whole));

/** Gives the result, or nothing after an error that is ours and not a surprise. */
function clearly(work, code) {
  try {
    return work();
  } catch (error) {
    expect(error, error.stack).toBeInstanceOf(Fault);
    expect(error.code).toMatch(code);
    return undefined;
  }
}

test('a damaged picture file gives the right records or a clear error', () => {
  const store = openStore();
  const records = ['key frame', 'second', 'third'].map((text) => new TextEncoder().encode(text));
  let after;
  for (const [index, record] of records.entries())
    after = store.show(index, [{ lines: [] }], { picture: { record, after } }).chain;
  const path = join(store.paths.pictures, '0/1.chain');
  fc.assert(
    fc.property(mutations(readFileSync(path)), (bytes) => {
      writeFileSync(path, bytes);
      const read = [1, 2, 3].map((id) => clearly(() => store.reader.pictureRecords(id), /gone/));
      expect(read[2]).toBeUndefined();
      for (const found of read.filter(Boolean)) expect(found).toEqual(records.slice(0, found.length));
    }),
    runs(300),
  );
});

test('a damaged vault never reads as whole', () => {
  const path = join(temporaryFolder(), 'vault');
  const key = { header: Buffer.alloc(43), key: Buffer.alloc(32, 7) };
  withFile(path, 'w', (file) =>
    writeVault(
      file,
      key,
      ['name', 'data', 'data'].map((kind) => ({ kind, bytes: Buffer.from(kind) })),
    ),
  );
  const read = () => withFile(path, 'r', (file) => [...readVault(file, key)]);
  expect(read()).toHaveLength(4);
  fc.assert(
    fc.property(mutations(readFileSync(path).subarray(43)), (bytes) => {
      writeFileSync(path, Buffer.concat([key.header, bytes]));
      expect(clearly(read, /unavailable|unauthorized/)).toBeUndefined();
    }),
    runs(300),
  );
});

test('any text is a time that can be printed, or is refused by name', () => {
  const times = madeOf(
    '2026',
    '-',
    '02',
    '30',
    '13',
    'T',
    ' ',
    ':',
    '24',
    '60',
    'Z',
    '+',
    '.',
    '9'.repeat(20),
    'ago',
    'm',
    'days',
    'now',
    'today',
    '/',
    ',',
    'e9',
  );
  const dates = fc.stringMatching(
    /^\d{4}-[01]\d-[0-3]\d([T ][0-2]\d:[0-6]\d(:[0-6]\d)?(Z|[+-][0-2]\d:[0-6]\d)?)?$/,
  );
  fc.assert(
    fc.property(fc.oneof(times, dates), (text) => {
      const range = clearly(
        () => parseRange({ start_time: text }, Date.parse('2026-03-04')),
        /invalid_arguments/,
      );
      if (range?.start !== undefined) expect(new Date(range.start).toISOString()).toMatch(/Z$/);
      expect(parseDuration(text) ?? 0).toBeGreaterThanOrEqual(0);
      expect(parseScheduleRule(text)?.days.length ?? 1).toBeGreaterThan(0);
    }),
    runs(3000),
  );
});

test('any query is text, in every field and mode', () => {
  const store = openStore();
  store.show(1, [{ lines: ['NEAR "a" AND b* (c) 用户 §app'] }]);
  store.writer.recover();
  const queries = madeOf(
    '"',
    "'",
    '*',
    '(',
    ')',
    ' ',
    'AND',
    'NEAR',
    ':',
    '^',
    '-',
    '\\',
    '%',
    '\0',
    '\ud800',
    '\u0301',
    '用',
    '§',
    '¶',
    'a',
    'ﷺ',
    'a '.repeat(150),
  );
  fc.assert(
    fc.property(queries, queries, fc.boolean(), (query, other, fuzzy) => {
      for (const request of [
        { query, fuzzy, positions: true, cut: { limit: 5, style: 'tool' } },
        { app: query, window: other, tags: [other] },
        { apps: [query] },
      ]) {
        const page = { ...request, limit: 5, offset: 0 };
        expect(clearly(() => store.reader.search(page), /invalid_arguments/)?.total ?? 0).toBeLessThanOrEqual(
          1,
        );
        expect(clearly(() => store.reader.findTranscripts(page), /invalid_arguments/)?.total ?? 0).toBe(0);
      }
    }),
    runs(400),
  );
});

test('lines arrive whole however they are split, and one with no end is cut off', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.dictionary(fc.string(), fc.string({ unit: 'grapheme' }), { noNullPrototype: true })),
      fc.integer({ min: 1, max: 9 }),
      async (messages, step) => {
        const [stream, heard] = [new PassThrough(), []];
        readLines(stream, (line) => heard.push(parseLine(line)));
        const bytes = Buffer.from(messages.map((message) => `${JSON.stringify(message)}\r\n\n`).join(''));
        for (let at = 0; at < bytes.length; at += step) stream.write(bytes.subarray(at, at + step));
        await once(stream.end(), 'end');
        expect(JSON.stringify(heard)).toBe(JSON.stringify(messages));
      },
    ),
    runs(100),
  );
  const endless = new PassThrough();
  readLines(endless, () => {});
  const failed = once(endless, 'error');
  for (let megabytes = 0; megabytes < 65; megabytes++) endless.write(Buffer.alloc(2 ** 20, 'a'));
  expect((await failed)[0].message).toContain('over 64 MB');
});

test('the daemon outlives anything on its socket, with no unexpected failure', async () => {
  const app = await servingApp();
  const { pid } = await app.status();
  const hello = (role) =>
    JSON.stringify({ role, build: { version: '0.0.0', builtAt: 0 }, canReplace: false, cwd: '/', env: {} });
  const value = fc.jsonValue({ maxDepth: 2 });
  const given = fc.dictionary(
    fc.constantFrom('q', 'limit', 'start_time', 'frame_id', 'tags', 'content', '__proto__'),
    value,
  );
  const name = fc.constantFrom(
    'search-content',
    'frame-context',
    'add-tags',
    'activity-summary',
    'update-memory',
    'nothing',
  );
  const line = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.json(),
    fc.record({ id: value, operation: name, arguments: fc.oneof(given, value) }).map(JSON.stringify),
    fc
      .record({
        jsonrpc: fc.constant('2.0'),
        id: fc.oneof(fc.nat(), value),
        method: fc.constantFrom('tools/call', 'initialize'),
        params: fc.oneof(
          value,
          fc.record({ name, arguments: given, _meta: fc.record({ traceparent: value }) }),
        ),
      })
      .map(JSON.stringify),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(fc.constantFrom('cli', 'mcp').map(hello), line),
      fc.array(line, { maxLength: 6 }),
      async (first, rest) => {
        const socket = connect(join(app.home, 'daemon.sock')).on('error', () => {});
        socket.resume().end([first, ...rest].join('\n'));
        await new Promise((resolve) => socket.once('close', resolve));
      },
    ),
    runs(200),
  );
  expect((await app.status()).pid).toBe(pid);
  expect(readFileSync(join(app.home, 'daemon.log'), 'utf8')).not.toContain('"error"');
});
