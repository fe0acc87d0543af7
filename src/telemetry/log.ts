import { fstatSync, ftruncateSync, writeSync } from 'node:fs';

const STDERR = 2;
const LARGEST_LOG = 1024 * 1024;

/**
 * One JSON line on the daemon's stderr, which is daemon.log. Fields are names, counts and causes: never screen
 * text, titles, queries or a client's settings.
 */
export function log(event: string, fields: Readonly<Record<string, string | number | undefined>> = {}): void {
  try {
    const file = fstatSync(STDERR);
    if (file.isFile() && file.size > LARGEST_LOG) ftruncateSync(STDERR);
    writeSync(STDERR, `${JSON.stringify({ time: new Date().toISOString(), event, ...fields })}\n`);
  } catch {
    // A full disk is reported by the health check. It must not also stop whatever wanted to log.
  }
}
