import { isUtf8 } from 'node:buffer';
import x11, { type Attributes, type Geometry } from 'x11';
import type { Rect } from '../../../domain/pixels/rect.ts';
import type { DesktopWindow, Layout } from '../../../domain/screen/layout.ts';
import { decodeCompoundText } from './compound-text.ts';
import type { Connection } from './connection.ts';

const VIEWABLE = 2;
const INPUT_OUTPUT = 1;
const ICONIC = 3;
/** A title is a label. One that is longer than this is cut. */
const TITLE_LENGTH = 1000;

/** The properties whose change makes a list of windows stale. */
export const WINDOW_PROPERTIES = [
  '_NET_CLIENT_LIST_STACKING',
  '_NET_ACTIVE_WINDOW',
  '_NET_WM_NAME',
  'WM_NAME',
  'WM_CLASS',
  'WM_STATE',
  '_NET_WM_STATE',
  '_NET_FRAME_EXTENTS',
];

export function attributesOf(x: Connection, id: number): Promise<Attributes> {
  return x.request((client, done) => client.GetWindowAttributes(id, done));
}

export function isShowing({ mapState, klass }: Attributes): boolean {
  return mapState === VIEWABLE && klass === INPUT_OUTPUT;
}

/** Bottom to top. */
export async function topLevelIds(x: Connection): Promise<number[]> {
  return (await x.request<{ children: number[] }>((client, done) => client.QueryTree(x.root, done))).children;
}

export async function boundsOf(x: Connection, id: number): Promise<Rect> {
  const [{ width, height }, { destX, destY }] = await Promise.all([
    x.request<Geometry>((client, done) => client.GetGeometry(id, done)),
    x.request<{ destX: number; destY: number }>((client, done) =>
      client.TranslateCoordinates(id, x.root, 0, 0, done),
    ),
  ]);
  return { x: destX, y: destY, width, height };
}

export async function appOf(x: Connection, id: number): Promise<string> {
  const [instance = '', kind = ''] = (await x.property(id, 'WM_CLASS')).data.toString().split('\0');
  return kind || instance;
}

async function titleOf(x: Connection, id: number): Promise<string> {
  const [modern, old] = await Promise.all([x.property(id, '_NET_WM_NAME'), x.property(id, 'WM_NAME')]);
  const { data } = modern.data.length > 0 ? modern : old;
  // Many programs put UTF-8 where Latin-1 belongs, and other text is hardly ever valid UTF-8 by chance.
  const title = isUtf8(data) && !data.includes(0x1b) ? data.toString() : decodeCompoundText(data);
  return [...title.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ').trim()].slice(0, TITLE_LENGTH).join('');
}

async function describe(x: Connection, id: number, focusedId: number): Promise<DesktopWindow | undefined> {
  // Before reading, so that no later change goes unnoticed.
  x.client.ChangeWindowAttributes(id, {
    eventMask: x11.eventMask.PropertyChange | x11.eventMask.StructureNotify,
  });
  const attributes = await attributesOf(x, id);
  if (!isShowing(attributes) || attributes.overrideRedirect) return undefined;
  const [bounds, app, title, [pid], extents, types, [state], states, hidden, ...furniture] =
    await Promise.all([
      boundsOf(x, id),
      appOf(x, id),
      titleOf(x, id),
      x.numbers(id, '_NET_WM_PID'),
      x.numbers(id, '_NET_FRAME_EXTENTS'),
      x.numbers(id, '_NET_WM_WINDOW_TYPE'),
      x.numbers(id, 'WM_STATE'),
      x.numbers(id, '_NET_WM_STATE'),
      x.atom('_NET_WM_STATE_HIDDEN'),
      x.atom('_NET_WM_WINDOW_TYPE_DESKTOP'),
      x.atom('_NET_WM_WINDOW_TYPE_DOCK'),
    ]);
  // Compositors keep the windows of other workspaces mapped, for their previews, and only call them iconic.
  if (state === ICONIC || states.includes(hidden)) return undefined;
  const [left = 0, right = 0, top = 0, bottom = 0] = extents;
  return {
    id,
    app,
    title,
    pid: pid ?? null,
    bounds,
    frame: {
      x: bounds.x - left,
      y: bounds.y - top,
      width: bounds.width + left + right,
      height: bounds.height + top + bottom,
    },
    focused: id === focusedId,
    furniture: types.some((type) => furniture.includes(type)),
  };
}

/** The showing windows, topmost first. Without a window manager's list, those are the root's own children. */
export async function listWindows(x: Connection): Promise<Omit<Layout, 'monitors'>> {
  const [managed, [active]] = await Promise.all([
    x.numbers(x.root, '_NET_CLIENT_LIST_STACKING'),
    x.numbers(x.root, '_NET_ACTIVE_WINDOW'),
  ]);
  const ids = managed.length > 0 ? managed : await topLevelIds(x);
  const focusedId =
    active ?? (await x.request<{ focus: number }>((client, done) => client.GetInputFocus(done))).focus;
  const windows = await Promise.all(ids.map((id) => x.ifPresent(describe(x, id, focusedId))));
  return {
    windows: windows.filter((window) => window !== undefined).reverse(),
    hiddenIds: managed.filter((_, index) => !windows[index]),
  };
}
