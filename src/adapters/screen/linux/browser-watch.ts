import { setTimeout as sleep } from 'node:timers/promises';
import type { Glance, Target } from '../../../domain/elements/walk.ts';
import { isBrowserApp, opensPrivately, saysPrivate } from '../../../domain/privacy/exclusions.ts';
import type { PrivacyRules } from '../../../domain/privacy/gate.ts';
import type { Surface, Survey } from '../../../domain/screen/survey.ts';
import type { Informant } from '../device.ts';
import { BrowserLine } from './browser-line.ts';

/** A browser answers in some 10 ms. One that takes longer than this is masked, and not waited for until it has. */
const PATIENCE_MS = 400;
/** While an address is unknown, as a browser tells nothing when it joins the bus or recovers. */
const RETRY_MS = 2000;
/** A new window, or a new title, reaches the bus within this. */
const JOINING_MS = 3000;
/** A busy page's events are taken note of this often at most. */
const GATHER_MS = 50;

interface Watched {
  target: Target;
  titledAt: number;
  /** Unknown until its accessible name has been read. It then holds for life. */
  isPrivate?: boolean;
  /** In the last survey. */
  url?: string;
  /** All that it was seen to show since then. */
  readonly passed: Set<string | undefined>;
  /** An answer that is overdue. */
  late?: Promise<unknown>;
  /** The reading that events have asked for, and whether more have come since it began. */
  checking?: Promise<void>;
  stirred?: boolean;
}

/** Adds to each survey what browsers tell through accessibility: their windows' addresses, and which are private. */
export class BrowserWatch implements Informant {
  readonly #line = new BrowserLine((pid) => this.#heard(pid));
  readonly #onChange: () => void;
  readonly #windows = new Map<number, Watched>();
  #wantsUrls = false;
  #retry: NodeJS.Timeout | undefined;
  #last: { readonly from: Survey; readonly facts: string; readonly survey: Survey } | undefined;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Addresses are read anew for each survey, so none is older than the grab before it. */
  async complete(survey: Survey, rules: PrivacyRules): Promise<Survey> {
    this.#wantsUrls = rules.ignoredUrls.length > 0;
    const browsers = survey.surfaces.filter(
      (each) => each.role === 'window' && isBrowserApp(each.app, each.aliases),
    );
    for (const id of this.#windows.keys())
      if (!browsers.some((each) => each.id === id)) this.#windows.delete(id);
    if (browsers.length === 0 || !(this.#wantsUrls || rules.defaultExclusions) || !this.#line.mayExist())
      return survey;
    await Promise.all(browsers.map((surface) => this.#update(surface, survey)));
    const known = [...this.#windows];
    if (this.#wantsUrls && known.some(([, { url }]) => !url)) this.#retrySoon();
    const facts = JSON.stringify(known.map(([id, { url, isPrivate }]) => [id, url, isPrivate]));
    if (this.#last?.from === survey && this.#last.facts === facts) return this.#last.survey;
    const surfaces = survey.surfaces.map((surface) => {
      const { url, isPrivate } = this.#windows.get(surface.id) ?? {};
      return { ...surface, url, markedPrivate: surface.markedPrivate || isPrivate };
    });
    this.#last = { from: survey, facts, survey: { ...survey, surfaces } };
    return this.#last.survey;
  }

  async #update(surface: Surface, { windows }: Survey): Promise<void> {
    const window = windows.find(({ id }) => id === surface.id);
    if (!window) return void this.#windows.delete(surface.id);
    const now = performance.now();
    const target = { ...window, scale: 1 };
    const watched = this.#windows.get(surface.id) ?? { target, titledAt: now, passed: new Set() };
    this.#windows.set(surface.id, watched);
    if (watched.target.title !== target.title) watched.titledAt = now;
    watched.target = target;
    const wantsName = watched.isPrivate === undefined && now - watched.titledAt < JOINING_MS;
    const glance = this.#wantsUrls || wantsName ? await this.#ask(watched) : undefined;
    if (glance) watched.isPrivate ??= saysPrivate(surface, glance.name) || opensPrivately(surface);
    // A page that came and went since the last survey may be in the pixels.
    const isSteady = [...watched.passed].every((url) => url === watched.url || url === glance?.url);
    watched.url = isSteady ? glance?.url : undefined;
    watched.passed.clear();
    if (!isSteady) this.#onChange();
  }

  async #ask(watched: Watched): Promise<Glance | undefined> {
    if (watched.late) return undefined;
    const asked = this.#line.glance(watched.target, this.#wantsUrls);
    const answer = await Promise.race([asked, sleep(PATIENCE_MS, 'late' as const, { ref: false })]);
    if (answer !== 'late' && answer !== 'hung') return answer;
    watched.late = this.#awaitRecovery(watched, asked);
    return undefined;
  }

  async #awaitRecovery(watched: Watched, asked: ReturnType<BrowserLine['glance']>): Promise<void> {
    let answer = await asked;
    while (answer === 'hung' && this.#windows.get(watched.target.id) === watched) {
      await sleep(RETRY_MS);
      answer = await this.#line.glance(watched.target, this.#wantsUrls);
    }
    watched.late = undefined;
    watched.titledAt = performance.now();
    this.#onChange();
  }

  #retrySoon(): void {
    this.#retry ??= setTimeout(() => {
      this.#retry = undefined;
      this.#onChange();
    }, RETRY_MS).unref();
  }

  #heard(pid: number | undefined): void {
    for (const watched of this.#windows.values()) {
      if (watched.target.pid !== pid || !this.#wantsUrls) continue;
      watched.stirred = true;
      watched.checking ??= this.#check(watched);
    }
  }

  async #check(watched: Watched): Promise<void> {
    while (watched.stirred) {
      watched.stirred = false;
      const url = (await this.#ask(watched))?.url;
      // Two are enough to tell that a third page was up.
      if (url !== watched.url && watched.passed.size < 2) watched.passed.add(url);
      if (url !== watched.url) this.#onChange();
      await sleep(GATHER_MS);
    }
    watched.checking = undefined;
  }
}
