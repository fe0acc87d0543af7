import type { Shortcut, Stroke } from './act.ts';
import { MODIFIERS } from './event.ts';

/** A press of any key but a modifier. */
export interface Key {
  /** As on its cap, such as `T` or `Enter`. One that has no name here is taken to write a character. */
  readonly name: string | undefined;
  readonly keyCode: number;
  readonly modifiers: number;
  /** AltGr, or what stands for it, is down: the modifiers choose a character, which may be a password's. */
  readonly choosesCharacter: boolean;
}

const COMMANDING = MODIFIERS.ctrl | MODIFIERS.alt | MODIFIERS.cmd;
const ERASING = ['Backspace', 'Delete'];
const WRITING = ['Space', 'Enter'];

/** What may be known of a key press. `commandKey` is the platform's word for the key with its logo. */
export function deedsOf(
  { name, keyCode, modifiers, choosesCharacter }: Key,
  commandKey: string,
): (Shortcut | Stroke)[] {
  const erasing: Stroke[] = ERASING.includes(name ?? '') ? [{ kind: 'stroke', effect: 'erases' }] : [];
  if (choosesCharacter || !(modifiers & COMMANDING)) {
    if (name === 'Tab') return [{ kind: 'stroke', effect: 'leaves' }];
    const writes = name === undefined || [...name].length === 1 || WRITING.includes(name);
    return writes ? [{ kind: 'stroke', effect: 'writes' }] : erasing;
  }
  const words = [
    modifiers & MODIFIERS.ctrl && 'Ctrl',
    modifiers & MODIFIERS.alt && 'Alt',
    modifiers & MODIFIERS.shift && 'Shift',
    modifiers & MODIFIERS.cmd && commandKey,
    name ?? `Key${keyCode}`,
  ];
  return [{ kind: 'shortcut', text: words.filter(Boolean).join('+'), keyCode, modifiers }, ...erasing];
}
