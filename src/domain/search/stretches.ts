/** A time in which a window matched a search. */
export interface Appearance {
  readonly sceneId: number;
  readonly monitorId: number;
  readonly windowId: number;
  readonly lineIds: () => readonly number[];
  /** It is a hit by itself, whatever is near it. */
  readonly alone: boolean;
  readonly firstSeen: number;
  readonly lastSeen: number;
}

/** One hit: a window's appearances that follow each other closely. */
export interface Stretch<T extends Appearance> {
  readonly newest: T;
  oldest: T;
  scenes: number;
}

/** Coming back to a window within five minutes is the same piece of work, as it is for active time. */
const SAME_VISIT_MS = 300_000;
/**
 * A hit stops growing once it is both this long and this many scenes. So hours of work in one window are a few hits,
 * each with a screen of its own, while a screen that hardly changes stays one. It also bounds a search's work.
 */
const LONG_MS = 20 * 60_000;
const MANY_SCENES = 6;
/** Twenty minutes of a terminal that scrolls without end. */
const MAX_SCENES = 80;

/**
 * Gathers appearances, given newest first, into hits.
 *
 *     editor     --- -- ----                 ---
 *     browser       -  -    ------
 *     hits       [ editor  ]                 [e]
 *                   [ browser    ]
 *
 * A window that changes its title while the matching line stays, as a terminal does, is still one hit.
 */
export class Stretches<T extends Appearance> {
  readonly all: Stretch<T>[] = [];
  #open: Stretch<T>[] = [];

  add(appearance: T): void {
    this.#open = this.#open.filter((stretch) => this.mayGrow(stretch, appearance.lastSeen));
    const near = this.#open.filter(
      ({ oldest }) => !appearance.alone && oldest.monitorId === appearance.monitorId,
    );
    const stretch =
      near.find(({ newest, oldest }) => [newest.windowId, oldest.windowId].includes(appearance.windowId)) ??
      near.find(
        ({ oldest }) =>
          oldest.firstSeen === appearance.lastSeen + 1 &&
          oldest.lineIds().some((id) => appearance.lineIds().includes(id)),
      );
    if (!stretch) {
      const begun = { newest: appearance, oldest: appearance, scenes: 1 };
      this.all.push(begun);
      this.#open.push(begun);
    } else if (appearance.firstSeen < stretch.oldest.firstSeen) {
      if (stretch.oldest.sceneId !== appearance.sceneId) stretch.scenes++;
      stretch.oldest = appearance;
    }
  }

  /** Whether something last seen at `time` could still be a part of this hit. */
  mayGrow(stretch: Stretch<T>, time: number): boolean {
    const { newest, oldest, scenes } = stretch;
    const full =
      scenes > MAX_SCENES || (scenes > MANY_SCENES && newest.lastSeen - oldest.firstSeen > LONG_MS);
    return !newest.alone && !full && oldest.firstSeen - time <= SAME_VISIT_MS;
  }
}
