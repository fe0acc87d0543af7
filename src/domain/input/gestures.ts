import type { Act, Click, Shortcut, Wheel } from './act.ts';
import type { InputEvent } from './event.ts';

export type Motion = Act<Click | Wheel | Shortcut>;

const JOINS_WITHIN_MS = {
  /** GTK's and Qt's default for a double click. */
  click: 400,
  /** A finger takes about half a second to return to the top of the wheel. */
  wheel: 700,
  /** A held key repeats at least ten times a second, and fingers are slower. */
  shortcut: 110,
};
/** How far the pointer may slip within a double click, as in GTK. */
const SLIP = 5;
/** Scrolling that never rests is still stored this often, so that it is linked to frames along the way. */
const LONGEST_GESTURE_MS = 10_000;

function eventOf(motion: Motion): InputEvent {
  const { kind, place, ...details } = motion;
  if (kind === 'click') return { type: 'click', ...place, ...details, clickCount: 1 };
  return { type: kind === 'wheel' ? 'scroll' : 'key', ...place, ...details };
}

/** The event with one more motion in it, if that continues it. */
function joined(event: InputEvent, motion: Motion): InputEvent | undefined {
  const { x = 0, y = 0, deltaX = 0, deltaY = 0, clickCount = 0 } = event;
  if (event.window?.app !== motion.place.window?.app || motion.at - event.at > LONGEST_GESTURE_MS)
    return undefined;
  if (motion.kind === 'shortcut') return event.text === motion.text ? event : undefined;
  if (motion.kind === 'click') {
    const isSame = event.button === motion.button && Math.hypot(motion.x - x, motion.y - y) <= SLIP;
    return isSame ? { ...event, clickCount: clickCount + 1 } : undefined;
  }
  // Down and up again would otherwise add up to nothing.
  const turnsBack = deltaX * motion.deltaX < 0 || deltaY * motion.deltaY < 0;
  if (turnsBack || event.window?.title !== motion.place.window?.title) return undefined;
  return { ...event, deltaX: deltaX + motion.deltaX, deltaY: deltaY + motion.deltaY };
}

/**
 * Gathers what the hand means as one: a double click, a run of the wheel, a shortcut that is held down.
 *
 *     wheel    ↓↓↓ ↓↓        ↓↓↑↑↑
 *     events   [+5   ]       [+2][-3]
 */
export class Gestures {
  #open: { readonly event: InputEvent; readonly last: Motion } | undefined;

  get isPending(): boolean {
    return this.#open !== undefined;
  }

  /** Gives the gesture that this one ends, if any. */
  add(motion: Motion): InputEvent[] {
    const ended = this.due(motion.at);
    const open = this.#open;
    const longer = open?.last.kind === motion.kind ? joined(open.event, motion) : undefined;
    this.#open = { event: longer ?? eventOf(motion), last: motion };
    return open && !longer ? [open.event] : ended;
  }

  due(now: number): InputEvent[] {
    const open = this.#open;
    if (!open || now - open.last.at <= JOINS_WITHIN_MS[open.last.kind]) return [];
    this.#open = undefined;
    return [open.event];
  }
}
