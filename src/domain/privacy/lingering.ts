import { enclose, type Rect, sameRect } from '../pixels/rect.ts';

/** Longer than any grab may take, so that one can still ask what was masked when it began. */
const KEEP_MS = 20_000;
/** A drag leaves a few areas each time that it is seen. Past this many, the older half are taken as one. */
const MAX_AREAS = 128;

/** Areas that are masked until some time. */
export class Lingering {
  #areas: { readonly rect: Rect; readonly until: number }[] = [];

  add(rects: readonly Rect[], until: number): void {
    for (const rect of rects) {
      const same = this.#areas.find((area) => sameRect(area.rect, rect));
      if (same && same.until >= until) continue;
      this.#areas = [...this.#areas.filter((area) => area !== same), { rect, until }];
    }
    if (this.#areas.length <= MAX_AREAS) return;
    const older = this.#areas.sort((a, b) => a.until - b.until).splice(0, MAX_AREAS / 2);
    this.#areas.push(older.reduce((all, { rect, until }) => ({ rect: enclose(all.rect, rect), until })));
  }

  forget(now: number): void {
    this.#areas = this.#areas.filter(({ until }) => until > now - KEEP_MS);
  }

  /** Those that were still masked at that time, or have been since. */
  since(time: number): Rect[] {
    return this.#areas.filter(({ until }) => until > time).map(({ rect }) => rect);
  }

  /** The times after `now` at which one ends. */
  endings(now: number): number[] {
    return this.#areas.map(({ until }) => until).filter((until) => until > now);
  }
}
