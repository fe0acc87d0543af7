import { useCallback, useEffect, useRef, useState } from 'preact/hooks';
import { getJson, isReachable, messageOf } from './api.ts';

export interface Polled<T> {
  /** The last answer. It stays through a failure, and until a new path is answered. */
  readonly value: T | undefined;
  /** The path that `value` came from. */
  readonly source: string | undefined;
  /** Why the last request for the present path failed. */
  readonly error: string | undefined;
  /** Asks again at once. */
  readonly refresh: () => void;
}

interface State<T> {
  readonly value?: T;
  readonly source?: string;
  readonly failure?: { readonly path: string; readonly message: string };
}

/**
 * Gets JSON, and again `everyMs` after each answer while the tab is visible. With no interval it gets it once, and
 * with no path it rests. A new path aborts the request for the old one. What failed for want of a daemon is asked
 * again when that is back.
 */
export function usePolling<T>(path: string | undefined, everyMs?: number): Polled<T> {
  const [state, setState] = useState<State<T>>({});
  const askNow = useRef(() => {});

  useEffect(() => {
    if (path === undefined) return;
    let request: AbortController | undefined;
    let timer: number | undefined;
    let failed = false;
    const rest = (): void => {
      request?.abort();
      clearTimeout(timer);
    };
    const ask = async (): Promise<void> => {
      rest();
      request = new AbortController();
      const { signal } = request;
      failed = false;
      try {
        const value = await getJson<T>(path, signal);
        if (!signal.aborted) setState({ value, source: path });
      } catch (error) {
        if (signal.aborted) return;
        failed = true;
        setState((last) => ({ ...last, failure: { path, message: messageOf(error) } }));
      }
      if (everyMs !== undefined && !signal.aborted && !document.hidden) timer = setTimeout(ask, everyMs);
    };
    const onVisibility = (): void => {
      if (document.hidden) clearTimeout(timer);
      else if (everyMs !== undefined) void ask();
    };
    const unwatch = isReachable.watch(() => void (isReachable.value && failed && ask()));
    document.addEventListener('visibilitychange', onVisibility);
    askNow.current = ask;
    void ask();
    return () => {
      rest();
      unwatch();
      document.removeEventListener('visibilitychange', onVisibility);
      askNow.current = () => {};
    };
  }, [path, everyMs]);

  const { value, source, failure } = state;
  const refresh = useCallback(() => askNow.current(), []);
  return { value, source, error: failure?.path === path ? failure?.message : undefined, refresh };
}
