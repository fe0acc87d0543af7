import { type Image, Monitor as NativeMonitor, Window as NativeWindow } from 'node-screenshots';
import { Fault, messageOf } from '../../domain/fault.ts';
import { type Bitmap, crop, type Patch, pixelWords } from '../../domain/pixels/bitmap.ts';
import { contains, type Rect, sameSize, whole } from '../../domain/pixels/rect.ts';
import { type DesktopWindow, type Monitor, orderMonitors } from '../../domain/screen/layout.ts';
import {
  ANY_OF_ITS_PROGRAM,
  type Identity,
  type Stirs,
  type Surface,
  type Survey,
} from '../../domain/screen/survey.ts';
import type { BareScreen } from './device.ts';

const FURNITURE = /^(Program Manager|Dock|Menubar|Window Server|Control Cent(er|re))$/;
const WALLPAPER = 'Program Manager';
const OPAQUE = 0xff000000;

const PERMISSION_HINT =
  process.platform === 'darwin'
    ? 'Allow screen recording in System Settings > Privacy & Security, for the app that starts Afterimage.'
    : 'Check that a desktop is running and unlocked.';

async function captured(capture: () => Promise<Image>): Promise<Bitmap> {
  try {
    const image = await capture();
    const bitmap = { width: image.width, height: image.height, data: await image.toRaw() };
    const words = pixelWords(bitmap);
    for (let index = 0; index < words.length; index++) words[index] = (words[index] ?? 0) | OPAQUE;
    return bitmap;
  } catch (error) {
    throw new Fault(
      'no_display',
      `The screen could not be captured (${messageOf(error)}). ${PERMISSION_HINT}`,
    );
  } finally {
    // V8 does not count an Image's memory, so without this each capture leaves a frame behind.
    globalThis.gc?.();
  }
}

function boundsOf(thing: NativeMonitor | NativeWindow): Rect {
  return { x: thing.x(), y: thing.y(), width: thing.width(), height: thing.height() };
}

/** Two monitors of one model have the same name, so a twin's is numbered. */
function namedMonitors(): [name: string, monitor: NativeMonitor][] {
  const all = NativeMonitor.all().sort((a, b) => a.id() - b.id());
  return all.map((monitor, index) => {
    const twins = all.slice(0, index).filter((other) => other.name() === monitor.name()).length;
    return [twins > 0 ? `${monitor.name()} (${twins + 1})` : monitor.name(), monitor];
  });
}

function describe(window: NativeWindow): { window: DesktopWindow; showing: boolean } {
  const [id, app, title, bounds] = [window.id(), window.appName(), window.title(), boundsOf(window)];
  const showing = !window.isMinimized() && bounds.width > 0 && bounds.height > 0;
  const furniture = FURNITURE.test(app) || FURNITURE.test(title);
  const focused = showing && !furniture && window.isFocused();
  return {
    window: { id, app, title, pid: window.pid(), bounds, frame: bounds, focused, furniture },
    showing,
  };
}

/** Those that can be described, and why if that is not all. */
function describeAll(): { all: ReturnType<typeof describe>[]; unlisted?: string } {
  const all: ReturnType<typeof describe>[] = [];
  let unlisted: string | undefined;
  try {
    for (const window of NativeWindow.all()) {
      try {
        all.push(describe(window));
      } catch (error) {
        // Most often it has just closed. One that is still there might be excluded.
        if (NativeWindow.all().some((other) => other.id() === window.id())) unlisted = messageOf(error);
      }
    }
  } catch (error) {
    unlisted = messageOf(error);
  }
  return { all, unlisted };
}

/** These platforms do not say whose a menu is, but it has no title. */
function identityOf({ id, app, title, pid }: DesktopWindow): Identity {
  return { id, app, title, program: pid ?? id, ownerId: title === '' ? ANY_OF_ITS_PROGRAM : undefined };
}

/** Nor do they say whether a window is opaque, so none hides another. */
function surfaceOf(window: DesktopWindow): Surface {
  const role = window.title === WALLPAPER ? 'wallpaper' : window.title === '' ? 'popup' : 'window';
  return { ...identityOf(window), outerId: window.id, role, box: window.frame, solid: [] };
}

function listWindows(): Omit<Survey, 'monitors'> {
  const { all, unlisted } = describeAll();
  const showing = all.filter((each) => each.showing).map(({ window }) => window);
  const hidden = all.filter((each) => !each.showing).map(({ window }) => identityOf(window));
  // On macOS every window of the front application claims the focus.
  const front = showing.find(({ focused }) => focused);
  return {
    windows: showing.map((window) => ({ ...window, focused: window === front })),
    hiddenIds: hidden.map(({ id }) => id),
    // The Dock's window and its like are as large as the screen, and nearly all clear.
    surfaces: showing.filter(({ furniture, title }) => !furniture || title === WALLPAPER).map(surfaceOf),
    hidden,
    unlisted,
  };
}

/** The screen through node-screenshots: macOS and Windows, and X servers that X11Screen cannot read. */
export class NativeScreen implements BareScreen {
  /** Knows more about windows and the user than node-screenshots does, where there is one. */
  readonly #desktop: BareScreen | undefined;

  constructor(desktop?: BareScreen) {
    this.#desktop = desktop;
  }

  async layout(): Promise<Survey> {
    const monitors = namedMonitors().map(([name, monitor]): Monitor => {
      const { x, y, width, height } = boundsOf(monitor);
      const [scale, primary] = [monitor.scaleFactor(), monitor.isPrimary()];
      // Bounds come in points on macOS, in pixels on Windows, and in pixels divided by the scale on X11.
      if (process.platform === 'darwin') return { name, bounds: { x, y, width, height }, scale, primary };
      const pixels = (value: number): number =>
        Math.round(value * (process.platform === 'linux' ? scale : 1));
      const bounds = { x: pixels(x), y: pixels(y), width: pixels(width), height: pixels(height) };
      return { name, bounds, scale: 1, primary };
    });
    return { ...((await this.#desktop?.layout()) ?? listWindows()), monitors: orderMonitors(monitors) };
  }

  async stirs(): Promise<Stirs> {
    // The pixels came by another connection, so a question on this one must first bring its news up to date.
    await this.#desktop?.user();
    return (await this.#desktop?.stirs?.()) ?? { moves: [], retitlings: [] };
  }

  async grab({ name }: Monitor, rect: Rect): Promise<Patch> {
    const [, monitor] = namedMonitors().find(([known]) => known === name) ?? [];
    const bitmap = monitor && (await captured(() => monitor.captureImage()));
    if (!bitmap || !contains(whole(bitmap), rect)) throw new Error(`monitor ${name} changed meanwhile`);
    return sameSize(bitmap, rect) ? { ...bitmap, x: 0, y: 0 } : crop(bitmap, rect);
  }

  async grabWindow({ id }: DesktopWindow): Promise<Bitmap> {
    const window = NativeWindow.all().find((each) => each.id() === id);
    if (!window) throw new Error('the window closed meanwhile');
    return captured(() => window.captureImage());
  }

  async user(): Promise<{ locked: boolean; idleMs: number | undefined }> {
    return (await this.#desktop?.user()) ?? { locked: false, idleMs: undefined };
  }
}
