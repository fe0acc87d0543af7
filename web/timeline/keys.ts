import { useLayoutEffect } from 'preact/hooks';
import { show } from './moves.ts';
import type { Position } from './position.ts';
import { ZOOM_STEP, type Zoom } from './zoom.ts';

/** Frames in a step with Shift. */
const STRIDE = 10;

/** The first frame of the next run of one window, or of this run or the last. */
function nextWindow({ monitor: { frames }, index }: Position, direction: 1 | -1): number {
  const beginsRun = (at: number): boolean =>
    frames[at]?.app !== frames[at - 1]?.app || frames[at]?.title !== frames[at - 1]?.title;
  let at = index + direction;
  while (at > 0 && at < frames.length && !beginsRun(at)) at += direction;
  return at;
}

/** Away from the slider, the keys that scroll are left to do that. */
function indexAfter(
  { key, shiftKey }: KeyboardEvent,
  position: Position,
  isOnSlider: boolean,
): number | undefined {
  const [back, forward] = [
    position.index - (shiftKey ? STRIDE : 1),
    position.index + (shiftKey ? STRIDE : 1),
  ];
  const anywhere = { ArrowLeft: back, ArrowRight: forward };
  const moves: Record<string, number> = isOnSlider
    ? {
        ...{ ...anywhere, ArrowDown: back, ArrowUp: forward, Home: 0, End: Number.POSITIVE_INFINITY },
        ...{ PageDown: nextWindow(position, -1), PageUp: nextWindow(position, 1) },
      }
    : anywhere;
  return moves[key];
}

export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
}

/** Goes to a frame of the same monitor, or to the nearer end. */
export function stepTo({ monitor: { frames } }: Position, index: number): void {
  const frame = frames[Math.min(Math.max(index, 0), frames.length - 1)];
  if (frame) show({ kind: 'frame', id: frame.id }, 'step');
}

/** The keys that scrub and zoom. They work anywhere but in a field. */
export function useScrubbingKeys(position: Position, zoom: Zoom): void {
  useLayoutEffect(() => {
    const zooms: Record<string, () => void> = {
      '+': () => zoom.scale(1 / ZOOM_STEP, position.at),
      '=': () => zoom.scale(1 / ZOOM_STEP, position.at),
      '-': () => zoom.scale(ZOOM_STEP, position.at),
      '0': zoom.fit,
    };
    const onKey = (event: KeyboardEvent): void => {
      if (isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      const isOnSlider = event.target instanceof Element && event.target.role === 'slider';
      const isSelecting = event.shiftKey && getSelection()?.isCollapsed === false;
      if (isSelecting && !isOnSlider) return;
      zooms[event.key]?.();
      const index = indexAfter(event, position, isOnSlider);
      if (index === undefined) return;
      event.preventDefault();
      stepTo(position, index);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
}
