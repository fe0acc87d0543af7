import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PagePasses } from '../../src/adapters/data-folder/page-passes.ts';
import { temporaryFolder } from '../support/app.js';
import { servingApp } from '../support/history.js';

test('`open` hands the browser a link that works once, for a token that outlives the daemon and may pause', async () => {
  const app = await servingApp();
  const browser = join(app.root, 'browser');
  writeFileSync(browser, '#!/bin/sh\nprintf %s "$1" > "$0.link"\n');
  chmodSync(browser, 0o755);
  const { stdout } = await app.run(['open', 'http://elsewhere.example/frame/12'], { BROWSER: browser });
  const [address, code] = readFileSync(`${browser}.link`, 'utf8').split('#code=');
  expect([address, stdout.includes(code)]).toEqual([`${app.url}/frame/12`, false]);

  const post = (path, token, body) =>
    fetch(app.url + path, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
  const signedIn = await post('/page/sign-in', '', { code });
  expect(signedIn.headers.has('set-cookie')).toBe(false);
  const { token } = await signedIn.json();
  expect((await post('/page/sign-in', '', { code })).status).toBe(403);

  await app.cli('stop');
  await app.record('--disable-vision');
  expect((await post('/page/pause', token.replace('page.1', 'page.2'))).status).toBe(403);
  expect((await post('/page/pause', token)).status).toBe(200);
  // The key is what agents and scripts hold, and they must not end a pause.
  expect((await post('/page/resume', app.key)).status).toBe(403);
  await app.reaches('paused');

  const unopened = await app.run(['open'], { BROWSER: join(app.root, 'missing') });
  expect(unopened.stdout).toMatch(/No browser could be started.*\n.*\/timeline#code=/);
  expect((await app.run(['open', '../etc'])).stderr).toContain('is not a part of the page');
});

test('the page may load nothing from elsewhere, and only its own files are served', async () => {
  const app = await servingApp();
  const page = await fetch(`${app.url}/frame/12`);
  expect([page.status, page.headers.get('content-security-policy')]).toEqual([
    200,
    expect.stringContaining("default-src 'none'"),
  ]);
  for (const path of ['/assets/..%2F..%2Fbuild.json', '/assets/missing.js'])
    expect((await fetch(app.url + path)).status).toBe(404);
});

test('codes and tokens expire', () => {
  const passes = new PagePasses(join(temporaryFolder(), 'secret'));
  const now = Date.parse('2026-03-04');
  expect(() => passes.redeem(passes.newCode(now), now + 120_000)).toThrow('expired');
  const token = passes.redeem(passes.newCode(now), now);
  expect([29, 30].map((days) => passes.admits(token, now + days * 86_400_000))).toEqual([true, false]);
});
