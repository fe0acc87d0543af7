import { area, overlaps, type Rect, sameSize, subtractAll, totalArea } from '../pixels/rect.ts';
import type { PlacedWindow } from '../screen/layout.ts';
import type { Change } from '../screen/look.ts';
import type { Tree, WindowTree } from './tree.ts';

/** What accessibility adds to a frame. */
export interface Structure {
  /** As they were read, with their secrets. */
  readonly trees: readonly WindowTree[];
  /** By window, and without secrets. */
  readonly urls: ReadonlyMap<number, string>;
}

/** No toolkit tells of scrolling, so more repainting than a button's highlight, as a share of the window, ends a tree. */
const HARMLESS_REPAINT = 0.005;

/** How many of a window's pixels a frame changed, outside video and the windows above. */
export function repaintOf({ panes, patches, video }: Change, windowId: number): number {
  const place = panes.findIndex((pane) => pane.windowId === windowId);
  const boxes: Rect[] = panes.slice(0, place + 1).map(({ box }) => box);
  return totalArea(overlaps(patches, subtractAll(boxes.splice(-1), [...boxes, ...video])));
}

/** What was last read of a window under one title and size, and whether it can still be true. */
export class HeldTree {
  window: PlacedWindow;
  url: string | undefined;
  /** When its last walk began. */
  readAt = 0;
  #tree: Tree | undefined;
  #repainted = 0;
  /** It was drawn on, and its application has not been asked since whether anything changed. */
  #doubted = false;

  constructor(window: PlacedWindow) {
    this.window = window;
  }

  get tree(): Tree | undefined {
    const { frame, scale } = this.window;
    const isTrue = !this.#doubted && this.#repainted <= area(frame) * scale ** 2 * HARMLESS_REPAINT;
    return isTrue ? this.#tree : undefined;
  }

  follows({ title, frame, scale }: PlacedWindow): boolean {
    return title === this.window.title && scale === this.window.scale && sameSize(frame, this.window.frame);
  }

  repainted(pixels: number): void {
    this.#repainted += pixels;
    this.#doubted ||= pixels > 0;
  }

  /** Takes in when the application last told of a change. */
  heard(changedAt: number): void {
    if (changedAt > this.readAt) this.#tree = undefined;
    this.#doubted = false;
  }

  /** Gives what takes the walk's result. Whatever is drawn meanwhile counts against that. */
  beginWalk(now: number): (tree: Tree) => void {
    this.#tree = undefined;
    this.#repainted = 0;
    this.readAt = now;
    return (tree) => {
      this.#tree = tree;
    };
  }
}
