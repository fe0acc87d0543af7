import { deedsOf } from '../../../domain/input/keys.ts';
import { SessionLock } from '../../screen/linux/session-lock.ts';
import { Connection } from '../../screen/x11/connection.ts';
import { X11Screen } from '../../screen/x11/x11-screen.ts';
import type { Ears, InputDevice } from '../device.ts';
import { isClipboardFull, watchClipboard } from './clipboard.ts';
import { keyOf, modifiersOf } from './keymap.ts';
import { type Press, recordPresses } from './record.ts';

/** X11 tells of the wheel as presses of buttons 4 to 7. */
const WHEEL = new Map([
  [4, { deltaX: 0, deltaY: -1 }],
  [5, { deltaX: 0, deltaY: 1 }],
  [6, { deltaX: -1, deltaY: 0 }],
  [7, { deltaX: 1, deltaY: 0 }],
]);

function pressButton(ears: Ears, { detail, x, y, state }: Press): void {
  const turn = WHEEL.get(detail);
  ears.pointer(
    turn
      ? { kind: 'wheel', x, y, ...turn }
      : { kind: 'click', x, y, button: detail, modifiers: modifiersOf(state) },
  );
}

/** Once `onLost` is called, the device is of no more use. */
export async function openX11Input(display: string, onLost: () => void): Promise<InputDevice> {
  const [x, tap] = await Promise.all([Connection.open(display), Connection.open(display)]);
  x.lost.addEventListener('abort', onLost);
  tap.lost.addEventListener('abort', onLost);
  const { min_keycode: first, max_keycode: last } = x.client.display;
  let keymap: number[][] = [];
  const readKeymap = async (): Promise<void> => {
    keymap = await x.request((client, done) => client.GetKeyboardMapping(first, last - first + 1, done));
  };
  return {
    screen: await X11Screen.open(x, new SessionLock()),
    clipboardWasFull: await isClipboardFull(x),
    async listen(ears) {
      x.onEvent(({ name }) => {
        if (name === 'MappingNotify') readKeymap().catch(onLost);
        else ears.rearranged();
      });
      await Promise.all([readKeymap(), watchClipboard(x, (offer) => ears.offered(offer))]);
      await recordPresses(tap, (press) => {
        if (press.of === 'button') return pressButton(ears, press);
        const key = keyOf(press.detail, keymap[press.detail - first] ?? [], press.state);
        for (const deed of key ? deedsOf(key, 'Super') : []) ears.key(deed);
      });
    },
  };
}
