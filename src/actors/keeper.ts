import { type ChildProcess, spawn } from 'node:child_process';
import { logFailure } from '../telemetry/log.ts';

const CRASHES = 'AFTERIMAGE_CRASHES';
/** A daemon that lived this long did not crash because of how it started. */
const STABLE_SECONDS = 60;
const LONGEST_DELAY_SECONDS = 30;

/**
 * Both wait for a line on their input. If it closes without one, the daemon has died, and they start another.
 * The shell costs a few hundred kilobytes where a second Node would cost tens of megabytes.
 */
const SHELL_SCRIPT = 'read -r _ || { sleep "$1"; shift; exec "$@"; }';
const NODE_SCRIPT = `
  const [seconds, command, ...args] = process.argv.slice(1);
  const options = { detached: true, windowsHide: true, stdio: ['ignore', 'ignore', 'inherit'] };
  process.stdin
    .on('data', () => process.exit())
    .on('close', () => setTimeout(() => require('node:child_process').spawn(command, args, options).unref(), seconds * 1000));`;

/** Brings a recording daemon back after a crash, with no client or service manager needed. */
export class Keeper {
  readonly #command: readonly string[];
  #child: ChildProcess | undefined;
  #crashes = Number(process.env[CRASHES]) || 0;

  constructor(command: readonly string[]) {
    this.#command = command;
    setTimeout(() => {
      const wasWary = this.#crashes > 0 && this.#child !== undefined;
      this.#crashes = 0;
      if (!wasWary) return;
      this.dismiss();
      this.arm();
    }, STABLE_SECONDS * 1000).unref();
  }

  arm(): void {
    if (this.#child) return;
    // The first few come back at once. After that, something is wrong that haste will not mend.
    const seconds = String(Math.min(LONGEST_DELAY_SECONDS, Math.floor(2 ** (this.#crashes - 3))));
    const [command, ...args] =
      process.platform === 'win32'
        ? [process.execPath, '-e', NODE_SCRIPT]
        : ['/bin/sh', '-c', SHELL_SCRIPT, 'afterimage-keeper'];
    const child = spawn(command, [...args, seconds, ...this.#command], {
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'inherit'],
      env: { ...process.env, [CRASHES]: String(this.#crashes + 1) },
    });
    this.#child = child;
    child.stdin?.on('error', () => {});
    child.on('error', (error) => logFailure('keeper.failed', error));
    child.once('exit', () => {
      if (this.#child !== child) return;
      this.#child = undefined;
      this.arm();
    });
  }

  dismiss(): void {
    this.#child?.stdin?.end('\n');
    this.#child = undefined;
  }
}
