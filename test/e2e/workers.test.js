import { expect, test } from 'vitest';
import { startThread } from '../../dist/actors/remote.js';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { toBitmap } from '../support/pictures.js';

test('a text reader that was released is followed by one that works, and its last call is finished first', async () => {
  const desktop = await startDesktop();
  await desktop.openTerminal('Relay');
  await showInTerminal(desktop, 'second wind');
  const mcp = await new App({ display: desktop.display }).connect();
  await mcp.ok('wait_for_screen', { text: 'second wind' });
  const bitmap = await toBitmap((await mcp.ok('view_screen')).images[0]);

  // A thread cannot set this for native code, and here no daemon does.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  for (let generation = 0; generation < 3; generation++) {
    const thread = startThread('text reader', 'text');
    const lines = thread.call('read', { bitmap });
    thread.close();
    expect((await lines).value.map(({ text }) => text)).toContain('second wind');
    await thread.ended;
    await expect(thread.call('read', { bitmap })).rejects.toThrow(/text reader stopped/);
  }
});
