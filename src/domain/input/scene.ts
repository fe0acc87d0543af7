import { intersect, type Rect } from '../pixels/rect.ts';
import { isExcluded } from '../privacy/exclusions.ts';
import type { DesktopWindow, Layout } from '../screen/layout.ts';
import { isNamed } from '../screen/source.ts';
import type { Identity, Survey } from '../screen/survey.ts';
import type { Place, Point, Terms } from './act.ts';

/** The desktop at one moment, as the rules judge it. */
export interface Scene {
  readonly terms: Terms;
  readonly survey: Survey;
  readonly layout: Layout;
  /** What a picture of that moment has painted over. */
  readonly masks: readonly Rect[];
  readonly locked: boolean;
}

/** Where something may be recorded. On the bare desktop there is no window. */
export interface Site {
  readonly place: Place;
  readonly window?: DesktopWindow;
  /** What lies under the pointer: that window, or its menu, which accessibility takes for a nameless window. */
  readonly surface?: DesktopWindow;
}

/** The program that offers the clipboard, from a window that nobody sees. */
export interface Owner extends Identity {
  readonly pid: number | undefined;
}

function siteOf(
  { terms, layout, survey }: Scene,
  window: DesktopWindow | undefined,
  area: Rect,
): Site | undefined {
  const share = (bounds: Rect): number => {
    const { width = 0, height = 0 } = intersect(bounds, area) ?? {};
    return width * height;
  };
  const [monitor] = layout.monitors
    .filter(
      (each, index) =>
        terms.monitors.length === 0 || terms.monitors.some((name) => isNamed(each, index, name)),
    )
    .filter(({ bounds }) => share(bounds) > 0)
    .sort((a, b) => share(b.bounds) - share(a.bounds));
  if (!monitor || window?.excluded) return undefined;
  const url = survey.surfaces.find(({ id }) => id === window?.id)?.url;
  const name = window && { app: window.app, title: window.title, url };
  return { window, place: { window: name, monitor: monitor.name } };
}

export function siteAt(scene: Scene, { x, y }: Point): Site | undefined {
  const spot = { x, y, width: 1, height: 1 };
  if (scene.locked || scene.masks.some((mask) => intersect(mask, spot))) return undefined;
  // A menu belongs to the window that opened it, and not to the one that it hangs over.
  const top = scene.survey.surfaces.find(({ box }) => intersect(box, spot));
  const isMenu = top?.role === 'popup';
  const window = scene.layout.windows.find(({ focused, frame }) =>
    isMenu ? focused : intersect(frame, spot),
  );
  const site = siteOf(scene, window, spot);
  const surface = window && isMenu ? { ...window, title: '', bounds: top.box, frame: top.box } : window;
  return site && { ...site, surface };
}

/** Keys that go to no known window may be going to a prompt or a locker, so they have no site. */
export function siteOfFocus(scene: Scene): Site | undefined {
  const window = scene.layout.windows.find(({ focused }) => focused);
  return window && !scene.locked ? siteOf(scene, window, window.frame) : undefined;
}

function windowsOf({ survey }: Scene, { program, pid }: Owner): DesktopWindow[] {
  return survey.windows.filter(
    (window) =>
      window.pid === pid || survey.surfaces.some((each) => each.id === window.id && each.program === program),
  );
}

export function hasFocus(scene: Scene, owner: Owner): boolean {
  return windowsOf(scene, owner).some(({ focused }) => focused);
}

/** Nothing tells which of a program's windows a copy came from, so one that is excluded is enough. */
export function isOwnerExcluded(scene: Scene, owner: Owner): boolean {
  const { terms, layout, survey } = scene;
  const shown = windowsOf(scene, owner);
  const hidden = survey.hidden.filter(({ program }) => program === owner.program);
  return (
    layout.windows.some(({ id, excluded }) => excluded && shown.some((window) => window.id === id)) ||
    hidden.some(
      (window) => isExcluded(terms.rules, window) || (terms.rules.defaultExclusions && window.markedPrivate),
    ) ||
    isExcluded(
      shown.length > 0 ? { ...terms.rules, includedWindows: [], ignoredUrls: [] } : terms.rules,
      owner,
    )
  );
}
