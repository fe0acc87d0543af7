import type { Finding } from '../finding.ts';
import { findUnfinishedCards } from './cards.ts';

/** Typing changes its own line, and perhaps a status bar and a clock. More is a page that loaded or scrolled. */
const MOST_NEW_LINES = 3;
/** This many digits leave too few to guess, so they stay withheld even when the typing has moved on. */
const TELLING_DIGITS = 12;
/** More than anyone's monitors and live sources. */
const MOST_STREAMS = 16;
const MOST_HELD = 64;
/** Of a line, before its digits: enough to tell it from the same number elsewhere. */
const LEAD = 40;

function keepNewest(keys: Map<string, unknown>, most: number): void {
  for (const key of keys.keys()) if (keys.size > most) keys.delete(key);
}

/** Tells digits that are being typed, and may become a card number, from a number that merely ends a line. */
export class Typing {
  /** The last text of each stream. */
  readonly #texts = new Map<string, string>();
  /** The lines being withheld, each with how many lines followed it in its window at first. */
  readonly #held = new Map<string, number>();

  find(text: string, stream: string | undefined): Finding[] {
    const previous = stream === undefined ? undefined : this.#texts.get(stream);
    if (stream !== undefined) {
      this.#texts.delete(stream);
      this.#texts.set(stream, text);
      keepNewest(this.#texts, MOST_STREAMS);
    }
    const candidates = findUnfinishedCards(text).slice(-MOST_HELD);
    if (candidates.length === 0) return [];
    const before = new Set(previous?.split(/[\t\n]/));
    const newLines = text.split(/[\t\n]/).filter((line) => !before.has(line)).length;
    return candidates.filter(({ start, end, digits }) => {
      const lead = /[^\t\n]*$/.exec(text.slice(Math.max(0, start - LEAD), start))?.[0] ?? '';
      const line = lead + text.slice(start, end);
      const following = (text.slice(end).split('\n\n', 1)[0] ?? '').split('\n').length - 1;
      const isTelling = digits.length >= TELLING_DIGITS;
      const heldWith = this.#held.get(line);
      // A new line below it means that it was entered as it is.
      if (heldWith !== undefined) return isTelling || following <= heldWith;
      const isNew = !previous?.includes(line);
      const hasGrown = [...this.#held.keys()].some((held) => line.startsWith(held) || held.startsWith(line));
      const isTyped = previous !== undefined && newLines <= MOST_NEW_LINES;
      // With no earlier picture to compare, the end of a window's last line is where a prompt is.
      if (!isNew || !(hasGrown || isTyped || (isTelling && following === 0))) return false;
      this.#held.set(line, following);
      keepNewest(this.#held, MOST_HELD);
      return true;
    });
  }
}
