import type { Rect, Size } from '../pixels/rect.ts';
import type { RunPatch } from '../pixels/runs.ts';
import type { Pane, PlacedWindow, WindowName } from './layout.ts';

/** How one monitor differs from the last change that was reported for it. */
export interface Change {
  readonly monitor: string;
  readonly size: Size;
  readonly at: number;
  /** To be pasted in order. The first change of a monitor, or of a new size, covers all of it. */
  readonly patches: readonly RunPatch[];
  readonly video: readonly Rect[];
  readonly panes: readonly Pane[];
  readonly windows: readonly PlacedWindow[];
}

export interface LookRequest {
  /** How long to wait for a change before answering that there is none. */
  readonly waitMs: number;
  /** The least time between two changes of a monitor. */
  readonly minIntervalMs: number;
  /** Forget what was reported before, and report each monitor whole. */
  readonly fresh: boolean;
  /** Numbers or names. None means every monitor. */
  readonly monitors: readonly string[];
}

export interface Look {
  readonly at: number;
  readonly locked: boolean;
  /** Since the user's last key or pointer move, where the platform tells. */
  readonly idleMs: number | undefined;
  readonly focused: (WindowName & { readonly id: number }) | undefined;
  /** The names of the monitors being watched. */
  readonly monitors: readonly string[];
  readonly changes: readonly Change[];
}
