import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, rmSync, statfsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { textIn } from '../support/pictures.js';

/** An app whose data folder is a file system of 40 MB, in a mount namespace of its own. Gives a way to fill it. */
async function appOnSmallDisk(display) {
  let holder;
  // Before the app's own, so that it runs after that.
  onTestFinished(() => void holder?.kill());
  const app = new App({ display });
  const script = 'mount -t tmpfs -o size=40m,mode=700 small "$0" && echo mounted && exec cat';
  holder = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, app.home], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const [word] = await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]);
  expect(String(word), 'this test needs user namespaces').toBe('mounted\n');
  app.prefix = ['nsenter', '--target', String(holder.pid), '--user', '--mount', '--preserve-credentials'];
  const folder = `/proc/${holder.pid}/root${app.home}`;
  const leave = (bytes) => {
    const { bavail, bsize } = statfsSync(folder);
    appendFileSync(`${folder}/filler`, Buffer.alloc(bavail * bsize - bytes));
  };
  return { app, leave, free: () => rmSync(`${folder}/filler`) };
}

test('as the disk fills, pictures stop and then text, status says why, and both resume by themselves', async () => {
  const desktop = await startDesktop();
  await desktop.openTerminal('Work');
  const { app, leave, free } = await appOnSmallDisk(desktop.display);
  await app.record('--idle-capture-interval-ms', '300');
  const show = async (q) => {
    await showInTerminal(desktop, q);
    return (await app.find({ q })).frame_id;
  };
  const first = await show('plenty of room');

  leave(3e6);
  expect((await app.fetch(`/frames/${await show('running low')}`)).status).toBe(404);
  expect(await app.health()).toMatchObject({
    status: 'degraded',
    message: expect.stringContaining('text is stored but pictures are not'),
  });

  await eventually(() => leave(0));
  await eventually(async () => {
    await showInTerminal(desktop, `lost ${Math.random()}`);
    const { message, pipeline } = await app.health();
    expect([message, pipeline.frames_lost > 0]).toEqual([expect.stringContaining('The disk is full'), true]);
  });
  expect((await app.run(['vault', 'lock'], {}, 'plum and damson')).stderr).toMatch(
    /could not be locked.*Nothing is lost/,
  );

  free();
  expect(await textIn(await app.frame(await show('room again')))).toContain('room again');
  await eventually(async () => expect((await app.health()).status).toBe('healthy'));
  expect(await textIn(await app.frame(first))).toContain('plenty of room');
  expect(await app.cli('doctor', '--verify')).toContain('The history is whole');
});
