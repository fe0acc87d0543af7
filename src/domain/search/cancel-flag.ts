/** A flag that a store's thread can read while it is busy, which is set when the call is given up. */
export function cancelFlag(signal: AbortSignal): Int32Array {
  const cancelled = new Int32Array(new SharedArrayBuffer(4));
  signal.addEventListener('abort', () => Atomics.store(cancelled, 0, 1));
  return cancelled;
}
