import type {
  Click,
  Control,
  Deletion,
  Insertion,
  Point,
  Shortcut,
  Stroke,
  Wheel,
} from '../../domain/input/act.ts';
import type { Owner } from '../../domain/input/scene.ts';
import type { DesktopWindow } from '../../domain/screen/layout.ts';
import type { BareScreen, Informant } from '../screen/device.ts';

/** New contents of the clipboard. Nothing is asked of their owner until the rules have allowed it. */
export interface Offer {
  owner(): Promise<Owner>;
  /** Gives `secret` for what is marked so, and nothing for what is not text. */
  read(): Promise<{ text: string } | 'secret' | undefined>;
}

/** What a device tells of, at once and before any rule is applied. */
export interface Ears {
  pointer(deed: Click | Wheel): void;
  key(deed: Shortcut | Stroke): void;
  offered(offer: Offer): void;
  /** A window may have come, gone, moved, or changed its title or focus. */
  rearranged(): void;
}

export interface InputDevice {
  readonly screen: BareScreen;
  /** The clipboard held something before anyone listened. */
  readonly clipboardWasFull: boolean;
  listen(ears: Ears): Promise<void>;
}

/** Gives a change of a field, if it is an ordinary one that has the focus in this window. */
export type ReadEdit = (window: DesktopWindow) => Promise<Insertion | Deletion | undefined>;

/** What accessibility tells of the controls. No call fails, or waits long for an application that hangs. */
export interface Controls {
  at(window: DesktopWindow, point: Point): Promise<Control | undefined>;
  /** Of the page that a browser's window shows. */
  addressOf(window: DesktopWindow): Promise<string | undefined>;
  /** What tells the rules of browsers' addresses and private windows, as it does for pictures. */
  informant(onChange: () => void): Informant | undefined;
  isPasswordFocused(window: DesktopWindow): Promise<boolean>;
  /** The window has taken the focus. */
  enter(window: DesktopWindow): void;
  onEdit(listener: (read: ReadEdit) => void): void;
}

/** Where there is no accessibility: no element is named, and no typed text is kept. */
export const NO_CONTROLS: Controls = {
  at: async () => undefined,
  addressOf: async () => undefined,
  informant: () => undefined,
  isPasswordFocused: async () => false,
  enter() {},
  onEdit() {},
};
