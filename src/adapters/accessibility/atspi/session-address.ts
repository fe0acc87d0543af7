import { existsSync } from 'node:fs';

/** The session bus, if there may be one. It costs no connection, so a desktop without a bus pays nothing. */
export function sessionAddress(env: NodeJS.ProcessEnv): string | undefined {
  const address = env.DBUS_SESSION_BUS_ADDRESS ?? `unix:path=${env.XDG_RUNTIME_DIR}/bus`;
  const [, path] = /^unix:path=([^,;%]+)(?:,|$)/.exec(address) ?? [];
  if (path !== undefined) return existsSync(path) ? address : undefined;
  return address.startsWith('unix:') ? address : undefined;
}
