import { setTimeout as sleep } from 'node:timers/promises';
import { repaintOf, type Structure } from '../../domain/elements/held-tree.ts';
import { CpuBudget } from '../../domain/recording/cpu-budget.ts';
import type { Change } from '../../domain/screen/look.ts';
import { ask } from '../ask.ts';
import type { Directory } from '../directory.ts';
import { WindowWatch } from './window-watch.ts';

/** Of one core, counting the time that applications take to answer. */
const WALKING_PERCENT = 10;
/** Most walks end within this, and their text can then spare the model. A later one is added to the stored frame. */
const FRAME_WAIT_MS = 300;

interface Shown extends Pick<Change, 'at' | 'windows'> {
  /** What the pipeline was last given for it. */
  given?: Structure;
}

function isSame(a: Structure, b: Structure): boolean {
  return (
    JSON.stringify([...a.urls]) === JSON.stringify([...b.urls]) &&
    a.trees.length === b.trees.length &&
    a.trees.every(({ tree }, index) => tree === b.trees[index]?.tree)
  );
}

/** Finds the trees and addresses that go with each frame of one run of recording. */
export class TreeWatch {
  readonly #actors: Directory;
  readonly #onLearned: () => void;
  readonly #budget = new CpuBudget(WALKING_PERCENT, performance.now());
  readonly #watches = new Map<number, WindowWatch>();
  /** Each monitor's last frame. */
  readonly #shown = new Map<string, Shown>();
  #enabled: Promise<boolean> | undefined;

  constructor(actors: Directory, onLearned: () => void) {
    this.#actors = actors;
    this.#onLearned = onLearned;
  }

  /** Turns the desktop's accessibility on, and says whether there is any. */
  enable(): Promise<boolean> {
    this.#enabled ??= ask(this.#actors.accessibility, 'enable', undefined).then(
      () => true,
      () => {
        this.#enabled = undefined;
        return false;
      },
    );
    return this.#enabled;
  }

  urlOf(windowId: number, title: string): string | undefined {
    const held = this.#watches.get(windowId)?.held;
    return held?.window.title === title ? held.url : undefined;
  }

  /** It never fails, and never takes longer than a frame may wait. */
  async structureOf(change: Change): Promise<Structure> {
    const shown: Shown = { at: change.at, windows: change.windows };
    this.#shown.set(change.monitor, shown);
    this.keepTo([...this.#shown.keys()]);
    const refreshed = this.enable().then(async (isOn) => {
      if (isOn && this.#shown.has(change.monitor)) await this.#refresh(change);
    });
    await Promise.race([refreshed, sleep(FRAME_WAIT_MS, undefined, { ref: false })]);
    // What is known by now may be of the frame that has replaced this one.
    if ((this.#shown.get(change.monitor) ?? shown) !== shown) return { trees: [], urls: new Map() };
    shown.given = this.#structure(shown);
    return shown.given;
  }

  /** Forgets the other monitors, and the windows that none of these shows. */
  keepTo(monitors: readonly string[]): void {
    for (const monitor of this.#shown.keys()) if (!monitors.includes(monitor)) this.#shown.delete(monitor);
    const ids = [...this.#shown.values()].flatMap(({ windows }) => windows.map(({ id }) => id));
    for (const [id, watch] of this.#watches) {
      if (ids.includes(id)) continue;
      watch.stop();
      this.#watches.delete(id);
    }
  }

  async #refresh(change: Change): Promise<void> {
    const around = { actors: this.#actors, budget: this.#budget, learned: () => this.#learned() };
    const refreshes = change.windows.map((window) => {
      const watch = this.#watches.get(window.id) ?? new WindowWatch(window, around);
      this.#watches.set(window.id, watch);
      return watch.framed(window, repaintOf(change, window.id));
    });
    await Promise.all(refreshes);
  }

  #structure({ windows }: Shown): Structure {
    const known = windows.flatMap((window) => {
      const held = this.#watches.get(window.id)?.held;
      return held?.follows(window) ? [{ windowId: window.id, origin: window.origin, held }] : [];
    });
    return {
      trees: known.flatMap(({ held: { tree }, ...place }) => (tree ? [{ ...place, tree }] : [])),
      urls: new Map(known.flatMap(({ windowId, held: { url } }) => (url ? [[windowId, url]] : []))),
    };
  }

  #learned(): void {
    this.#onLearned();
    for (const [monitor, shown] of this.#shown) {
      const structure = this.#structure(shown);
      if (!shown.given || isSame(shown.given, structure)) continue;
      shown.given = structure;
      // The pipeline only queues it, so this fails only while the daemon is stopping.
      ask(this.#actors.pipeline, 'add', { kind: 'amendment', monitor, at: shown.at, structure }).catch(
        () => {},
      );
    }
  }
}
