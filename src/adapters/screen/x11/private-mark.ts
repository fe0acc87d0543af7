import { opensPrivately } from '../../../domain/privacy/exclusions.ts';
import type { Identity } from '../../../domain/screen/survey.ts';
import type { Connection } from './connection.ts';

const MARK = '_AFTERIMAGE_PRIVATE';
const STRING = 31;

/**
 * Chromium shows that a window is private only on its start page, and this process ends at every pause. So the
 * fact is kept in a property of the window, which lasts exactly as long as it is true.
 */
export async function withPrivateMark(x: Connection, identity: Identity): Promise<Identity> {
  if ((await x.property(identity.id, MARK)).data.length > 0) return { ...identity, markedPrivate: true };
  if (opensPrivately(identity)) x.client.ChangeProperty(0, identity.id, await x.atom(MARK), STRING, 8, 'yes');
  return identity;
}
