import { dropToken, keepToken, token } from './token.ts';
import { Watched } from './watched.ts';

/** Arguments that are undefined or empty are left out. */
export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

/** Whether the last request had any answer at all. */
export const isReachable = new Watched(true);
/** Why the link that opened this page did not sign it in. */
export const signInProblem = new Watched<string | undefined>(undefined);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === '' ? [] : [[name, String(value)]],
  );
  // A colon is legal in a query, and times are easier to read with theirs.
  return given.length > 0 ? `${path}?${String(new URLSearchParams(given)).replaceAll('%3A', ':')}` : path;
}

/** Every failure is an error whose message can be shown as it is. */
async function request(path: string, init: RequestInit): Promise<Response> {
  const sent = token.value;
  const headers = {
    'X-Screenpipe-Client': 'app',
    ...(sent && { Authorization: `Bearer ${sent}` }),
    ...(init.body && { 'Content-Type': 'application/json' }),
  };
  const response = await fetch(path, { ...init, headers }).catch(() => {
    init.signal?.throwIfAborted();
    isReachable.set(false);
    throw new Error('Afterimage is not answering.');
  });
  isReachable.set(true);
  if (response.ok) return response;
  // A refused code says nothing about the token that the page already has.
  if (response.status === 403 && sent && path !== SIGN_IN) dropToken(sent);
  const body: { error?: string } = await response.json().catch(() => ({}));
  throw new Error(body.error ?? `Afterimage answered with status ${response.status}.`);
}

export async function getJson<T>(path: string, signal?: AbortSignal): Promise<T> {
  return (await request(path, { signal })).json();
}

export async function getBlob(path: string, signal?: AbortSignal): Promise<Blob> {
  return (await request(path, { signal })).blob();
}

export async function postJson<T>(path: string, body: object = {}): Promise<T> {
  return (await request(path, { method: 'POST', body: JSON.stringify(body) })).json();
}

const SIGN_IN = '/page/sign-in';

/** Trades the one-time code in the address, if there is one, for a token. */
export async function signIn(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  try {
    keepToken((await postJson<{ token: string }>(SIGN_IN, { code })).token);
    signInProblem.set(undefined);
  } catch (error) {
    signInProblem.set(messageOf(error));
  }
}
