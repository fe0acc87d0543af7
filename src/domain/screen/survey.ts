import type { Rect } from '../pixels/rect.ts';
import type { WindowFacts } from '../privacy/exclusions.ts';
import type { Layout } from './layout.ts';

/** As an `ownerId`, for a menu that does not say whose it is. */
export const ANY_OF_ITS_PROGRAM = 0;

/** What a window is, and whose. */
export interface Identity extends WindowFacts {
  readonly id: number;
  /** The same for all windows of one running program. */
  readonly program: number;
  /** Present for a dialog or a menu. An id that no window has stands for any window of its program. */
  readonly ownerId?: number;
  /** It was seen to open as a private browser window, perhaps by an earlier process. */
  readonly markedPrivate?: boolean;
}

/** Anything that puts pixels on the screen: a window with its frame, a menu, a tooltip, a panel. */
export interface Surface extends Identity {
  /** The id by which its moves are told, which is its frame's where it has one. */
  readonly outerId: number;
  readonly role: 'window' | 'popup' | 'panel' | 'wallpaper';
  /** All that it may draw on, in the desktop's coordinates. */
  readonly box: Rect;
  /** The parts of that which surely hide what lies behind. */
  readonly solid: readonly Rect[];
}

/** A layout with all that exclusions need to know. It never leaves the screen's process. */
export interface Survey extends Layout {
  /** Topmost first. */
  readonly surfaces: readonly Surface[];
  /** Windows that are minimised or on another workspace. A task bar still shows their titles. */
  readonly hidden: readonly Identity[];
  /** Why the windows could not be listed. */
  readonly unlisted?: string;
}

/** A surface was shown, hidden, moved or restacked, perhaps many times. Times are those of `performance.now()`. */
export interface Move {
  readonly outerId: number;
  readonly at: number;
  /** Around every place where it was, if that is known. */
  readonly box: Rect | undefined;
  /** When it last left the screen. */
  readonly leftAt?: number;
}

export interface Retitling {
  readonly id: number;
  readonly at: number;
  readonly titles: readonly string[];
  /** When it last had a title that was gone before it could be read. */
  readonly missedAt?: number;
}

/** What happened between two surveys, of which neither may show a trace. */
export interface Stirs {
  readonly moves: readonly Move[];
  readonly retitlings: readonly Retitling[];
}
