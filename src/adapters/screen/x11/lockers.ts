import { contains, type Rect } from '../../../domain/pixels/rect.ts';
import type { Connection } from './connection.ts';
import { appOf, attributesOf, boundsOf, isShowing, topLevelIds } from './windows.ts';

const LOCKER_CLASS =
  /^(i3lock|xlock|xlockmore|xsecurelock|xtrlock|light-locker|.*screensaver|kscreenlocker.*)$/i;
/** A locker keeps its window on top, under at most its prompt and a few notifications. */
const TOP_WINDOWS = 12;
/** The helper windows that a waiting locker keeps are a few pixels wide. */
const SMALLEST_COVER = 300;

type Kind = 'locker' | 'bare cover' | 'application' | 'other';

async function kindOf(x: Connection, id: number, screen: Rect): Promise<Kind> {
  const attributes = await attributesOf(x, id);
  if (!isShowing(attributes)) return 'other';
  if (!attributes.overrideRedirect) return 'application';
  const [app, name, bounds] = await Promise.all([appOf(x, id), x.property(id, 'WM_NAME'), boundsOf(x, id)]);
  if (LOCKER_CLASS.test(app) && Math.min(bounds.width, bounds.height) >= SMALLEST_COVER) return 'locker';
  return app === '' && name.data.length === 0 && contains(bounds, screen) ? 'bare cover' : 'other';
}

/**
 * Whether a locker that tells no session manager, such as i3lock or XScreenSaver, covers the screen. One with no
 * name at all, such as slock, is known by covering everything: under the applications, that would be a wallpaper.
 */
export async function isLockerShowing(x: Connection): Promise<boolean> {
  const [[saverState], ids, screen] = await Promise.all([
    x.numbers(x.root, '_SCREENSAVER_STATUS'),
    topLevelIds(x),
    boundsOf(x, x.root),
  ]);
  if (saverState) return true;
  const kinds = await Promise.all(ids.slice(-TOP_WINDOWS).map((id) => x.ifPresent(kindOf(x, id, screen))));
  return kinds.includes('locker') || kinds.lastIndexOf('bare cover') > kinds.lastIndexOf('application');
}
