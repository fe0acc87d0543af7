import { readIntent } from '../adapters/data-folder/intent-file.ts';
import { homeOf, intentPath, openDataFolder } from '../adapters/data-folder/paths.ts';
import { claim } from './claim.ts';

/** With `revive`, it is the keeper that starts it, and it runs only if the user still wants recording. */
export async function runDaemon(revive: boolean): Promise<void> {
  process.umask(0o077);
  // ONNX Runtime reports to its maker unless told not to. Native code sees only what the main thread sets.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  if (revive && !readIntent(intentPath(homeOf())).intent.recording) return;
  const folder = openDataFolder();
  const lock = await claim(folder);
  if (!lock) return;
  // Only now, so that the losers of a race to start cost little.
  const { Daemon } = await import('./daemon.ts');
  (await import('../store/keeping/interrupted.ts')).finishInterrupted(folder.home);
  await new Daemon(folder).run();
  lock.close();
  process.exit(0);
}
