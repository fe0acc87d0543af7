// For macOS and Windows. Written against the documentation of uiohook-napi 1.5, and untested on either.
import { Fault, messageOf } from '../../domain/fault.ts';
import { MODIFIERS } from '../../domain/input/event.ts';
import { deedsOf, type Key } from '../../domain/input/keys.ts';
import { openScreen } from '../screen/open-screen.ts';
import type { Ears, InputDevice } from './device.ts';

type Held = Readonly<Record<'altKey' | 'ctrlKey' | 'metaKey' | 'shiftKey', boolean>>;
type Pointed = Held & { readonly x: number; readonly y: number };

export interface Uiohook {
  readonly UiohookKey: Readonly<Record<string, number>>;
  readonly uIOhook: {
    on(event: 'keydown', listener: (event: Held & { keycode: number }) => void): void;
    on(event: 'mousedown', listener: (event: Pointed & { button: unknown }) => void): void;
    on(event: 'wheel', listener: (event: Pointed & { direction: number; rotation: number }) => void): void;
    start(): void;
  };
}

/** It holds LGPL code, so it is the user's to install. */
const PACKAGE = 'uiohook-napi';
const HORIZONTAL = 4;
/** Its second button is the right one, and its third the middle one. */
const BUTTONS = new Map([
  [2, 3],
  [3, 2],
]);
const MODIFIER_KEY = /^(?:Ctrl|Alt|Shift|Meta)(?:Right)?$|Lock$/;
/** The names that it gives to keys that write no character. */
const COMMAND_KEY = /^(?:F\d+|Arrow.*|Page.*|Home|End|Tab|Enter|Escape|Backspace|Delete|Insert|PrintScreen)$/;

function modifiersOf({ shiftKey, ctrlKey, altKey, metaKey }: Held): number {
  const { shift, ctrl, alt, cmd } = MODIFIERS;
  return (shiftKey ? shift : 0) + (ctrlKey ? ctrl : 0) + (altKey ? alt : 0) + (metaKey ? cmd : 0);
}

function keyOf(name: string | undefined, event: Held & { keycode: number }, isMac: boolean): Key {
  // Option writes characters on a Mac, and Windows tells of AltGr as Ctrl with Alt.
  const isAltGr = event.altKey && !event.metaKey && event.ctrlKey !== isMac;
  return {
    name: name?.replace(/^Arrow/, '').replace('Escape', 'Esc'),
    keyCode: event.keycode,
    modifiers: modifiersOf(event),
    choosesCharacter: isAltGr && !COMMAND_KEY.test(name ?? ''),
  };
}

export function hook({ uIOhook, UiohookKey }: Uiohook, ears: Ears, isMac: boolean): void {
  const names = new Map(Object.entries(UiohookKey).map(([name, code]) => [code, name]));
  uIOhook.on('keydown', (event) => {
    const name = names.get(event.keycode);
    if (MODIFIER_KEY.test(name ?? '')) return;
    // With no accessibility there is no typed text for a stroke to account for.
    for (const deed of deedsOf(keyOf(name, event, isMac), isMac ? 'Cmd' : 'Win'))
      if (deed.kind === 'shortcut') ears.key(deed);
  });
  uIOhook.on('mousedown', (event) => {
    const button = BUTTONS.get(Number(event.button)) ?? Number(event.button);
    ears.pointer({ kind: 'click', x: event.x, y: event.y, button, modifiers: modifiersOf(event) });
  });
  uIOhook.on('wheel', ({ x, y, direction, rotation }) => {
    const [deltaX, deltaY] = direction === HORIZONTAL ? [rotation, 0] : [0, rotation];
    ears.pointer({ kind: 'wheel', x, y, deltaX, deltaY });
  });
  try {
    uIOhook.start();
  } catch (error) {
    const advice = isMac
      ? ' Allow Afterimage under Accessibility and Input Monitoring in System Settings.'
      : '';
    throw new Fault(
      'unavailable',
      `The keyboard and mouse cannot be watched (${messageOf(error)}).${advice}`,
    );
  }
}

export async function openHookedInput(onLost: () => void): Promise<InputDevice> {
  const library: Uiohook = await import(PACKAGE).catch(() => {
    throw new Fault(
      'unavailable',
      `It needs a package that does not come with Afterimage. Run \`npm install --no-save ${PACKAGE}@1.5.5\` in Afterimage's folder.`,
    );
  });
  return {
    screen: await openScreen(true, onLost),
    clipboardWasFull: false,
    listen: async (ears) => hook(library, ears, process.platform === 'darwin'),
  };
}
