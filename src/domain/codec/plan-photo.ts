import { contains, intersect, type Rect, subtract } from '../pixels/rect.ts';
import { addToAlbum } from './album.ts';
import type { ChainState } from './chain-state.ts';
import { changedPart } from './changed-part.ts';
import type { Copy, Image, Operation } from './format.ts';
import { type Screen, wholeSurface } from './surface.ts';

/** Keeps buffers small, and lets the decoder skip hidden slices. Smaller slices begin to cost bytes. */
const SLICE_PIXELS = 2 ** 17;

/**
 * A region may take in an unchanged edge of a photo, which its drawing paints over. Those pixels are too dear
 * to store again, so they are copied back. The state's previous frame already has this frame's `copies`.
 */
export function planPhoto(
  state: ChainState,
  frame: number,
  screen: Screen,
  copies: readonly Copy[],
  photo: Rect,
): Operation[] {
  const fresh = frame === 0 ? photo : changedPart(screen, wholeSurface(state.previous, state), photo);
  const restored = (fresh ? subtract(photo, fresh) : [photo]).flatMap((rect) => restore(rect, frame, copies));
  if (!fresh) return restored;
  addToAlbum(state, frame, screen, fresh);
  return [...restored, ...photoOperations(fresh)];
}

export function photoOperations({ x, y, width, height }: Rect): Image[] {
  const rows = Math.ceil(SLICE_PIXELS / width);
  return Array.from({ length: Math.ceil(height / rows) }, (_, slice) => ({
    kind: 'photo',
    rect: { x, y: y + slice * rows, width, height: Math.min(rows, height - slice * rows) },
  }));
}

function restore(rect: Rect, frame: number, copies: readonly Copy[]): Copy[] {
  const moved = copies.flatMap((copy): Copy[] => {
    const part = intersect(copy.rect, rect);
    return part ? [{ ...copy, rect: part }] : [];
  });
  const isCovered = moved.some((copy) => contains(copy.rect, rect));
  return isCovered ? moved : [{ kind: 'copy', rect, frame: frame - 1, dx: 0, dy: 0 }, ...moved];
}
