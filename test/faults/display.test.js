import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { freeDisplay } from '../../src/adapters/virtual-desktop/desktop.ts';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { withLong } from '../support/long.js';

async function desktopShowing(text, options) {
  const desktop = await startDesktop(options);
  await desktop.openTerminal('Shell');
  await showInTerminal(desktop, text);
  return desktop;
}

test.each(withLong(['auto'], ['poll']))(
  'a display that comes late, goes and comes back heals by itself (%s)',
  async (mode) => {
    const display = freeDisplay();
    const app = new App({ display, env: { AFTERIMAGE_CAPTURE: mode } });
    expect(await app.cli('record', '--detach')).toContain(`The X display ${display} is not running`);
    await app.locate();
    expect(await app.reaches('waiting')).toMatchObject({ status: 'degraded', frame_status: 'not_started' });
    const mcp = await app.connect();
    expect(await mcp.error('view_screen')).toMatch(/is not running. Start it.*or set DISPLAY/);

    const first = await desktopShowing('early riser', { display });
    await app.find({ q: 'early riser' });
    await first.stop();
    await app.reaches('waiting');

    await desktopShowing('late arrival', { display, width: 1001, height: 701 });
    await app.find({ q: 'late arrival', window_name: 'Shell' });
    expect((await mcp.ok('view_screen')).text).toMatch(/1001x701[\s\S]*late arrival/);
    expect((await app.health()).status).toBe('healthy');
  },
);

test('a frozen X server fails a live call, holds up nothing else, and is recorded again when it thaws', async () => {
  const desktop = await desktopShowing('before frost');
  const app = new App({ display: desktop.display });
  await app.record();
  await app.find({ q: 'before frost' });
  const mcp = await app.connect();
  const server = Number(readFileSync(`/tmp/.X${desktop.display.slice(1)}-lock`, 'utf8'));

  process.kill(server, 'SIGSTOP');
  const refusal = mcp.error('view_screen');
  expect((await mcp.ok('search-content', { q: 'frost' })).text).toMatch(/^Results: 1/);
  expect(await refusal).toMatch(/display does not answer/);
  await app.reaches('waiting');
  process.kill(server, 'SIGCONT');
  await showInTerminal(desktop, 'after thaw');
  await app.find({ q: 'after thaw' });
});

test('a client with no DISPLAY uses the running daemon’s, and failing that the user’s own', async () => {
  const desktop = await desktopShowing('borrowed view');
  const app = new App();
  await app.connect({ env: { DISPLAY: desktop.display } });
  const mcp = await app.connect();
  expect(await mcp.json('wait_for_screen', { text: 'borrowed view' })).toMatchObject({ met: true });

  await app.cli('stop');
  const inLogin = spawn('sleep', ['600'], {
    env: { ...desktop.env, HOME: app.root, XDG_CURRENT_DESKTOP: 'Openbox' },
  });
  onTestFinished(() => void inLogin.kill());
  expect((await mcp.ok('view_screen')).text).toContain('borrowed view');
});
