import type { WindowName } from '../screen/layout.ts';

export type PresenceState = 'active' | 'away' | 'locked' | 'paused';

export interface Observation {
  readonly at: number;
  readonly state: PresenceState;
  readonly window?: WindowName;
}

/** A time in which the user's state and the focused window stayed the same. `startedAt` identifies it. */
export interface PresenceSpan extends Omit<Observation, 'at'> {
  readonly startedAt: number;
  readonly endedAt: number;
}

/** Five minutes without a key or a pointer move, as other activity trackers count it. */
export const AWAY_AFTER_MS = 300_000;
/** A span that only grows is written this often, which is also the most that a crash can cost it. */
export const SAVE_EVERY_MS = 30_000;

/**
 * Turns observations into spans.
 *
 *     observed   e  e  e  b  b          (asleep)          b  b
 *     spans      [editor ][browser]                       [browser]
 */
export class Presence {
  #span: PresenceSpan | undefined;
  #savedAt = 0;

  /** Gives the spans that should be written now. */
  observe({ at, state, window }: Observation): PresenceSpan[] {
    const span = this.#span;
    const isSame =
      span?.state === state && span.window?.app === window?.app && span.window?.title === window?.title;
    const url = window?.url ?? span?.window?.url;
    // An address is learnt a moment after its title, and holds from the span's start.
    if (isSame && url !== span.window?.url && (!span.window?.url || at <= span.startedAt)) {
      this.#span = { ...span, window, endedAt: Math.max(at, span.endedAt) };
      return [this.#span];
    }
    if (span && at <= span.startedAt) return [];
    if (isSame && url === span.window?.url) {
      this.#span = { ...span, endedAt: at };
      if (at - this.#savedAt < SAVE_EVERY_MS) return [];
      this.#savedAt = at;
      return [this.#span];
    }
    this.#span = { state, window, startedAt: at, endedAt: at };
    this.#savedAt = at;
    return span ? [{ ...span, endedAt: at }, this.#span] : [this.#span];
  }

  /** Ends the span at its last observation, so that what follows is not counted. */
  interrupt(): PresenceSpan[] {
    const span = this.#span;
    this.#span = undefined;
    return span ? [span] : [];
  }
}
