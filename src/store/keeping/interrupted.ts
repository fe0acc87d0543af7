import { settleRestore } from './restore.ts';
import { settleVault } from './vault.ts';

/** Call it with the folder's lock held, before the store is opened. */
export function finishInterrupted(home: string): void {
  settleVault(home);
  settleRestore(home);
}
