import type { DesktopWindow } from '../screen/layout.ts';
import type { Tree } from './tree.ts';

/** A window whose tree is wanted. */
export interface Target extends Pick<DesktopWindow, 'id' | 'pid' | 'title' | 'bounds' | 'frame'> {
  /** Pixels to one unit of the desktop's coordinates, on its monitor. */
  readonly scale: number;
}

/** What a window tells of itself in a few calls. */
export interface Glance {
  /** Of the page that a browser shows. */
  readonly url?: string;
  /** Its accessible name, in which a browser may say more than in its title. */
  readonly name: string;
}

export interface Walk extends Glance {
  readonly tree: Tree;
  /** How long it took, which is about what it cost us and the application together. */
  readonly ms: number;
}

/** Why a window told nothing: it exposes nothing, or its application does not answer. */
export type Silence = 'absent' | 'hung';

/** When an application last told of something, by `Date.now()`. */
export interface Stirring {
  readonly changedAt: number;
  readonly typedAt: number;
}

/** A dense page takes a third of this on an idle machine. */
export const WALK_BUDGET_MS = 1500;

/** `changed` is a window that closed, was renamed, resized or excluded, or went to another page meanwhile. */
export type Refusal = Silence | 'changed';
