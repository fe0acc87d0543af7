import type { Terms } from '../../domain/input/act.ts';
import { mayShowPage, type Scene, type Site, siteOfFocus } from '../../domain/input/scene.ts';
import { Veil } from '../../domain/privacy/veil.ts';
import type { Survey } from '../../domain/screen/survey.ts';
import type { BareScreen } from '../screen/device.ts';
import type { Controls } from './device.ts';

/** Keys, the clipboard and the focus are told of over separate connections, so their order is known only this well. */
const ORDER_DOUBT_MS = 300;

/** The desktop from moment to moment, judged by the same veil as its pictures. */
export class Scenes {
  readonly #screen: BareScreen;
  readonly #controls: Controls;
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

  constructor(screen: BareScreen, controls: Controls, terms: Terms, onFocus: (site: Site) => void) {
    this.#screen = screen;
    this.#controls = controls;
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

  /** Addresses are read only for a rule, as a browser that is slow to answer holds up every judgement. */
  async #survey(): Promise<Survey> {
    const survey = await this.#screen.layout();
    if (this.#terms.rules.ignoredUrls.length === 0) return survey;
    const browsers = survey.windows.filter(mayShowPage);
    const urls = new Map(
      await Promise.all(
        browsers.map(async (window) => [window.id, await this.#controls.addressOf(window)] as const),
      ),
    );
    const addressed = <T extends { readonly id: number }>(each: T): T => ({
      ...each,
      url: urls.get(each.id),
    });
    return { ...survey, windows: survey.windows.map(addressed), surfaces: survey.surfaces.map(addressed) };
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
