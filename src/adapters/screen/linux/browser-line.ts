import type { Glance, Target } from '../../../domain/elements/walk.ts';
import { Bus, isTimeout } from '../../accessibility/atspi/bus.ts';
import { findWindow } from '../../accessibility/atspi/find-window.ts';
import { pageAddress } from '../../accessibility/atspi/pages.ts';
import { sessionAddress } from '../../accessibility/atspi/session-address.ts';

/** A change of tab, a page that loads, and the address bar's text. */
const EVENTS = [
  'object:state-changed:selected',
  'object:state-changed:busy',
  'object:text-changed:insert',
  'document:load-complete',
];
/** A bus that could not be reached is tried again after this. */
const REOPEN_MS = 30_000;

/** The screen's own line to the browsers. It reads no page, only a window's name and address, and never throws. */
export class BrowserLine {
  readonly #onStir: (pid: number | undefined) => void;
  #bus: Promise<Bus> | undefined;
  #listening: Promise<void> | undefined;

  constructor(onStir: (pid: number | undefined) => void) {
    this.#onStir = onStir;
  }

  mayExist(): boolean {
    return sessionAddress(process.env) !== undefined;
  }

  /** Without `withUrl`, the browser is not made to build its pages' trees or to send events. */
  async glance(window: Target, withUrl: boolean): Promise<Glance | 'hung' | undefined> {
    try {
      this.#bus ??= this.#open();
      const bus = await this.#bus;
      if (withUrl) await this.#listen(bus);
      const found = await findWindow(bus, window);
      return found && { name: found.name, url: withUrl ? await pageAddress(bus, found.ref) : undefined };
    } catch (error) {
      return isTimeout(error) ? 'hung' : undefined;
    }
  }

  #open(): Promise<Bus> {
    const drop = (): void => {
      this.#bus = undefined;
      this.#listening = undefined;
    };
    const opening = Bus.open(process.env);
    opening.then(
      ({ lost }) => lost.addEventListener('abort', drop),
      () => setTimeout(drop, REOPEN_MS).unref(),
    );
    return opening;
  }

  #listen(bus: Bus): Promise<void> {
    this.#listening ??= bus
      .listen(EVENTS, ({ source: [name] }) => void bus.pidOf(name).then(this.#onStir))
      .catch((error: unknown) => {
        bus.close();
        throw error;
      });
    return this.#listening;
  }
}
