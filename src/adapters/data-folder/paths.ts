import { createHash } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** The smallest limit among the platforms is 104 bytes, and Node cuts a longer path without a word. */
const LONGEST_SOCKET_PATH = 100;

const OUR_FILES =
  /^(\.env|config\.json|intent\.json|api-key|page-secret|history\.|daemon\.|(pictures|exports|replaced|restoring)$)/;

export interface DataFolder {
  readonly home: string;
  readonly socket: string;
  readonly lock: string;
  readonly intent: string;
  readonly key: string;
  readonly pageSecret: string;
  readonly database: string;
  readonly pictures: string;
  readonly exports: string;
  /** It exists while the vault is locked. */
  readonly vault: string;
  readonly log: string;
}

/** Clients' configuration files go through no shell, so `~` is expanded here. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

export function homeOf(given: string | undefined = process.env.AFTERIMAGE_HOME): string {
  return resolve(expandHome(given?.trim() || '~/.afterimage'));
}

export function intentPath(home: string): string {
  return join(home, 'intent.json');
}

function makePrivate(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (process.platform === 'win32' || (statSync(folder).mode & 0o077) === 0) return;
  // A folder that holds other things, as /tmp does, is not ours to close. Each of our files is private by itself.
  if (readdirSync(folder).every((name) => OUR_FILES.test(name))) chmodSync(folder, 0o700);
}

function socketOf(home: string): string {
  const inside = join(home, 'daemon.sock');
  if (process.platform !== 'win32' && Buffer.byteLength(inside) <= LONGEST_SOCKET_PATH) return inside;
  const name = createHash('sha256').update(home).digest('hex').slice(0, 24);
  if (process.platform === 'win32') return `\\\\.\\pipe\\afterimage-${name}`;
  // Not TMPDIR, which differs from one client to the next.
  const outside = `/tmp/afterimage-${process.getuid?.()}/${name}.sock`;
  mkdirSync(dirname(outside), { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(dirname(outside));
  if (uid !== process.getuid?.() || mode & 0o077)
    throw new Error(`${dirname(outside)} is not private to you`);
  return outside;
}

/** Creates the folder if need be, closed to other users, and names what lives in it. */
export function openDataFolder(given?: string): DataFolder {
  const wanted = homeOf(given);
  try {
    makePrivate(wanted);
    const home = realpathSync(wanted);
    return {
      home,
      socket: socketOf(home),
      lock: join(home, 'daemon.lock'),
      intent: intentPath(home),
      key: join(home, 'api-key'),
      pageSecret: join(home, 'page-secret'),
      database: join(home, 'history.sqlite'),
      pictures: join(home, 'pictures'),
      exports: join(home, 'exports'),
      vault: join(home, 'history.vault'),
      log: join(home, 'daemon.log'),
    };
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : cause;
    throw new Error(
      `The data folder ${wanted} cannot be used (${reason}). Set AFTERIMAGE_HOME to a folder of your own.`,
    );
  }
}
