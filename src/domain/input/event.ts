import type { Rect } from '../pixels/rect.ts';
import type { WindowName } from '../screen/layout.ts';

export const EVENT_TYPES = [
  'click',
  'scroll',
  'key',
  'text',
  'app_switch',
  'window_focus',
  'clipboard',
] as const;

export const MODIFIERS = { shift: 1, ctrl: 2, alt: 4, cmd: 8, caps: 16, fn: 32 } as const;

/** Something that the user did. It has passed the privacy gate by the time that it is stored. */
export interface InputEvent {
  readonly type: (typeof EVENT_TYPES)[number];
  /** When it began, in Unix milliseconds. */
  readonly at: number;
  readonly window?: WindowName;
  /** The monitor that it happened on, whose frame of that moment it is linked to. */
  readonly monitor?: string;
  /** A typed phrase, what was copied, or a shortcut as people write it, such as `Ctrl+Shift+T`. */
  readonly text?: string;
  /** In the desktop's coordinates. */
  readonly x?: number;
  readonly y?: number;
  /** A whole gesture, in clicks of the wheel. Down and right are positive. */
  readonly deltaX?: number;
  readonly deltaY?: number;
  /** 1 is left, 2 middle and 3 right. */
  readonly button?: number;
  readonly clickCount?: number;
  /** The platform's own. */
  readonly keyCode?: number;
  /** A sum of `MODIFIERS`. */
  readonly modifiers?: number;
  /** What was clicked, or typed into. Its box is in the desktop's coordinates. */
  readonly element?: {
    readonly role: string;
    readonly name: string;
    readonly automationId?: string;
    readonly box?: Rect;
  };
}

export interface InputHit extends InputEvent {
  readonly id: number;
  /** The frame that was up when it began. */
  readonly frameId?: number;
}
