import { expect, test } from 'vitest';
import { openStore } from '../support/store.js';

test('a switch is stored once, when the app changes, and never for an excluded window', () => {
  const { writer, reader } = openStore();
  const apps = ['Editor', 'Editor', undefined, 'Editor', 'Mail', 'Excluded', 'Mail'];
  const spans = apps.map((app, index) => ({
    startedAt: index * 10,
    endedAt: index * 10 + 10,
    state: 'active',
    window: app && { app, title: `title ${index}` },
  }));
  writer.savePresence(spans);
  writer.savePresence(spans);
  const { hits } = reader.findInputs({ limit: 9, offset: 0 });
  expect(hits.map(({ type, at, window }) => [type, at, window.app])).toEqual([
    ['app_switch', 60, 'Mail'],
    ['app_switch', 40, 'Mail'],
    ['app_switch', 0, 'Editor'],
  ]);
});
