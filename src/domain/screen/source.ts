import { Fault } from '../fault.ts';
import type { Bitmap } from '../pixels/bitmap.ts';
import { intersect, type Rect, whole } from '../pixels/rect.ts';
import {
  type DesktopWindow,
  hexId,
  type Layout,
  listable,
  type Monitor,
  type Pane,
  type PlacedWindow,
} from './layout.ts';

/** What to take a picture of, in the caller's words. With neither a window nor a monitor, the primary monitor. */
export interface Source {
  /** An id in hex, or a part of the title. */
  readonly window?: string;
  /** A window that was chosen before. It is never looked for by title. */
  readonly windowId?: number;
  /** A number or a name. */
  readonly monitor?: string;
  /** In the pixels of that window or monitor. */
  readonly region?: Rect;
}

export interface Shot {
  readonly bitmap: Bitmap;
  readonly at: number;
  readonly panes: readonly Pane[];
  readonly windows: readonly PlacedWindow[];
  /** The same source in a form that stays on it when titles or monitor numbers change. */
  readonly source: Source;
  /** For people, such as `monitor 1 (HDMI-1)`. */
  readonly label: string;
}

const TITLES_SHOWN = 5;

export function refuseIfExcluded(window: DesktopWindow | undefined): void {
  if (!window?.excluded) return;
  throw new Fault(
    'unavailable',
    `Window ${hexId(window.id)} is excluded by the user's privacy rules, which only they can change. Choose another from list_windows.`,
  );
}

function chooseWindow(all: readonly DesktopWindow[], given: string): DesktopWindow {
  const target = given.trim().toLowerCase();
  if (target === '') {
    throw new Fault(
      'invalid_arguments',
      'The target is blank. Give an id or part of a title from list_windows.',
    );
  }
  const id = /^(0x)?[0-9a-f]+$/.test(target) ? Number.parseInt(target, 16) : undefined;
  refuseIfExcluded(all.find((window) => window.id === id || String(window.id) === target));
  const windows = listable(all);
  if (windows.length === 0) {
    throw new Fault('not_found', 'No windows are open. Open one, or look at the whole screen instead.');
  }
  const byId = windows.find((window) => window.id === id) ?? windows.find(({ id }) => String(id) === target);
  if (byId) return byId;
  const matches = windows.filter(({ title }) => title.toLowerCase().includes(target));
  const [only, another] = matches;
  if (only && !another) return only;
  if (!only) {
    const message = `No window matches ${JSON.stringify(given)}. Call list_windows to see the titles and ids.`;
    throw new Fault('not_found', message);
  }
  const titles = matches
    .slice(0, TITLES_SHOWN)
    .map(({ id, title }) => `${JSON.stringify(title)} (${hexId(id)})`);
  throw new Fault(
    'invalid_arguments',
    `${matches.length} windows match ${JSON.stringify(given)}: ${titles.join(', ')}. Give an id, or more of the title.`,
  );
}

export function windowOf({ windows, hiddenIds }: Layout, source: Source): DesktopWindow | undefined {
  if (source.windowId === undefined) {
    return source.window === undefined ? undefined : chooseWindow(windows, source.window);
  }
  const window = windows.find(({ id }) => id === source.windowId);
  refuseIfExcluded(window);
  if (window) return window;
  const name = `Window ${hexId(source.windowId)}`;
  if (!hiddenIds.includes(source.windowId))
    throw new Fault('not_found', `${name} has closed. Choose another from list_windows.`);
  throw new Fault(
    'invalid_state',
    `${name} is minimised or on another workspace. Bring it back, or choose another from list_windows.`,
  );
}

export function isNamed(monitor: Monitor, index: number, given: string): boolean {
  return [String(index + 1), monitor.name.toLowerCase()].includes(given.trim().toLowerCase());
}

export function chooseMonitor(monitors: readonly Monitor[], given: string | undefined): Monitor {
  if (monitors.length === 0)
    throw new Fault('no_display', 'No monitor is connected. Connect one, or wake it.');
  const monitor = monitors.find((each, index) => given === undefined || isNamed(each, index, given));
  if (monitor) return monitor;
  const known = monitors.map(({ name }, index) => `${index + 1} (${name})`).join(', ');
  throw new Fault('not_found', `There is no monitor ${JSON.stringify(given)}. Choose from: ${known}.`);
}

/** The part of the region that exists, or the whole picture when there is no region. */
export function clipRegion(region: Rect | undefined, size: Rect | Bitmap): Rect {
  const clipped = intersect(region ?? whole(size), whole(size));
  if (clipped) return clipped;
  throw new Fault(
    'invalid_arguments',
    `The region lies outside the picture, which is ${size.width}x${size.height} with 0,0 at its top left.`,
  );
}
