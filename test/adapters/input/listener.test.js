import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startChild } from '../../../dist/actors/remote.js';
import { fromOutcome } from '../../../src/domain/fault.ts';
import { startAccessibleDesktop, targetOf, walkOf } from '../../support/accessibility.js';
import { openPage, type } from '../../support/desktop.js';
import { eventually } from '../../support/eventually.js';
import { longTest } from '../../support/long.js';

/** The listening process alone, with no daemon. */
async function listen(desktop, { ignoredUrls = [], ...given } = {}) {
  const rules = { ignoredWindows: [], includedWindows: [], ignoredUrls, defaultExclusions: true };
  const terms = { rules, monitors: [], keyboard: true, clipboard: true, accessibility: true, ...given };
  const child = startChild('input', 'input', desktop.env, []);
  onTestFinished(() => child.close());
  const acts = [];
  const take = async () => acts.push(...fromOutcome(await child.call('take', { terms, waitMs: 500 })).acts);
  await take();
  const hears = (wanted, attempt = () => {}) =>
    eventually(async () => {
      await attempt();
      await take();
      expect(acts).toContainEqual(expect.objectContaining(wanted));
    }, 25_000);
  return { acts, hears };
}

async function clickOn(desktop, title, name) {
  const [{ tree }, { frame }] = await Promise.all([walkOf(desktop, title), targetOf(desktop, title)]);
  const { box } = tree.nodes.find(({ text }) => text === name);
  const point = [frame.x + box.x + box.width / 2, frame.y + box.y + box.height / 2].map(Math.round);
  return () => desktop.xdotool('mousemove', ...point.map(String), 'sleep', '0.2', 'click', '1');
}

longTest('a URL rule tells one page from the next, and a page’s own editor is a field', async () => {
  const page = `<title>Site</title><div contenteditable autofocus role="textbox" aria-label="Letter"><p>Dear</p></div>
    <script>onkeydown = ({ key }) => key !== 'F2' || location.assign(location.pathname === '/hr' ? '/open' : '/hr')</script>`;
  const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(page));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const site = `http://127.0.0.1:${server.address().port}`;
  const desktop = await startAccessibleDesktop();
  await openPage(desktop, 'Site', `<script>location = '${site}/hr'</script>`);
  await eventually(async () => expect((await walkOf(desktop, 'Site')).url).toBe(`${site}/hr`));

  const { acts, hears } = await listen(desktop, { ignoredUrls: ['127.0.0.1/hr'] });
  await desktop.xdotool('key', 'super+F8', 'type', 'q');
  await desktop.xdotool('sleep', '1', 'key', 'F2');
  await hears({ text: 'Super+F9' }, () => desktop.xdotool('key', 'super+F9'));
  await hears({ kind: 'insert', text: 'z', element: expect.objectContaining({ name: 'Letter' }) }, () =>
    type(desktop, 'z'),
  );
  expect(new Set(acts.flatMap(({ place }) => place.window?.url ?? []))).toEqual(new Set([`${site}/open`]));
  expect(acts.filter(({ text }) => text === 'Super+F8' || text === 'q')).toEqual([]);

  const blind = await listen(desktop, { ignoredUrls: ['127.0.0.1/hr'], accessibility: false });
  await desktop.xdotool('key', 'super+F8');
  await desktop.openTerminal('Shell');
  await blind.hears({ text: 'Super+F9' }, () => desktop.xdotool('key', 'super+F9'));
  expect(new Set(blind.acts.map(({ place }) => place.window.app))).toEqual(new Set(['XTerm']));
});

test('a click finds its button on a scaled screen', async () => {
  const desktop = await startAccessibleDesktop();
  const buttons = ['One', 'Two', 'Three'].map((name) => `<p><button>${name}</button></p>`).join('');
  await openPage(desktop, 'Large', buttons, { size: '400,300', scale: 2 });
  const click = await clickOn(desktop, 'Large', 'Three');
  const { acts, hears } = await listen(desktop);
  await hears({ element: expect.objectContaining({ role: 'button', name: 'Three' }) }, click);
  expect(acts.filter(({ element }) => element?.role === 'button' && element.name !== 'Three')).toEqual([]);
});

test('a huge copy gives its start and can still be pasted, and the keyboard can be left out', async () => {
  const desktop = await startAccessibleDesktop();
  writeFileSync(join(desktop.home, 'book.txt'), `${'字'.repeat(40)}\n`.repeat(5000));
  await desktop.launch('mousepad', ['--disable-server', 'book.txt']);
  await desktop.focus('book.txt');
  const click = await clickOn(desktop, 'book.txt', 'Edit');
  const { acts, hears } = await listen(desktop, { keyboard: false });
  await desktop.xdotool('key', 'ctrl+a', 'ctrl+c');
  await hears({ kind: 'copy', text: expect.stringMatching(/^[字\n]{4000,6000}$/) });
  await desktop.xdotool('key', 'ctrl+End', 'ctrl+v');
  await desktop.focus('^\\*.*book.txt');
  await click();
  await hears({ kind: 'click', element: expect.objectContaining({ name: 'Edit' }) });
  expect(new Set(acts.map(({ kind }) => kind))).toEqual(new Set(['focus', 'copy', 'click']));
});
