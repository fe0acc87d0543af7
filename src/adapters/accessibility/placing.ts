import type { Target } from '../../domain/elements/walk.ts';
import type { Rect } from '../../domain/pixels/rect.ts';

/** Turns a toolkit's box into pixels from the top left of the window's frame. */
export type Placing = (box: Rect) => Rect;

/** Desktops scale in steps of 5%. */
const SCALE_STEPS = 20;

function misfit(root: Rect, real: Rect): number {
  const scale = Math.round((real.width / root.width) * SCALE_STEPS) / SCALE_STEPS;
  return Math.abs(root.width * scale - real.width) + Math.abs(root.height * scale - real.height);
}

/**
 * Toolkits differ in their units, in whether a window has its title bar, and in whether they know where it is.
 * So the window's own box, `root`, is fitted to the place where the window really is.
 */
export function placingOf(root: Rect, { bounds, frame, scale: density }: Target): Placing {
  const real = misfit(root, frame) < misfit(root, bounds) ? frame : bounds;
  const scale = Math.round((real.width / root.width) * SCALE_STEPS) / SCALE_STEPS;
  return ({ x, y, width, height }) => ({
    x: Math.round(((x - root.x) * scale + real.x - frame.x) * density),
    y: Math.round(((y - root.y) * scale + real.y - frame.y) * density),
    width: Math.round(width * scale * density),
    height: Math.round(height * scale * density),
  });
}
