import type { Connection } from './connection.ts';
import { appOf, attributesOf, boundsOf, isShowing, topLevelIds } from './windows.ts';

const LOCKER_CLASS =
  /^(i3lock|slock|xlock|xlockmore|xsecurelock|xtrlock|light-locker|.*screensaver|kscreenlocker.*)$/i;
/** A locker keeps its window on top, under at most its prompt and a few notifications. */
const TOP_WINDOWS = 12;
/** The helper windows that a waiting locker keeps are a few pixels wide. */
const SMALLEST_COVER = 300;

async function isLockerWindow(x: Connection, id: number): Promise<boolean> {
  const attributes = await attributesOf(x, id);
  if (!isShowing(attributes) || !attributes.overrideRedirect) return false;
  const [app, { width, height }] = await Promise.all([appOf(x, id), boundsOf(x, id)]);
  return LOCKER_CLASS.test(app) && Math.min(width, height) >= SMALLEST_COVER;
}

/** Whether a locker that tells no session manager, such as i3lock or XScreenSaver, covers the screen. */
export async function isLockerShowing(x: Connection): Promise<boolean> {
  const [[saverState], ids] = await Promise.all([x.numbers(x.root, '_SCREENSAVER_STATUS'), topLevelIds(x)]);
  if (saverState) return true;
  const lockers = await Promise.all(ids.slice(-TOP_WINDOWS).map((id) => x.ifPresent(isLockerWindow(x, id))));
  return lockers.includes(true);
}
