import { overlaps, type Rect } from '../../../domain/pixels/rect.ts';
import type { Surface, Survey } from '../../../domain/screen/survey.ts';
import type { Connection } from './connection.ts';
import { solidParts } from './solidity.ts';
import {
  attributesOf,
  type Description,
  describe,
  geometryOf,
  isShowing,
  listenTo,
  topLevelIds,
  treeOf,
} from './windows.ts';

/** No window manager wraps an application's window in more than a frame, a wrapper and a plate. */
const DEEPEST_CLIENT = 3;

/** The child of the root that holds this window: its frame, or itself. */
async function outerOf(x: Connection, id: number): Promise<number> {
  const { parent } = await treeOf(x, id);
  return parent === x.root || parent === 0 ? id : outerOf(x, parent);
}

/** The application's window in a frame that the window manager has not listed, or not yet. */
async function clientIn(x: Connection, id: number, depth = 0): Promise<number | undefined> {
  const marks = await Promise.all(['WM_STATE', 'WM_CLASS'].map((name) => x.property(id, name)));
  const [isManaged, isNamed] = marks.map(({ data }) => data.length > 0);
  if (isManaged || (isNamed && depth > 0)) return id;
  if (depth === DEEPEST_CLIENT) return undefined;
  const { children } = await treeOf(x, id);
  const found = await Promise.all(children.map((child) => x.ifPresent(clientIn(x, child, depth + 1))));
  return (
    found.findLast((client) => client !== undefined && x.makerOf(client) !== x.makerOf(id)) ??
    found.findLast(Boolean)
  );
}

async function isComposited(x: Connection): Promise<boolean> {
  const selection = await x.atom(`_NET_WM_CM_S${x.client.screenNum}`);
  return (await x.request<number>((client, done) => client.GetSelectionOwner(selection, done))) !== 0;
}

async function surfaceOf(
  x: Connection,
  outerId: number,
  { identity, role, window }: Description,
  composited: boolean,
): Promise<Surface> {
  listenTo(x, outerId);
  const { xPos, yPos, width, height, borderWidth } = await geometryOf(x, outerId);
  const box: Rect = { x: xPos, y: yPos, width: width + 2 * borderWidth, height: height + 2 * borderWidth };
  const [outer, inner] = [
    { id: outerId, box },
    { id: window.id, box: window.bounds },
  ];
  const solid = role === 'popup' ? [] : overlaps(await solidParts(x, outer, inner, composited), [box]);
  return { ...identity, outerId, role, box, solid };
}

/** What one child of the root shows. `framed` are the listed windows in it, of which a tabbed frame has several. */
async function contentsOf(
  x: Connection,
  outerId: number,
  framed: readonly Description[],
): Promise<readonly Description[]> {
  if (!isShowing(await attributesOf(x, outerId))) return [];
  if (framed.length > 0) return framed;
  return [await describe(x, (await x.ifPresent(clientIn(x, outerId))) ?? outerId)];
}

/**
 * The windows and all else that shows, topmost first. The order is the server's own, since the window manager's
 * list lags behind it, and has no menus.
 */
export async function listWindows(x: Connection): Promise<Omit<Survey, 'monitors'>> {
  const [managedIds, [active], outerIds, composited] = await Promise.all([
    x.numbers(x.root, '_NET_CLIENT_LIST_STACKING'),
    x.numbers(x.root, '_NET_ACTIVE_WINDOW'),
    topLevelIds(x),
    isComposited(x),
  ]);
  const focusedId =
    active ?? (await x.request<{ focus: number }>((client, done) => client.GetInputFocus(done))).focus;
  const managed = (
    await Promise.all(managedIds.map((id) => x.ifPresent(Promise.all([outerOf(x, id), describe(x, id)]))))
  )
    .filter((each) => each !== undefined)
    .reverse();
  const stack = await Promise.all(
    outerIds.toReversed().map(async (outerId) => {
      const framed = managed.filter(([id]) => id === outerId).map(([, description]) => description);
      const contents = (await x.ifPresent(contentsOf(x, outerId, framed))) ?? [];
      // Without a compositor, whatever is mapped shows, whatever it is called.
      const drawn = contents.filter(({ iconic, shaded }) => !composited || !iconic || shaded);
      const surfaces = await Promise.all(
        drawn.map((each) => x.ifPresent(surfaceOf(x, outerId, each, composited))),
      );
      return { contents, surfaces };
    }),
  );
  const surfaces = stack.flatMap((each) => each.surfaces).filter((surface) => surface !== undefined);
  const listed =
    managedIds.length > 0 ? managed.map(([, each]) => each) : stack.flatMap(({ contents }) => contents);
  // One that came too late for the stack is left for the next list, as nobody has judged it.
  const windows = listed
    .filter(({ viewable, iconic, role }) => viewable && !iconic && role !== 'popup')
    .filter(({ window }) => surfaces.some(({ id }) => id === window.id))
    .map(({ window }) => ({ ...window, focused: window.id === focusedId }));
  return {
    windows,
    hiddenIds: managedIds.filter((id) => !windows.some((window) => window.id === id)),
    surfaces,
    hidden: managed
      .map(([, { identity }]) => identity)
      .filter(({ id }) => !surfaces.some((surface) => surface.id === id)),
  };
}
