import { expect, test } from 'vitest';
import { parseTree } from '../../src/domain/parsed/parse.ts';
import { startAccessibleDesktop, treeOf } from '../support/accessibility.js';
import { eventually } from '../support/eventually.js';
import { openSylpheed } from './sylpheed.js';

const ADA = 'Ada Lovelace <ada@example.org>';

test("Sylpheed's rows are mails, and opening one adds its text to the same record", async () => {
  const desktop = await startAccessibleDesktop();
  await openSylpheed(desktop, [
    [ADA, 'Punched cards', 'Mon, 21 Dec 2026 09:14:00 +0000', 'When do they arrive?'],
    [
      'Grace Hopper <grace@example.org>',
      'A moth',
      'Mon, 21 Dec 2026 11:30:00 +0000',
      'A moth was\n\nin relay seventy.',
    ],
    [ADA, 'Punched cards', 'Tue, 22 Dec 2026 16:05:00 +0000', 'They are here.'],
  ]);
  const records = async () =>
    parseTree({ app: 'Sylpheed', title: 'Sylpheed', tree: await treeOf(desktop, 'Sylpheed') });
  // It opens the first mail by itself, and the next at the space bar.
  const rows = await eventually(async () => {
    const found = await records();
    expect(found).toMatchObject([
      { kind: 'email', actor: 'Ada Lovelace', title: 'Punched cards', text: 'When do they arrive?' },
      { kind: 'email', actor: 'Grace Hopper', title: 'A moth', text: '' },
      { kind: 'email', actor: 'Ada Lovelace', title: 'Punched cards', text: '' },
    ]);
    return found;
  });
  await desktop.xdotool('key', 'space');
  await eventually(async () =>
    expect(await records()).toEqual([
      { ...rows[0], text: '', partial: true },
      { ...rows[1], text: 'A moth was\nin relay seventy.', partial: false },
      rows[2],
    ]),
  );
});
