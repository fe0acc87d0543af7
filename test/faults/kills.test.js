import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { seeded } from '../../bench/year/words.js';
import { App } from '../support/app.js';
import { startDesktop, type } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { freePort } from '../support/history.js';
import { processesOf } from '../support/processes.js';

/** `KILLS=200 KILL_SEED=7 npm test -- test/faults/kills` is the long run. */
const KILLS = Number(process.env.KILLS ?? 6);
const SEED = Number(process.env.KILL_SEED ?? 1);
const PASSPHRASE = 'plum and damson';

const DAEMON = /^\S*node .*main\.js daemon/;
const CHILDREN = [/workers\/screen/, /afterimage-keeper/, /workers\/sql/];

/** What the daemon has said that it holds, or has erased. */
class Ledger {
  /** A frame's text and picture, by id, as a search returned them. */
  seen = new Map();
  added = new Set();
  forgotten = new Set();
  #count = 0;

  constructor(app) {
    this.app = app;
  }

  async search() {
    for (const { content } of (await this.app.search({ q: 'ledger', limit: 1 })).data ?? []) {
      const { frame_id: id, text } = content;
      if (!this.seen.has(id)) this.seen.set(id, { text });
      const picture = await this.app.fetch(`/frames/${id}?format=png`);
      if (picture.ok) this.seen.get(id).picture ??= Buffer.from(await picture.arrayBuffer());
    }
  }

  async add() {
    const word = `added${this.#count++}word`;
    const data = [{ file_path: '/none', app_name: 'Notes', ocr_results: [{ text: word }] }];
    const { status } = await this.app.send('POST', '/add', {
      device_name: 'added',
      content: { content_type: 'frames', data },
    });
    if (status === 200) this.added.add(word);
  }

  /** An added frame, and whichever recorded ones show the terminal's other word, from the middle of their chains. */
  async forget() {
    const [word] = this.added;
    this.added.delete(word);
    if (word && (await this.app.send('POST', '/forget', { query: word, confirm: true })).status === 200)
      this.forgotten.add(word);
    await this.app.send('POST', '/forget', { query: 'doomed', confirm: true });
  }

  async lockAndUnlock() {
    for (const way of ['lock', 'unlock'])
      await this.app.send('POST', `/vault/${way}`, { passphrase: PASSPHRASE });
  }

  async query() {
    const endless =
      'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 2e6) SELECT count(*) FROM n LIMIT 1';
    await this.app.send('POST', '/raw_sql', { query: endless });
  }
}

/** The keeper brings it back, unless it was killed just before. The command then does. */
async function revive(app) {
  await eventually(() => app.cli('vault', 'status'));
  await eventually(async () => {
    const { vault_locked, recording } = await app.health();
    if (vault_locked) await app.send('POST', '/vault/unlock', { passphrase: PASSPHRASE });
    expect(recording.state).toBe('recording');
  });
}

function kill(pids) {
  return pids.filter((pid) => {
    try {
      return process.kill(pid, 'SIGKILL');
    } catch {
      return false;
    }
  }).length;
}

test(`after ${KILLS} kills with seed ${SEED}, nothing acknowledged is missing and verification is clean`, {
  timeout: 120_000 + KILLS * 30_000,
}, async () => {
  const random = seeded(SEED);
  const desktop = await startDesktop({ width: 800, height: 500 });
  await desktop.openTerminal('Work');
  await type(
    desktop,
    'i=0; while sleep 0.4; do i=$((i+1)); clear; [ $((i%4)) = 0 ] && echo doomed $i || echo ledger $i; done\n',
  );
  const app = new App({ display: desktop.display, env: { AFTERIMAGE_PORT: String(await freePort()) } });
  // The first start creates the store, which is a migration.
  const starting = app.run(['record', '--detach', '--cpu-budget', '100']);
  await eventually(() => statSync(join(app.home, 'history.sqlite')));
  let kills = kill(processesOf(app.home, DAEMON));
  await starting;
  await app.record('--cpu-budget', '100');

  const ledger = new Ledger(app);
  const activities = ['forget', 'lockAndUnlock', 'add', 'query'];
  const takes = {};
  for (let round = 0; kills < KILLS; round++) {
    await revive(app);
    await eventually(async () => {
      const known = ledger.seen.size;
      await ledger.search();
      expect(ledger.seen.size).toBeGreaterThan(known);
    });
    await ledger.add();
    await ledger.add();
    let going = true;
    const keep = async (name) => {
      while (going) await ledger[name]().catch(() => sleep(50));
    };
    const activity = activities[round % activities.length];
    // Now and then it runs to its end, which also says how long the time is in which a kill can fall.
    if (round % 20 < activities.length) {
      const began = performance.now();
      await ledger[activity]();
      takes[activity] = Math.max(1000, performance.now() - began);
    }
    const busy = Promise.all([keep(activity), keep('search')]);
    await sleep(random() * 1.2 * takes[activity]);
    // The daemon for each kind of work, and now and then a child first.
    const child =
      activity === 'query' ? CHILDREN[2] : random() < 0.3 ? CHILDREN[Math.floor(random() * 2)] : undefined;
    if (child) kills += Math.min(1, kill(processesOf(app.home, child)));
    if (child) await sleep(random() * 500);
    kills += Math.min(1, kill(processesOf(app.home, DAEMON)));
    going = false;
    await busy;
  }

  await revive(app);
  await app.cli('pause');
  const { verification } = JSON.parse((await app.run(['doctor', '--verify', '--json'])).stdout);
  expect(verification).toMatchObject({ ok: true, problems: [], damaged: [] });
  for (const [id, { text, picture }] of ledger.seen) {
    if (text.includes('doomed')) continue;
    expect((await app.send('GET', `/frames/${id}/context`)).body.text, `frame ${id}`).toContain(text);
    if (picture) expect((await app.frame(id)).equals(picture), `frame ${id}`).toBe(true);
  }
  for (const q of ledger.added) expect((await app.search({ q })).data, q).toHaveLength(1);
  const files = readdirSync(app.home, { recursive: true }).map((name) => join(app.home, name));
  const bytes = Buffer.concat(
    files.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path)),
  );
  expect([...ledger.forgotten].filter((word) => bytes.includes(word))).toEqual([]);
  expect(Math.min(ledger.seen.size, ledger.added.size, ledger.forgotten.size)).toBeGreaterThan(0);
  console.log(
    `${kills} kills: ${ledger.seen.size} frames seen, ${ledger.added.size} added, ${ledger.forgotten.size} forgotten`,
  );
});
