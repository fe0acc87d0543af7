import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { App } from '../support/app.js';
import { startDesktop } from '../support/desktop.js';
import { eventually } from '../support/eventually.js';

test('a stop that cannot be written down is still not undone by the next client', async () => {
  const app = new App({ display: (await startDesktop()).display });
  await app.record();
  mkdirSync(join(app.home, 'intent.json.new'));
  expect((await app.run(['stop'])).stderr).toMatch(/cannot be written/);
  await eventually(async () => expect((await app.status()).running).toBe(false));
  expect((await (await app.connect()).json('health-check')).recording).toMatchObject({
    state: 'paused',
    enabled: false,
  });
});

test('--disable-vision holds through a config.json that is broken and then mended', async () => {
  const app = new App({ display: (await startDesktop()).display });
  await app.record('--disable-vision');
  writeFileSync(join(app.home, 'config.json'), '{');
  await app.cli('resume');
  await app.reaches('waiting');
  writeFileSync(join(app.home, 'config.json'), '{}');
  expect((await app.reaches('off')).pipeline.frames_stored).toBe(0);
});

test('a client’s environment cannot turn the key off', async () => {
  const app = new App();
  await app.connect({ env: { AFTERIMAGE_API_AUTH: 'false' } });
  await app.locate();
  expect((await fetch(`${app.url}/search`)).status).toBe(403);
});
