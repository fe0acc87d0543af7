import { expose } from '../actors/expose.ts';
import type { AccessibilityDevice } from '../adapters/accessibility/device.ts';
import { openAccessibility } from '../adapters/accessibility/open-accessibility.ts';
import { type Target, WALK_BUDGET_MS } from '../domain/elements/walk.ts';

let opened: Promise<AccessibilityDevice> | undefined;

/** A bus that is not there yet, or was lost, is tried again. */
function open(): Promise<AccessibilityDevice> {
  const drop = (): void => {
    opened = undefined;
  };
  opened ??= openAccessibility(process.env, drop).catch((error: unknown) => {
    drop();
    throw error;
  });
  return opened;
}

const table = {
  enable: async (_: undefined) => (await open()).enable(),
  glance: async (window: Target) => (await open()).glance(window),
  walk: async (window: Target) => (await open()).walk(window, WALK_BUDGET_MS),
  stirring: async (pid: number) => (await open()).stirring(pid),
};

export type AccessibilityWorker = typeof table;
expose(table);
