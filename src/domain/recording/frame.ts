import type { Size } from '../pixels/rect.ts';
import type { StoredLine } from '../search/matches.ts';

export interface FrameDetails {
  readonly id: number;
  readonly at: number;
  readonly monitor: string;
  readonly size: Size;
  /** From the front. The last is the bare desktop, which has no name. */
  readonly windows: readonly {
    readonly app: string;
    readonly title: string;
    readonly url: string;
    readonly focused: boolean;
    readonly lines: readonly StoredLine[];
  }[];
}

export interface FrameTime extends Size {
  readonly id: number;
  readonly monitor: string;
  readonly at: number;
  readonly until: number;
  /** 1 for the frame that a monitor may still be showing, whose `until` lags. */
  readonly current: number;
}

/** The lines of each window, with a blank line between windows. */
export function joinLines(panes: readonly (readonly StoredLine[])[]): string {
  return panes
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(({ text }) => text).join('\n'))
    .join('\n\n');
}

export function textOfFrame({ windows }: FrameDetails): string {
  return joinLines(windows.map(({ lines }) => lines));
}

/** Whichever gave most of the words. */
export function sourceOf(lines: readonly StoredLine[]): 'ocr' | 'accessibility' {
  const balance = lines.reduce((sum, { text, fromTree }) => sum + (fromTree ? text.length : -text.length), 0);
  return balance > 0 ? 'accessibility' : 'ocr';
}
