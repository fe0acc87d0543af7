import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { longTest } from '../support/long.js';
import { textIn } from '../support/pictures.js';
import { isAlive, processesOf } from '../support/processes.js';

async function recordingTerminal() {
  const desktop = await startDesktop();
  await desktop.openTerminal('Work');
  const app = new App({ display: desktop.display });
  await app.record('--idle-capture-interval-ms', '300');
  await showInTerminal(desktop, 'first harvest');
  return { desktop, app, first: await app.find({ q: 'first harvest' }) };
}

test('killing the daemon fails only the call in flight, and recording resumes with no client’s help', async () => {
  const { desktop, app, first } = await recordingTerminal();
  const [busy, idle] = [await app.connect(), await app.connect()];
  let waiting = false;
  const onprogress = () => {
    waiting = true;
  };
  const inFlight = busy.error('wait_for_screen', { text: 'never', timeout_seconds: 600 }, { onprogress });
  await eventually(() => expect(waiting).toBe(true));

  for (const word of ['second', 'third']) {
    const { pid } = await app.status();
    const [child] = processesOf(app.home, /workers\/screen/);
    // The whole process group, as a supervisor or a closing terminal would.
    process.kill(-pid, 'SIGKILL');
    await eventually(() => expect([isAlive(pid), isAlive(child)]).toEqual([false, false]));
    await app.locate();
    await showInTerminal(desktop, `${word} harvest`);
    await app.find({ q: `${word} harvest` });
  }

  expect(await inFlight).toMatch(/daemon stopped during the call. Try again/);
  for (const mcp of [busy, idle])
    expect((await mcp.ok('search-content', { q: 'first harvest' })).text).toMatch(/^Results: 1\/1/);
  expect(await textIn(await app.frame(first.frame_id))).toContain('first harvest');
});

longTest('the screen child is replaced when it dies, and goes when the daemon alone is killed', async () => {
  const { desktop, app } = await recordingTerminal();
  process.kill(processesOf(app.home, /workers\/screen/)[0], 'SIGKILL');
  await showInTerminal(desktop, 'second harvest');
  await app.find({ q: 'second harvest' });

  const [child] = processesOf(app.home, /workers\/screen/);
  process.kill((await app.status()).pid, 'SIGKILL');
  await eventually(() => expect(isAlive(child)).toBe(false));
  await app.locate();
});

longTest(
  'a database that another program holds is reported, and what is on screen is stored once it lets go',
  async () => {
    const { desktop, app } = await recordingTerminal();
    const rival = new DatabaseSync(join(app.home, 'history.sqlite'), { timeout: 10_000 });
    rival.exec('BEGIN IMMEDIATE');
    await showInTerminal(desktop, 'second harvest');
    await eventually(async () =>
      expect(await app.health()).toMatchObject({
        status: 'degraded',
        vision_db_write_stalled: true,
        message: expect.stringMatching(/Another program holds/),
      }),
    );
    rival.close();
    const { frame_id } = await app.find({ q: 'second harvest' });
    expect(await textIn(await app.frame(frame_id))).toContain('second harvest');
    await eventually(async () => expect((await app.health()).status).toBe('healthy'));
  },
);
