import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';

export interface Admission {
  /** Listening beyond loopback. */
  readonly lan: boolean;
  /** Web pages of these origins may call. */
  readonly origins: readonly string[];
}

const LOOPBACK_NAME = /^(localhost|127(\.\d+){3}|::1)$/;

export function isLoopback(address: string | undefined): boolean {
  return /^(::1$|(::ffff:)?127\.)/.test(address ?? '');
}

export function bearerOf({ authorization = '' }: IncomingHttpHeaders): string | undefined {
  return /^Bearer +(.+)$/i.exec(authorization)?.[1];
}

export function isKey(given: string | undefined, keys: readonly string[]): boolean {
  const digest = (key: string): Buffer => createHash('sha256').update(key).digest();
  return given !== undefined && keys.some((key) => timingSafeEqual(digest(key), digest(given)));
}

/** A name that somebody else controls can be made to lead here. An address, or this machine's own name, cannot. */
function isOurHost(host: string, lan: boolean): boolean {
  const name = host
    .toLowerCase()
    .replace(/:\d+$/, '')
    .replace(/^\[(.*)\]$/, '$1');
  const own = hostname().toLowerCase();
  return LOOPBACK_NAME.test(name) || (lan && (isIP(name) !== 0 || name === own || name === `${own}.local`));
}

/** Why a request that a web page may have caused is refused: by rebinding a name, or from another origin. */
export function refusalOf(headers: IncomingHttpHeaders, { lan, origins }: Admission): string | undefined {
  const { host = '', origin } = headers;
  if (!isOurHost(host, lan))
    return `call this server as ${lan ? "its address or this machine's name" : '127.0.0.1 or localhost'}.`;
  // Images and scripts are fetched with no Origin. Following a link is the user's own doing.
  const embedded =
    /^(cross|same)-site$/.test(String(headers['sec-fetch-site'])) && headers['sec-fetch-dest'] !== 'document';
  const foreign = origin === undefined ? embedded : origin !== `http://${host}` && !origins.includes(origin);
  return foreign
    ? 'a web page may call this server only if its origin is in AFTERIMAGE_ALLOWED_ORIGINS.'
    : undefined;
}

/** For a request that `refusalOf` let in. */
export function corsHeaders(headers: IncomingHttpHeaders): Record<string, string> {
  if (headers.origin === undefined) return {};
  return {
    'Access-Control-Allow-Origin': headers.origin,
    'Access-Control-Allow-Methods': 'GET, POST, PUT, DELETE',
    'Access-Control-Allow-Headers':
      headers['access-control-request-headers'] ?? 'authorization, content-type',
    'Access-Control-Expose-Headers':
      'mcp-session-id, x-total-count, x-total-is-capped, x-screenpipe-request-id',
    Vary: 'Origin',
  };
}
