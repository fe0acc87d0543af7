import type { AccessibilityDevice } from './device.ts';

/** The device for this platform and environment. Once `onLost` is called, it is of no more use. */
export async function openAccessibility(
  env: NodeJS.ProcessEnv,
  onLost: () => void,
): Promise<AccessibilityDevice> {
  if (process.platform === 'darwin' || process.platform === 'win32') {
    const [{ loadLibrary }, { Xa11yDevice }] = await Promise.all([
      import('./xa11y/library.ts'),
      import('./xa11y/xa11y-device.ts'),
    ]);
    return new Xa11yDevice(await loadLibrary());
  }
  const [{ Bus }, { AtspiDevice }] = await Promise.all([
    import('./atspi/bus.ts'),
    import('./atspi/atspi-device.ts'),
  ]);
  const bus = await Bus.open(env);
  bus.lost.addEventListener('abort', onLost);
  return new AtspiDevice(bus);
}
