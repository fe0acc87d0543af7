/** A time in which a window matched a search. */
export interface Appearance {
  readonly sceneId: number;
  readonly monitorId: number;
  readonly windowId: number;
  readonly lineIds: readonly number[];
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
/** Bounds the work for one hit on a word that never leaves the screen. It is hours of steady typing. */
const MAX_SCENES = 64;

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
    const near = this.#open.filter(({ oldest }) => oldest.monitorId === appearance.monitorId);
    const stretch =
      near.find(({ newest, oldest }) => [newest.windowId, oldest.windowId].includes(appearance.windowId)) ??
      near.find(
        ({ oldest }) =>
          oldest.firstSeen === appearance.lastSeen + 1 &&
          oldest.lineIds.some((id) => appearance.lineIds.includes(id)),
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
    return stretch.scenes <= MAX_SCENES && stretch.oldest.firstSeen - time <= SAME_VISIT_MS;
  }
}
