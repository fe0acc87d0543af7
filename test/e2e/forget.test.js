import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { addFrames, servingApp } from '../support/history.js';
import { textIn } from '../support/pictures.js';
import { filesHolding } from '../support/raw-bytes.js';

const frameIds = async (app) =>
  (await app.send('POST', '/raw_sql', { query: 'SELECT id FROM frames ORDER BY id LIMIT 1000' })).body.map(
    ({ id }) => id,
  );

test('while recording, a forget takes a word out of every file and picture, and leaves its neighbours', async () => {
  const desktop = await startDesktop();
  await desktop.openTerminal('shell');
  const app = new App({ display: desktop.display });
  await app.record();
  const show = async (text, word) => {
    await showInTerminal(desktop, text);
    return (await app.find({ q: word })).frame_id;
  };
  const before = await show('the harbour opens at dawn', 'harbour');
  const secret = await show('\x1b]2;marzipan notes\x07the code word is marzipan', 'code marzipan');
  const after = await show('\x1b]2;shell\x07the lighthouse keeps watch', 'lighthouse shell');
  const pictures = [await app.frame(before), await app.frame(after)];
  expect(await textIn(await app.frame(secret))).toContain('marzipan');
  expect(filesHolding(app.home, 'marzipan')).not.toEqual([]);

  expect(await app.cli('forget', '--query', 'marzipan', '--yes')).toMatch(/^Erased \d+ frames?/);

  expect(filesHolding(app.home, 'marzipan')).toEqual([]);
  expect((await app.fetch(`/frames/${secret}`)).status).toBe(404);
  expect((await app.frame(before)).equals(pictures[0])).toBe(true);
  expect((await app.frame(after)).equals(pictures[1])).toBe(true);
  const later = await show('the ferry leaves at noon', 'ferry');
  expect(await textIn(await app.frame(later))).toContain('ferry');
  for (const id of (await frameIds(app)).filter((each) => each > before && each < after))
    expect(await textIn(await app.frame(id))).not.toContain('marzipan');
  expect(await app.cli('doctor', '--verify')).toContain('The history is whole');
  expect(readFileSync(join(app.home, 'daemon.log'), 'utf8')).not.toContain('pipeline.failed');
  await app.cli('stop');
  expect(filesHolding(app.home, 'marzipan')).toEqual([]);
});

test('nothing is erased without a confirmation and a real criterion, or by any tool', async () => {
  const app = await servingApp();
  await addFrames(app, [
    ['2026-03-04T10:00:00Z', 'Mail', 'lunch with marzipan'],
    ['2026-03-04T11:00:00Z', 'Notes', 'a plain note'],
  ]);

  const asked = await app.run(['forget', '--query', 'marzipan']);
  expect(asked.stdout).toMatch(/^This would erase 1 frame, .*Mail \(1\).*lunch with marzipan.*backups/s);
  expect(asked.stderr).toContain('Nothing was erased');
  expect((await app.send('POST', '/forget', { app: 'mail' })).body).toMatchObject({
    erased: false,
    counts: { frames: 1 },
  });
  expect((await app.run(['forget', '--yes'])).code).toBe(2);
  for (const vague of [
    {},
    { query: '' },
    { query: ' ' },
    { query: '*' },
    { app: '-' },
    { query: '', app: 'Mail' },
    { q: 'x', app: 'Mail' },
    { start_time: '', app: 'Mail' },
  ])
    expect(
      (await app.send('POST', '/forget', { ...vague, confirm: true })).status,
      JSON.stringify(vague),
    ).toBe(400);
  expect((await fetch(`${app.url}/forget?app=Mail&confirm=true`, { method: 'POST' })).status).toBe(403);
  const { client } = await app.connect();
  expect((await client.listTools()).tools.map(({ name }) => name).join()).not.toMatch(/forget/);
  await client.callTool({ name: 'forget', arguments: { app: 'Mail', confirm: true } }).catch(() => {});
  expect(await frameIds(app)).toHaveLength(2);

  expect((await app.send('POST', '/forget', { app: 'mail', confirm: true })).body).toMatchObject({
    erased: true,
    total: 1,
  });
  expect(await frameIds(app)).toHaveLength(1);
});
