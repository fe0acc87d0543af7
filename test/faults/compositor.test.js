import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { App } from '../support/app.js';
import { showInTerminal, startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';
import { longTest } from '../support/long.js';
import { connectToX } from '../support/x-client.js';

longTest(
  'a compositor that repaints a photographic desktop all the time does not make it video',
  async () => {
    const desktop = await startDesktop({ width: 1000, height: 600 });
    await desktop.openTerminal('Small', ['-geometry', '30x4+20+20']);
    const { client, root } = await connectToX(desktop);
    const context = client.AllocID();
    client.CreateGC(context, root);
    const wallpaper = Buffer.from(
      Uint8Array.from(
        { length: 1000 * 600 * 4 },
        (_, at) =>
          120 + 50 * Math.sin((at % 4000) / 61 + (at % 4)) + 50 * Math.cos(Math.floor(at / 4000) / 11),
      ),
    );
    const repaint = setInterval(
      () => client.PutImage(2, root, context, 1000, 600, 0, 0, 0, 24, wallpaper),
      300,
    );
    onTestFinished(() => clearInterval(repaint));
    const app = new App({ display: desktop.display });
    await app.record();
    await desktop.run('sleep', '3');

    // Video is looked at every five seconds, which would miss at least one of these.
    const words = ['amber', 'birch', 'cedar', 'delta'];
    for (const word of words) {
      await showInTerminal(desktop, word);
      await desktop.run('sleep', '2.5');
    }
    for (const q of words) await app.find({ q });
  },
);

test('a window that is mapped but on another workspace is not showing, and a nameless cover is a lock', async () => {
  const desktop = await startDesktop();
  const id = await desktop.openTerminal('Elsewhere');
  const mcp = await new App({ display: desktop.display }).connect();
  const { client, root } = await connectToX(desktop);
  const state = await promisify(client.InternAtom).call(client, false, 'WM_STATE');
  expect((await mcp.ok('list_windows')).text).toContain('Elsewhere');
  client.ChangeProperty(0, id, state, state, 32, [3, 0]);
  await eventually(async () => expect((await mcp.ok('list_windows')).text).toBe('[]'));

  const cover = client.AllocID();
  client.CreateWindow(cover, root, 0, 0, 1280, 800, 0, 0, 0, 0, { overrideRedirect: 1, backgroundPixel: 0 });
  client.MapWindow(cover);
  await eventually(async () => expect(await mcp.error('view_screen')).toMatch(/locked/));
});
