import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect } from 'vitest';
import { eventually } from '../support/eventually.js';

/** Each page asks at once for the next step, which is answered when a test has one. */
const FOLLOW = `<script>(async () => { for (;;) eval(await (await fetch('/next')).text()); })()</script>`;

/** One Chromium window on the desktop, whose page is replaced and scrolled from here. */
export async function openBrowser(desktop) {
  let waiting;
  const server = createServer((request, response) => {
    if (request.url === '/next') waiting = response;
    else
      response
        .setHeader('content-type', 'text/html; charset=utf-8')
        .end(`<!doctype html><title>Page</title>${FOLLOW}`);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  await desktop.launch('chromium', [
    ...(process.getuid() === 0 ? ['--no-sandbox', '--test-type'] : []),
    ...['--no-first-run', '--disable-gpu', '--disable-background-networking', '--disable-component-update'],
    ...['--disable-sync', '--disable-features=Translate', `--user-data-dir=${desktop.home}/browser`],
    ...[
      '--window-size=900,600',
      '--window-position=20,20',
      `--app=http://127.0.0.1:${server.address().port}/`,
    ],
  ]);
  await desktop.focus('^Page$');
  return {
    async run(script) {
      await eventually(() => expect(waiting).toBeDefined());
      waiting.end(script);
      waiting = undefined;
    },
    close: () => server.close().closeAllConnections(),
  };
}
