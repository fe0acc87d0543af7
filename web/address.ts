import { Watched } from './watched.ts';

/** Browsers refuse more than 100 changes of the address in 10 s, and a drag would make that many. */
const SETTLE_MS = 150;

const shown = (): string => location.pathname + location.search;

/** The path and query of what the page shows. The address bar follows it. */
export const address = new Watched(shown());

let pending: { readonly timer: number; readonly to: string } | undefined;

function takePending(): string | undefined {
  const { timer, to } = pending ?? {};
  clearTimeout(timer);
  pending = undefined;
  return to;
}

function settle(): void {
  const to = takePending();
  if (to !== undefined) history.replaceState(null, '', to);
}

addEventListener('popstate', () => {
  takePending();
  address.set(shown());
});

/** A `jump` can be undone with the back button. A `step` is too small for that, and amends the last jump. */
export function go(to: string, kind: 'jump' | 'step' = 'jump'): void {
  if (to === address.value) return;
  if (kind === 'jump') {
    settle();
    history.pushState(null, '', to);
  } else {
    pending = { timer: pending?.timer ?? setTimeout(settle, SETTLE_MS), to };
  }
  address.set(to);
}
