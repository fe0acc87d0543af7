import { useLayoutEffect, useState } from 'preact/hooks';

/** A value outside any component, which components can follow with `useWatched`. */
export class Watched<T> {
  readonly #listeners = new Set<() => void>();
  #value: T;

  constructor(value: T) {
    this.#value = value;
  }

  get value(): T {
    return this.#value;
  }

  set(value: T): void {
    if (value === this.#value) return;
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  /** Gives the function that stops it. */
  watch(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

export function useWatched<T>(watched: Watched<T>): T {
  const [, setSeen] = useState(watched.value);
  useLayoutEffect(() => {
    const look = (): void => setSeen(() => watched.value);
    look();
    return watched.watch(look);
  }, [watched]);
  return watched.value;
}
