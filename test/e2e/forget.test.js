import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { createWriter } from '../../src/store/writer.ts';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { addFrames, servingApp } from '../support/history.js';
import { longTest } from '../support/long.js';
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

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const statuses = (app, ids) => Promise.all(ids.map(async (id) => (await app.fetch(`/frames/${id}`)).status));

/** Noise, which takes about three bytes a pixel however it is stored. */
async function noisyPicture(app, side) {
  const path = join(app.root, 'noise.png');
  await sharp(randomBytes(side * side * 3), { raw: { width: side, height: side, channels: 3 } }).toFile(path);
  return path;
}

longTest('a forget that a daemon did not live to finish is finished by the next', async () => {
  const app = await servingApp();
  const [id] = await addFrames(app, [[daysAgo(1), 'Mail', 'marzipan']]);
  await app.cli('stop');
  const writer = createWriter({
    database: join(app.home, 'history.sqlite'),
    pictures: join(app.home, 'pictures'),
  });
  writer.condemn([{ kind: 'frames', keys: `[${id}]` }]);
  writer.close();
  expect(filesHolding(app.home, 'marzipan')).not.toEqual([]);

  expect(await app.cli('doctor', '--verify')).toContain('The history is whole: the database, 0 frames');
  expect(filesHolding(app.home, 'marzipan')).toEqual([]);
  expect(existsSync(join(app.home, 'history.sqlite-erasing'))).toBe(false);
});

test('an age limit takes pictures, then with mode all text too, but never a memory, and only from valid settings', async () => {
  const app = await servingApp();
  const file_path = await noisyPicture(app, 64);
  const ids = await addFrames(app, [
    [daysAgo(30), 'Mail', 'marzipan', { file_path }],
    [daysAgo(1), 'Mail', 'harbour', { file_path }],
  ]);
  await app.send('POST', '/memories', { content: 'a lasting note', frame_id: ids[0] });
  const configure = async (settings) => {
    writeFileSync(join(app.home, '.env'), settings);
    await app.health();
    // It takes its turn after any round that the change began.
    await app.send('POST', '/forget', { query: 'nothing' });
  };

  await configure('AFTERIMAGE_RETENTION_DAYS=7\nAFTERIMAGE_RETENTION_MODE=everything');
  expect(await statuses(app, ids)).toEqual([200, 200]);
  await configure('AFTERIMAGE_RETENTION_DAYS=7');
  expect(await statuses(app, ids)).toEqual([404, 200]);
  await app.find({ q: 'marzipan' });

  // As if the clock had leapt a year since the last round.
  writeFileSync(join(app.home, 'history.clock'), JSON.stringify({ believed: Date.parse(daysAgo(365)) }));
  await configure('AFTERIMAGE_RETENTION_DAYS=6\nAFTERIMAGE_RETENTION_MODE=all');
  expect(await frameIds(app)).toEqual(ids);
  writeFileSync(join(app.home, 'history.clock'), JSON.stringify({ believed: Date.now() }));
  await configure('AFTERIMAGE_RETENTION_DAYS=7\nAFTERIMAGE_RETENTION_MODE=all');
  expect(await frameIds(app)).toEqual([ids[1]]);
  expect(filesHolding(app.home, 'marzipan')).toEqual([]);
  await app.find({ q: 'lasting', content_type: 'memory' });
});

test('a disk budget takes the oldest pictures first, and the oldest text only when there are none', async () => {
  const app = await servingApp();
  const file_path = await noisyPicture(app, 1100);
  const ids = await addFrames(
    app,
    [9, 8, 7, 6].map((days) => [daysAgo(days), 'Photos', 'holiday', { file_path }]),
  );
  await app.record('--disable-vision', '--disk-budget', '10MB');
  await eventually(async () => expect(await statuses(app, ids)).toEqual([404, 404, 200, 200]));
  expect(await frameIds(app)).toEqual(ids);

  const texts = [];
  for (let hours = 24; hours > 0; hours--)
    texts.push(
      ...(await addFrames(app, [[daysAgo(hours / 24), 'Log', `page${hours} ${'-'.repeat(500_000)}`]])),
    );
  await app.record('--disable-vision', '--disk-budget', '11MB');
  await app.send('POST', '/forget', { query: 'nothing' });
  const left = await frameIds(app);
  expect(left).toEqual(texts.slice(-left.length));
  expect(left.length).toBeGreaterThan(12);
  const { text_bytes, picture_bytes } = await (await app.fetch('/page/disk')).json();
  expect(picture_bytes).toBe(0);
  expect(text_bytes).toBeLessThan(11e6);
});
