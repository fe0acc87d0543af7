import { expect, test } from 'vitest';
import { App } from '../support/app.js';
import { openSignedIn } from '../support/browser.js';
import { startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';

const MARKER = 'zanzibarquokka';

/** Waits until exactly these innermost states are lit. */
const lights = (page, ...states) =>
  eventually(async () => {
    const lit = page.locator('.chart-leaf.is-active');
    expect(await lit.evaluateAll((all) => all.map((state) => state.dataset.state))).toEqual(states);
  });

const edgesLit = (page) => page.locator('.chart-phrase.is-taken').allTextContents();
const list = (page, name) => page.getByRole('listbox', { name });

test('the inspector follows a capture session, steps back through it, and shows its trace but no argument', async () => {
  const desktop = await startDesktop();
  await desktop.openTerminal('notes');
  const app = new App({ display: desktop.display });
  const mcp = await app.connect();
  await app.locate();
  const page = await openSignedIn(app, '/inspector');
  await lights(page, 'daemon.running.actors.*.up', 'daemon.running.lifetime.attended');

  await list(page, 'Actors')
    .getByRole('option', { name: /^capture / })
    .click();
  await page.waitForURL(/actor=capture/);
  await lights(page, 'capture.idle');
  const failure = await mcp.error('start_capture', { mode: 'window', target: MARKER });
  expect(failure).toContain(MARKER);
  await lights(page, 'capture.stopped');
  await mcp.ok('start_capture', { mode: 'fullscreen' });
  await lights(page, 'capture.open.health.active', 'capture.open.polling.off');

  await page.getByRole('button', { name: 'Step back' }).click();
  await lights(page, 'capture.starting');
  expect(await edgesLit(page)).toEqual(['start']);
  await page.keyboard.press('ArrowLeft');
  await lights(page, 'capture.stopped');
  expect(await edgesLit(page)).toEqual(['locate fails']);
  await page.keyboard.press('ArrowRight');

  // News moves neither the moment that is shown nor the focus.
  await mcp.ok('stop_capture');
  await list(page, 'Actors').getByRole('option', { name: 'capture stopped' }).waitFor();
  await lights(page, 'capture.starting');
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Step back');
  await page.keyboard.press('Escape');
  await lights(page, 'capture.stopped');

  const calls = list(page, 'Traces').getByRole('option', { name: /start_capture/ });
  await calls.first().click();
  await page.waitForURL(/trace=[0-9a-f]{32}/);
  await page.reload();
  const spans = list(page, 'Spans').getByRole('option');
  await spans.filter({ hasText: 'capture session start' }).waitFor();
  expect(await spans.first().textContent()).toContain('start_capture');
  const [outer, inner] = await Promise.all(
    [0, 1].map((row) => spans.nth(row).locator('.span-bar').boundingBox()),
  );
  expect(inner.x).toBeGreaterThanOrEqual(outer.x);
  expect(inner.width).toBeLessThanOrEqual(outer.width);
  expect(outer.width).toBeGreaterThan(100);

  await calls.last().click();
  await spans.first().locator('.fault').waitFor();
  for (const span of await spans.all()) {
    await span.and(page.getByRole('option', { selected: true })).waitFor();
    expect(await page.content()).not.toContain(MARKER);
    await list(page, 'Spans').press('ArrowDown');
  }
  const answer = await (await app.fetch('/page/inspector')).text();
  expect(answer).toContain('start_capture');
  expect(answer).not.toContain(MARKER);
});
