import type { Terms } from '../../domain/input/act.ts';
import { type Scene, type Site, siteOfFocus } from '../../domain/input/scene.ts';
import { Veil } from '../../domain/privacy/veil.ts';
import type { Survey } from '../../domain/screen/survey.ts';
import type { BareScreen, Informant } from '../screen/device.ts';

/** Keys, the clipboard and the focus are told of over separate connections, so their order is known only this well. */
const ORDER_DOUBT_MS = 300;

/** The desktop from moment to moment, judged by the same veil as its pictures. */
export class Scenes {
  readonly #screen: BareScreen;
  readonly #informant: Informant | undefined;
  readonly #terms: Terms;
  readonly #onFocus: (site: Site) => void;
  readonly #veil = new Veil();
  #last: Promise<unknown> = Promise.resolve();
  /** The look that has not begun yet, and so serves everyone who asks until it does. */
  #next: Promise<Scene> | undefined;
  #focusedId: number | undefined;
  #locked = false;
  #isFocusPrivate = false;
  #privateUntil = 0;

  constructor(
    screen: BareScreen,
    informant: Informant | undefined,
    terms: Terms,
    onFocus: (site: Site) => void,
  ) {
    this.#screen = screen;
    this.#informant = informant;
    this.#terms = terms;
    this.#onFocus = onFocus;
  }

  now(): Promise<Scene> {
    if (this.#next) return this.#next;
    const since = performance.now();
    const scene = this.#last.then(() => {
      this.#next = undefined;
      return this.#see(since);
    });
    this.#next = scene;
    this.#last = scene.catch(() => {});
    return scene;
  }

  /** Where a key that is pressed now goes, unless the focus was somewhere private a moment ago. */
  async focus(): Promise<Site | undefined> {
    const at = performance.now();
    const scene = await this.now();
    return at > this.#privateUntil ? siteOfFocus(scene) : undefined;
  }

  async #survey(): Promise<Survey> {
    const survey = await this.#screen.layout();
    return this.#informant?.complete(survey, this.#terms.rules) ?? survey;
  }

  async #see(since: number): Promise<Scene> {
    const stirs = (await this.#screen.stirs?.()) ?? { moves: [], retitlings: [] };
    const [survey, { locked }] = await Promise.all([this.#survey(), this.#screen.user()]);
    const layout = this.#veil.see(this.#terms.rules, survey, stirs, performance.now());
    const scene = { terms: this.#terms, survey, layout, masks: this.#veil.masks(since), locked };
    const site = siteOfFocus(scene);
    const focused = layout.windows.find((window) => window.focused);
    if (this.#isFocusPrivate) this.#privateUntil = performance.now() + ORDER_DOUBT_MS;
    this.#isFocusPrivate = locked || (focused !== undefined && !site);
    if (site && site.window?.id !== this.#focusedId) this.#onFocus(site);
    if (focused) this.#focusedId = site?.window?.id;
    // What ended the lock was done on the lock screen.
    const wasLocked = this.#locked;
    this.#locked = locked;
    return { ...scene, locked: locked || wasLocked };
  }
}
