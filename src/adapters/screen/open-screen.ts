import type { BareScreen, Informant } from './device.ts';

async function openNative(desktop?: BareScreen): Promise<BareScreen> {
  const { NativeScreen } = await import('./native-screen.ts');
  return new NativeScreen(desktop);
}

/**
 * The device for this platform and this process's environment. With `poll`, X11 is polled like the others.
 * Once `onLost` is called, the device is of no more use.
 */
export async function openScreen(poll: boolean, onLost: () => void): Promise<BareScreen> {
  if (process.platform === 'darwin' || process.platform === 'win32') return openNative();
  const [{ Connection }, { X11Screen }, { SessionLock }] = await Promise.all([
    import('./x11/connection.ts'),
    import('./x11/x11-screen.ts'),
    import('./linux/session-lock.ts'),
  ]);
  const x = await Connection.open(process.env.DISPLAY ?? '');
  const screen = await X11Screen.open(x, new SessionLock()).catch((error: unknown) => {
    x.client.stream.destroy();
    throw error;
  });
  x.lost.addEventListener('abort', onLost);
  return poll || !x.hasPlainPixels ? openNative(screen) : screen;
}

/** What tells browsers' addresses, where this process can ask for them without native code. */
export async function openInformant(screen: BareScreen): Promise<Informant | undefined> {
  if (process.platform === 'darwin' || process.platform === 'win32') return undefined;
  const { BrowserWatch } = await import('./linux/browser-watch.ts');
  return new BrowserWatch(() => screen.feed?.nudge?.());
}
