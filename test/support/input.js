import { expect, onTestFinished } from 'vitest';
import { Connection } from '../../src/adapters/screen/x11/connection.ts';
import { eventually } from './eventually.js';

/** Every input event, oldest first. */
export async function inputsOf(app, query = {}) {
  const { data } = await app.search({ content_type: 'input', limit: 500, ...query });
  return data.map(({ content }) => content).reverse();
}

export function heard(app, wanted) {
  return eventually(async () => {
    const events = await inputsOf(app);
    expect(events).toContainEqual(expect.objectContaining(wanted));
    return events.findLast((event) => expect.objectContaining(wanted).asymmetricMatch(event));
  }, 40_000);
}

/** Presses a harmless shortcut until it is stored, which shows that all before it has been judged. */
export function listening(desktop, app) {
  const start_time = new Date().toISOString();
  return eventually(async () => {
    await desktop.xdotool('key', 'super+F9', 'sleep', '0.5');
    expect(await inputsOf(app, { q: 'Super+F9', start_time })).not.toEqual([]);
  });
}

/** Owns the clipboard as a password manager does, with more targets than its text. Resolves once it was asked for those. */
export async function offerClipboard(desktop, text, marks = []) {
  const x = await Connection.open(desktop.display);
  onTestFinished(() => x.client.stream.destroy());
  // The library shares one table of atoms among all its connections, and each desktop has its own numbers.
  x.client.atoms = {};
  const names = ['CLIPBOARD', 'ATOM', 'TARGETS', 'UTF8_STRING', ...marks];
  const [clipboard, atom, ...targets] = await Promise.all(names.map((name) => x.atom(name)));
  const window = x.client.AllocID();
  x.client.CreateWindow(window, x.root, 0, 0, 1, 1);
  x.client.SetSelectionOwner(window, clipboard, 0);
  await new Promise((asked) =>
    x.onEvent((event) => {
      if (event.name !== 'SelectionRequest') return;
      const { requestor, target, property } = event;
      if (target === targets[0])
        x.client.ChangeProperty(
          0,
          requestor,
          property,
          atom,
          32,
          Buffer.from(new Uint32Array(targets).buffer),
        );
      else x.client.ChangeProperty(0, requestor, property, target, 8, Buffer.from(text));
      x.client.SendEvent(requestor, 0, 0, { ...event, name: 'SelectionNotify', type: 31 });
      asked();
    }),
  );
}
