import { Fault } from '../../domain/fault.ts';
import { crop } from '../../domain/pixels/bitmap.ts';
import { type Rect, whole } from '../../domain/pixels/rect.ts';
import { hexId, type Layout, paneOf, panesIn, pixelArea, placedIn } from '../../domain/screen/layout.ts';
import { chooseMonitor, clipRegion, type Shot, type Source, windowOf } from '../../domain/screen/source.ts';
import type { ScreenDevice } from './device.ts';
import type { VeiledScreen } from './veiled-screen.ts';

async function refuseIfLocked(device: ScreenDevice): Promise<void> {
  if ((await device.user()).locked) {
    throw new Fault('locked', 'The screen is locked or blanked. Try again when the user has unlocked it.');
  }
}

/** The layout, with its titles, is as private as the pixels. */
export async function unlockedLayout(device: ScreenDevice): Promise<Layout> {
  await refuseIfLocked(device);
  return device.layout();
}

/** Where on the desktop a part of a window's or monitor's picture begins. */
function cornerOf(view: Rect, bounds: Rect, scale: number): Pick<Rect, 'x' | 'y'> {
  return { x: bounds.x + view.x / scale, y: bounds.y + view.y / scale };
}

async function take(device: VeiledScreen, source: Source): Promise<Omit<Shot, 'at'>> {
  await device.repainted();
  const layout = await unlockedLayout(device);
  const window = windowOf(layout, source);
  if (window) {
    const full = await device.grabWindow(window);
    const view = clipRegion(source.region, full);
    const bitmap = source.region ? crop(full, view) : full;
    const label = `window ${hexId(window.id)} (${window.app}: ${JSON.stringify(window.title)})`;
    const panes = [paneOf(window, whole(bitmap))];
    const scale = full.width / window.bounds.width;
    const windows = placedIn([window], panes, cornerOf(view, window.bounds, scale), scale);
    return { bitmap, panes, windows, label, source: { windowId: window.id, region: source.region } };
  }
  const monitor = chooseMonitor(layout.monitors, source.monitor);
  const view = clipRegion(source.region, pixelArea(monitor));
  const bitmap = await device.grab(monitor, view);
  const after = await device.layout();
  const panes = panesIn(after.windows, monitor, view);
  const windows = placedIn(
    after.windows,
    panes,
    cornerOf(view, monitor.bounds, monitor.scale),
    monitor.scale,
  );
  const label = `monitor ${layout.monitors.indexOf(monitor) + 1} (${monitor.name})`;
  return { bitmap, panes, windows, label, source: { monitor: monitor.name, region: source.region } };
}

/** One fresh picture for a live tool. The lock is checked before and after it. */
export async function shoot(device: VeiledScreen, source: Source): Promise<Shot> {
  const shot = await take(device, source).catch((error: unknown) => {
    // Anything but a Fault is a window or monitor that changed size between the question and the grab.
    if (error instanceof Fault) throw error;
    return take(device, source);
  });
  const at = Date.now();
  await refuseIfLocked(device);
  return { ...shot, at };
}
