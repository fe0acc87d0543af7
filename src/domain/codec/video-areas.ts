/** The parts of a frame that may be stored lossily. */
import { area, intersect, type Rect, subtract } from '../pixels/rect.ts';
import { OPAQUE } from './format.ts';
import { indexOf, type Surface } from './surface.ts';

/** Below this, a JPEG's own tables outweigh what it saves. */
const MIN_VIDEO_AREA = 32 * 32;
/** More than a video call's grid. Any further areas are stored exactly. */
const MAX_VIDEO_AREAS = 64;

/** Inside the frame, and not overlapping. */
export function usableVideoAreas(marked: readonly Rect[], bounds: Rect): Rect[] {
  const areas: Rect[] = [];
  for (const rect of marked) {
    const inside = intersect(rect, bounds);
    if (inside && areas.length < MAX_VIDEO_AREAS) {
      areas.push(...outside([inside], areas).filter((part) => area(part) >= MIN_VIDEO_AREA));
    }
  }
  return areas;
}

export function outside(rects: readonly Rect[], holes: readonly Rect[]): readonly Rect[] {
  return holes.reduce((parts, hole) => parts.flatMap((part) => subtract(part, hole)), rects);
}

/** Ignores alpha, so that a paused video is not stored again. */
export function videoDiffers(screen: Surface, previous: Surface, rect: Rect): boolean {
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    const start = indexOf(screen, rect.x, y);
    for (let at = start; at < start + rect.width; at++) {
      if ((((screen.words[at] ?? 0) ^ (previous.words[at] ?? 0)) & ~OPAQUE) !== 0) return true;
    }
  }
  return false;
}

/** With no alpha, these pixels are never copied, and they count as changed once they must be exact. */
export function rememberAsLossy(screen: Surface, previous: Surface, rect: Rect): void {
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    const start = indexOf(screen, rect.x, y);
    for (let at = start; at < start + rect.width; at++)
      previous.words[at] = (screen.words[at] ?? 0) & ~OPAQUE;
  }
}
