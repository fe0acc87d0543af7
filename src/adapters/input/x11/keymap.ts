import { MODIFIERS } from '../../../domain/input/event.ts';
import type { Key } from '../../../domain/input/keys.ts';

/** The bits of an event's state, as XKB's layouts assign them. */
const STATE = { shift: 0x01, caps: 0x02, ctrl: 0x04, alt: 0x08, cmd: 0x40 } as const;
const ALT_GR = 0x80;
const F1 = 0xffbe;
const FUNCTION_KEYS = 35;
const KEYPAD_0 = 0xffb0;

const NAMES = new Map([
  [0x0020, 'Space'],
  [0xff08, 'Backspace'],
  [0xff09, 'Tab'],
  [0xff0d, 'Enter'],
  [0xff13, 'Pause'],
  [0xff1b, 'Esc'],
  [0xff50, 'Home'],
  [0xff51, 'Left'],
  [0xff52, 'Up'],
  [0xff53, 'Right'],
  [0xff54, 'Down'],
  [0xff55, 'PageUp'],
  [0xff56, 'PageDown'],
  [0xff57, 'End'],
  [0xff61, 'Print'],
  [0xff63, 'Insert'],
  [0xff67, 'Menu'],
  [0xff8d, 'Enter'],
  [0xffaa, '*'],
  [0xffab, '+'],
  [0xffad, '-'],
  [0xffaf, '/'],
  [0xffff, 'Delete'],
  ...Array.from({ length: FUNCTION_KEYS }, (_, index): [number, string] => [F1 + index, `F${index + 1}`]),
  ...Array.from({ length: 10 }, (_, digit): [number, string] => [KEYPAD_0 + digit, String(digit)]),
]);

/** Shift to Hyper, the ISO level and group keys, Mode_switch and Num Lock. */
function isModifier(keysym: number): boolean {
  return (
    (keysym >= 0xffe1 && keysym <= 0xffee) ||
    (keysym >= 0xfe01 && keysym <= 0xfe13) ||
    keysym === 0xff7e ||
    keysym === 0xff7f
  );
}

function nameOf(keysym: number): string | undefined {
  if (keysym <= 0x20 || keysym > 0xff) return NAMES.get(keysym);
  const character = String.fromCodePoint(keysym);
  const capital = character.toUpperCase();
  return capital.length === 1 ? capital : character;
}

export function modifiersOf(state: number): number {
  const names = ['shift', 'caps', 'ctrl', 'alt', 'cmd'] as const;
  return names.reduce((sum, name) => sum + (state & STATE[name] ? MODIFIERS[name] : 0), 0);
}

/** `keysyms` are all that the key can give. Under a Cyrillic layout the Latin one is found among them, as programs do. */
export function keyOf(keyCode: number, keysyms: readonly number[], state: number): Key | undefined {
  if (isModifier(keysyms[0] ?? 0)) return undefined;
  const name = keysyms.map(nameOf).find((each) => each !== undefined);
  return { name, keyCode, modifiers: modifiersOf(state), choosesCharacter: (state & ALT_GR) !== 0 };
}
