import type { Stirring } from '../../../domain/elements/walk.ts';
import type { Bus, BusEvent } from './bus.ts';

const EVENTS = [
  'object:children-changed',
  'object:text-changed',
  'object:text-caret-moved',
  'object:property-change:accessible-name',
  'object:state-changed:checked',
  'object:state-changed:expanded',
  'object:state-changed:focused',
  'object:state-changed:pressed',
  'object:state-changed:selected',
  'object:state-changed:sensitive',
  'document:load-complete',
];
/** A key changes the text and moves the caret within this. A page that rewrites itself moves no caret. */
const SAME_KEY_MS = 250;
/** It takes two keys within this to be typing, since a browser writes each new address in its bar like one. */
const NEXT_KEY_MS = 2000;

/** When each application last changed, and was typed in. What an event carries is never looked at. */
export class StirLog {
  readonly #bus: Bus;
  readonly #since = Date.now();
  readonly #stirrings = new Map<number | undefined, Stirring>();
  #keyAt = 0;
  readonly #last = new Map<string, { readonly source: string; readonly at: number }>();

  private constructor(bus: Bus) {
    this.#bus = bus;
  }

  static async open(bus: Bus): Promise<StirLog> {
    const log = new StirLog(bus);
    await bus.listen(EVENTS, (event) => void log.#hear(event));
    return log;
  }

  of(pid: number | undefined): Stirring {
    return this.#stirrings.get(pid) ?? { changedAt: this.#since, typedAt: 0 };
  }

  async #hear(event: BusEvent): Promise<void> {
    const at = Date.now();
    const isKey = this.#completesKey(event, at);
    const isTyping = isKey && at - this.#keyAt < NEXT_KEY_MS;
    if (isKey) this.#keyAt = at;
    const pid = await this.#bus.pidOf(event.source[0]);
    const { changedAt, typedAt } = this.of(pid);
    this.#stirrings.set(pid, {
      changedAt: event.member === 'TextCaretMoved' ? changedAt : at,
      typedAt: isTyping ? at : typedAt,
    });
  }

  #completesKey({ member, source: [source] }: BusEvent, at: number): boolean {
    if (member !== 'TextChanged' && member !== 'TextCaretMoved') return false;
    this.#last.set(member, { source, at });
    const other = this.#last.get(member === 'TextChanged' ? 'TextCaretMoved' : 'TextChanged');
    const isKey = other?.source === source && at - other.at <= SAME_KEY_MS;
    if (isKey) this.#last.clear();
    return isKey;
  }
}
