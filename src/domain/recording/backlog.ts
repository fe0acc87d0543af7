import type { Structure } from '../elements/held-tree.ts';
import { contains } from '../pixels/rect.ts';
import type { Change } from '../screen/look.ts';

/** A frame to store, or word of what became of the frames before it. */
export type Entry =
  | { readonly kind: 'change'; readonly change: Change; readonly structure?: Promise<Structure> }
  /** What was learnt too late about the monitor's frame of this time. */
  | {
      readonly kind: 'amendment';
      readonly monitor: string;
      readonly at: number;
      readonly structure: Structure;
    }
  /** The screens were still the same at this time. */
  | { readonly kind: 'still'; readonly at: number }
  /** These monitors were last seen at this time. */
  | { readonly kind: 'gap'; readonly at: number; readonly monitors: readonly string[] }
  /** Somebody waits for what is before it. */
  | { readonly kind: 'mark'; readonly reached: () => void };

/** A quarter of a minute of steady change. */
const MAX_FRAMES = 24;
/** Six 1080p photographs, or some fifty pages of text. A monitor's newest frame is kept whatever its size. */
const MAX_BYTES = 48 * 1024 * 1024;

/** What waits in memory to be read and stored. When it is full, the frame that was up for the shortest time goes. */
export class Backlog {
  skipped = 0;
  #entries: Entry[] = [];

  get frames(): number {
    return this.#changes().length;
  }

  get isEmpty(): boolean {
    return this.#entries.length === 0;
  }

  push(entry: Entry): void {
    if (entry.kind === 'amendment') {
      // Only a monitor's newest is kept, which bounds them.
      this.#entries = this.#entries.filter(
        (old) => old.kind !== 'amendment' || old.monitor !== entry.monitor,
      );
      this.#entries.splice(this.#entries.at(-1)?.kind === 'still' ? -1 : this.#entries.length, 0, entry);
      return;
    }
    // Whatever comes later implies it.
    if (this.#entries.at(-1)?.kind === 'still') this.#entries.pop();
    this.#entries.push(entry);
    while (this.#isOverfull() && this.#skipBriefest());
  }

  shift(): Entry | undefined {
    return this.#entries.shift();
  }

  #changes(): Change[] {
    return this.#entries.flatMap((entry) => (entry.kind === 'change' ? [entry.change] : []));
  }

  #isOverfull(): boolean {
    const changes = this.#changes();
    const bytes = changes
      .flatMap(({ patches }) => patches)
      .reduce((sum, { runs }) => sum + runs.byteLength, 0);
    return changes.length > MAX_FRAMES || bytes > MAX_BYTES;
  }

  #skipBriefest(): boolean {
    const changes = this.#changes();
    const pairs = changes.flatMap((change, index) => {
      const next = changes.slice(index + 1).find(({ monitor }) => monitor === change.monitor);
      return next ? [{ change, next }] : [];
    });
    const [briefest] = pairs.sort((a, b) => a.next.at - a.change.at - (b.next.at - b.change.at));
    if (!briefest) return false;
    const { change, next } = briefest;
    // The next frame needs the skipped one's pixels, except where it paints over them or has another size.
    const resized = change.size.width !== next.size.width || change.size.height !== next.size.height;
    const kept = change.patches.filter(
      (old) => !resized && !next.patches.some((patch) => contains(patch, old)),
    );
    this.#entries = this.#entries.flatMap((entry): Entry[] => {
      if (entry.kind !== 'change' || (entry.change !== change && entry.change !== next)) return [entry];
      return entry.change === change
        ? []
        : [{ ...entry, change: { ...next, patches: [...kept, ...next.patches] } }];
    });
    this.skipped++;
    return true;
  }
}
