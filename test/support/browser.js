import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const FLAGS = [
  ...['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync'],
  ...['--disable-background-networking', '--disable-component-update'],
];

function findChromium() {
  const path = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
  if (!path) throw new Error('There is no chromium on PATH. Install it, and try again.');
  return path;
}

/** One for each test file, since starting it takes longer than most tests. Its contexts share nothing. */
let browser;
afterAll(async () => (await browser)?.close());

/**
 * A tab in a real Chromium that has never signed in, closed after the test. `options` are Playwright's for a
 * context. The test fails if any tab throws, breaks the content security policy or calls on another origin.
 */
export async function openTab(app, options = {}) {
  browser ??= chromium.launch({ executablePath: findChromium(), args: FLAGS });
  const context = await (await browser).newContext({
    baseURL: app.url,
    viewport: { width: 1440, height: 900 },
    locale: 'en-GB',
    timezoneId: 'UTC',
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const offences = [];
  context.on('weberror', (error) => offences.push(error.error().stack));
  context.on('console', (line) => /Content Security Policy/.test(line.text()) && offences.push(line.text()));
  context.on('request', (request) => {
    const url = new URL(request.url());
    if (url.protocol !== 'data:' && url.origin !== app.url) offences.push(`It asked for ${url}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(offences).toEqual([]);
  });
  return context.newPage();
}

/** Such a tab, signed in by the link that `afterimage open` gives. */
export async function openSignedIn(app, path = '/timeline', options = {}) {
  const [page, link] = await Promise.all([openTab(app, options), app.cli('open', path, '--print')]);
  await page.goto(link);
  await page.getByRole('navigation', { name: 'Views' }).waitFor();
  return page;
}
