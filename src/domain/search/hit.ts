import type { TimeRange } from '../time/parse.ts';

export interface SearchRequest extends TimeRange {
  readonly query?: string;
  readonly app?: string;
  readonly window?: string;
  readonly monitor?: string;
  readonly focused?: boolean;
  readonly minLength?: number;
  readonly maxLength?: number;
  /** Give the text of every window, rather than that of the matching one. */
  readonly wholeScreen?: boolean;
  /** Cut each text to this many characters. 0 keeps it whole. */
  readonly textLimit: number;
  readonly limit: number;
  readonly offset: number;
}

export interface Hit {
  /** The last frame that matched. */
  readonly frameId: number;
  readonly firstSeen: number;
  readonly lastSeen: number;
  readonly app: string;
  readonly title: string;
  readonly focused: boolean;
  readonly monitor: string;
  readonly text: string;
}

export interface SearchPage {
  readonly hits: readonly Hit[];
  readonly total: number;
  /** Counting stopped early: there are at least `total` hits. */
  readonly totalIsCapped: boolean;
}
