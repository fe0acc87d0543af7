import type { PrivacyRules } from '../privacy/gate.ts';
import type { WindowName } from '../screen/layout.ts';
import type { InputEvent } from './event.ts';

export type Control = NonNullable<InputEvent['element']>;

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Where something was done. Only what the rules allow has a place. */
export interface Place {
  readonly window?: WindowName;
  readonly monitor?: string;
}

export interface Click extends Point {
  readonly kind: 'click';
  readonly button: number;
  readonly modifiers: number;
  readonly element?: Control;
}

export interface Wheel extends Point {
  readonly kind: 'wheel';
  readonly deltaX: number;
  readonly deltaY: number;
}

export interface Shortcut {
  readonly kind: 'shortcut';
  readonly text: string;
  readonly keyCode: number;
  readonly modifiers: number;
}

/** A key was pressed that may change a field, or leave it. Which key it was never leaves the process that heard it. */
export interface Stroke {
  readonly kind: 'stroke';
  readonly effect: 'writes' | 'erases' | 'leaves';
}

/** Offsets and lengths are in code points. */
export interface Insertion {
  readonly kind: 'insert';
  readonly field: string;
  readonly element: Control;
  readonly offset: number;
  readonly text: string;
  /** What the field holds on either side. It is for recognising secrets, and is never stored. */
  readonly before: string;
  readonly after: string;
}

export interface Deletion {
  readonly kind: 'delete';
  readonly field: string;
  readonly offset: number;
  readonly length: number;
}

export type Deed =
  | Click
  | Wheel
  | Shortcut
  | Stroke
  | Insertion
  | Deletion
  | { readonly kind: 'focus' }
  | { readonly kind: 'copy'; readonly text: string };

/** One thing that was heard, before it is gathered into an event. */
export type Act<Kind extends Deed = Deed> = Kind & { readonly at: number; readonly place: Place };

/** What may be listened to. */
export interface Terms {
  readonly rules: PrivacyRules;
  /** Those that are recorded. None means all. */
  readonly monitors: readonly string[];
  readonly keyboard: boolean;
  readonly clipboard: boolean;
  readonly accessibility: boolean;
}

export interface Heard {
  /** In the order in which they happened. */
  readonly acts: readonly Act[];
  /** All that happened before this time has been told. Judging takes a while, so a silence after it means nothing. */
  readonly until: number;
  /** Since the last time, because too many were waiting. */
  readonly dropped: number;
}
