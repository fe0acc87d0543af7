import { expose } from '../actors/expose.ts';
import type { ScreenDevice } from '../adapters/screen/device.ts';
import { openScreen } from '../adapters/screen/open-screen.ts';
import { shoot, unlockedLayout } from '../adapters/screen/shoot.ts';
import { Watcher } from '../adapters/screen/watcher.ts';
import type { LookRequest } from '../domain/screen/look.ts';
import type { Source } from '../domain/screen/source.ts';

/** Time for the answers that say why to go out. */
const LAST_WORDS_MS = 20;

let opened: Promise<{ device: ScreenDevice; watcher: Watcher }> | undefined;

/** A display that is not there yet is tried again. One that was lost needs a new process, as native code stays broken. */
function open(): NonNullable<typeof opened> {
  const exit = (): void => void setTimeout(() => process.exit(), LAST_WORDS_MS);
  opened ??= openScreen(process.env.AFTERIMAGE_CAPTURE === 'poll', exit).then(
    (device) => ({ device, watcher: new Watcher(device) }),
    (error: unknown) => {
      opened = undefined;
      throw error;
    },
  );
  return opened;
}

const table = {
  monitors: async (_: undefined) => (await (await open()).device.layout()).monitors,
  layout: async (_: undefined) => unlockedLayout((await open()).device),
  shoot: async (source: Source) => shoot((await open()).device, source),
  look: async (request: LookRequest) => (await open()).watcher.look(request),
};

export type ScreenWorker = typeof table;
expose(table);
