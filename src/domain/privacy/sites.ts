import { fold } from '../search/fold.ts';

const SCHEME = /^[a-z][a-z0-9+.-]*:\/\//i;

export interface Site {
  readonly host: string;
  /** Empty when none was given, or when it is the scheme's own. */
  readonly port: string;
  /** With a slash at each end, so that `/bank/` is no prefix of `/banking/`. */
  readonly path: string;
}

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** Reads an address as an address bar shows it, with or without a scheme, or a rule such as `*.example.com/a/*`. */
export function siteOf(address: string): Site | undefined {
  const given = address.trim().replace(/(^|(?<=\/\/))\*?\.|\*$/g, '');
  const absolute = SCHEME.test(given) ? given : `https://${given}`;
  if (!URL.canParse(absolute)) return undefined;
  const { hostname, port, pathname } = new URL(absolute);
  if (hostname.includes('*')) return undefined;
  const path = `${fold(decoded(pathname))}/`.replace(/\/+/g, '/');
  return { host: hostname.toLowerCase().replace(/\.$/, ''), port, path };
}

/** A host covers its subdomains, and a plain word any host that has it as a whole label. */
export function covers(rule: Site, { host, port, path }: Site): boolean {
  const named = rule.host.includes('.')
    ? `.${host}`.endsWith(`.${rule.host}`)
    : host.split('.').includes(rule.host);
  return named && (rule.port === '' || rule.port === port) && path.startsWith(rule.path);
}
