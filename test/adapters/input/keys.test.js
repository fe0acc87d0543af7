import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { hook, openHookedInput } from '../../../src/adapters/input/hooked-input.ts';
import { keyOf } from '../../../src/adapters/input/x11/keymap.ts';
import { deedsOf } from '../../../src/domain/input/keys.ts';

const [SHIFT, CTRL, ALT, NUM_LOCK, SUPER, ALT_GR] = [0x01, 0x04, 0x08, 0x10, 0x40, 0x80];
const [T, CYRILLIC_IE, BACKSPACE, SHIFT_KEY] = [0x74, 0x6c5, 0xff08, 0xffe1];

test.each([
  [[T], CTRL | SHIFT | NUM_LOCK, ['Ctrl+Shift+T']],
  [[CYRILLIC_IE, T], ALT | SUPER, ['Alt+Super+T']],
  [[BACKSPACE], CTRL, ['Ctrl+Backspace', 'erases']],
  [[T], SHIFT, ['writes']],
  [[T], ALT_GR | CTRL, ['writes']],
  [[SHIFT_KEY], CTRL, []],
])('on X11, keysyms %j in state %i are told as %j', (keysyms, state, told) => {
  const key = keyOf(28, keysyms, state);
  expect((key ? deedsOf(key, 'Super') : []).map(({ text, effect }) => text ?? effect)).toEqual(told);
});

test.each([
  ['macOS', true, ['Ctrl+Alt+Q', 'Cmd+Q', 'Alt+Left']],
  ['Windows', false, ['Alt+Q', 'Win+Q', 'Alt+Left']],
])('on %s, keys that choose a character are no shortcuts', (_, isMac, told) => {
  const uIOhook = Object.assign(new EventEmitter(), { start() {} });
  const shortcuts = [];
  hook(
    { uIOhook, UiohookKey: { Q: 16, ArrowLeft: 57419 } },
    { key: ({ text }) => shortcuts.push(text) },
    isMac,
  );
  for (const held of [
    {},
    { altKey: true },
    { altKey: true, ctrlKey: true },
    { metaKey: true },
    { altKey: true, keycode: 57419 },
  ])
    uIOhook.emit('keydown', { keycode: 16, ctrlKey: false, ...held });
  expect(shortcuts).toEqual(told);
});

test('without the hook’s package, the error says how to install it', async () => {
  await expect(openHookedInput(() => {})).rejects.toThrow(/npm install --no-save uiohook-napi/);
});
