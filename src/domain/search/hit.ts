import type { Size } from '../pixels/rect.ts';
import type { Cleaner } from '../privacy/clean-notes.ts';
import { withoutPersonal } from '../privacy/contacts.ts';
import type { TimeRange } from '../time/parse.ts';
import type { CutStyle } from './excerpt.ts';
import type { PlacedText } from './matches.ts';

export interface SearchRequest extends TimeRange {
  readonly query?: string;
  /** The query's words are prefixes, and any one of them is enough. */
  readonly fuzzy?: boolean;
  /** Words of the app's name. */
  readonly app?: string;
  /** Whole names, of which the app's must be one. */
  readonly apps?: readonly string[];
  readonly window?: string;
  /** A part of the page's URL. */
  readonly url?: string;
  /** What pixels showed, or what accessibility trees held. By default, both. */
  readonly layer?: 'drawn' | 'tree';
  /** Of a tree's text. */
  readonly onScreen?: boolean;
  readonly monitor?: string;
  readonly focused?: boolean;
  /** A hit needs all of them. */
  readonly tags?: readonly string[];
  readonly minLength?: number;
  readonly maxLength?: number;
  /** Give the text of every window, rather than that of the matching one. */
  readonly wholeScreen?: boolean;
  /** Say where in the frame the words are. A filtered search does not. */
  readonly positions?: boolean;
  /** Cut each text to this many characters, around the match. */
  readonly cut?: { readonly limit: number; readonly style: CutStyle };
  /** Leave secrets, e-mail addresses and phone numbers out of every text and picture of the hits. */
  readonly filtered?: boolean;
  readonly oldestFirst?: boolean;
  readonly limit: number;
  readonly offset: number;
}

export interface Hit {
  /** The last frame that matched or, oldest first, the first. */
  readonly frameId: number;
  readonly size: Size;
  readonly firstSeen: number;
  readonly lastSeen: number;
  readonly app: string;
  readonly title: string;
  readonly url: string;
  /** `tree` when the text is a tree's own, of which pixels may have shown little. */
  readonly source: 'ocr' | 'accessibility' | 'tree';
  readonly focused: boolean;
  readonly monitor: string;
  readonly text: string;
  readonly tags: readonly string[];
  readonly positions: readonly PlacedText[];
}

export interface Page<Item> {
  readonly hits: readonly Item[];
  readonly total: number;
  /** Counting stopped early: there are at least `total` hits. */
  readonly totalIsCapped: boolean;
}

/** What each text of a hit goes through, before it is cut: half an address would not be recognised. */
export function filterOf({ filtered }: Pick<SearchRequest, 'filtered'>): Cleaner {
  return filtered ? withoutPersonal : (text) => text;
}

export function fitsLength(
  text: string,
  { minLength = 0, maxLength = Number.POSITIVE_INFINITY }: Partial<SearchRequest>,
): boolean {
  const { length } = [...text];
  return length >= minLength && length <= maxLength;
}
