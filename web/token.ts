import { Watched } from './watched.ts';

/** Not a cookie, since cookies go to every port of localhost. */
const KEY = 'afterimage.token';

/** A browser that blocks storage throws at every use of it. The token then lasts as long as the tab. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

const stored = (): string | undefined => withStorage((storage) => storage.getItem(KEY)) ?? undefined;

/** With none, the page is signed out. Signing in reaches every tab. */
export const token = new Watched(stored());
addEventListener('storage', () => token.set(stored()));

export function keepToken(value: string): void {
  withStorage((storage) => storage.setItem(KEY, value));
  token.set(value);
}

/** Another tab may have stored a newer token since this one was sent, and that one stays. */
export function dropToken(refused: string): void {
  if (stored() === refused) withStorage((storage) => storage.removeItem(KEY));
  if (token.value === refused) token.set(stored());
}
