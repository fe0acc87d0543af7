import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { CallReporter } from '../../src/telemetry/call-reporter.ts';
import { RecentTraces } from '../../src/telemetry/recent-traces.ts';
import { temporaryFolder } from '../support/app.js';

test('a reporter has eight reports pending at most, and tells of each loss once', async () => {
  const pending = [];
  const reporter = new CallReporter(
    (report) => new Promise((arrive, fail) => pending.push({ report, arrive, fail })),
  );
  const settle = async (how) => {
    for (const each of pending.splice(0)) each[how]();
    await new Promise(setImmediate);
  };
  for (let call = 0; call < 11; call++) reporter.report({});
  expect(pending).toHaveLength(8);
  await settle('arrive');
  reporter.report({});
  expect(pending[0].report.dropped_reports).toBe(3);
  await settle('fail');
  reporter.report({});
  reporter.report({});
  expect(pending.map(({ report }) => report.dropped_reports)).toEqual([4, 0]);
});

test('recent traces are bounded in number and length, and frames do not push calls out', () => {
  const traces = new RecentTraces();
  let at = 0;
  const span = (span_id, parent_id = null) => ({ span_id, parent_id, started_at: at++ });
  for (let child = 0; child < 5000; child++) traces.add('long', span(`child ${child}`, 'root'));
  expect(traces.list()).toEqual([]);
  traces.add('long', span('root'), 'call');
  for (let frame = 0; frame < 5000; frame++) traces.add(`frame ${frame}`, span('root'), 'frame');
  const listed = traces.list();
  expect([listed.length, listed[0].trace_id]).toEqual([21, 'frame 4999']);
  expect([listed.at(-1).spans.length, listed.at(-1).spans[0].span_id]).toEqual([120, 'root']);
});

test('the log rotates once, and loses no line in doing so', () => {
  const folder = temporaryFolder();
  const path = join(folder, 'daemon.log');
  const file = openSync(path, 'a', 0o600);
  const script = `const { log, logTo } = await import(process.argv[1]); logTo(process.argv[2]);
    for (let line = 0; line < 50000; line++) log('tick', { line });`;
  spawnSync(process.execPath, ['--input-type=module', '-e', script, resolve('dist/telemetry/log.js'), path], {
    stdio: ['ignore', 'ignore', file],
  });
  closeSync(file);
  expect(readdirSync(folder)).toEqual(['daemon.log', 'daemon.log.1']);
  const both = readFileSync(`${path}.1`, 'utf8') + readFileSync(path, 'utf8');
  const numbers = both
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).line);
  expect(both.length).toBeLessThan(2.01 * 2 ** 20);
  expect(numbers).toEqual(numbers.map((_, index) => 50_000 - numbers.length + index));
  expect(statSync(`${path}.1`).mode & 0o777).toBe(0o600);
});
