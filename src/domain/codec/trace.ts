/**
 * Follows the wanted frame back through its chain, to the drawings and images that its pixels came from.
 * No frame in between is ever built, and what was painted over is never decoded.
 */
import { intersect, type Rect, type Size, shift, subtract, whole } from '../pixels/rect.ts';
import { DamagedPictureError } from './damaged-picture.ts';
import type { Drawing, Image, Operation } from './format.ts';
import type { WorkLimit } from './work-limit.ts';

/** A rectangle of an earlier frame, which is seen in the wanted frame when moved by `dx`, `dy`. */
export interface Piece {
  readonly rect: Rect;
  readonly dx: number;
  readonly dy: number;
}

/** The cost of making a piece. It also bounds how many of them are ever in memory. */
const STEPS_PER_PIECE = 256;

/** `frames` holds the operations of each frame of the chain. The pieces cover the last frame exactly once. */
export function tracePieces(
  frames: readonly (readonly Operation[])[],
  size: Size,
  limit: WorkLimit,
): Map<Drawing | Image, Piece[]> {
  const visible = new Map<Drawing | Image, Piece[]>();
  const copied: Piece[][] = frames.map(() => []);
  const open: Piece[] = [{ rect: whole(size), dx: 0, dy: 0 }];
  for (let frame = frames.length - 1; frame >= 0; frame--) {
    for (const piece of copied[frame] ?? []) open.push(piece);
    for (const operation of frames[frame]?.toReversed() ?? []) {
      const pieces = takePieces(open, operation.rect, limit);
      if (operation.kind === 'copy') {
        const { dx, dy } = operation;
        for (const piece of pieces) {
          copied[operation.frame]?.push({
            rect: shift(piece.rect, dx, dy),
            dx: piece.dx - dx,
            dy: piece.dy - dy,
          });
        }
      } else if (pieces.length > 0) {
        visible.set(operation, pieces);
      }
    }
  }
  if (open.length > 0) throw new DamagedPictureError('its key frame has a hole');
  return visible;
}

/** Removes from `open` whatever lies inside `area`, and returns it. */
function takePieces(open: Piece[], area: Rect, limit: WorkLimit): Piece[] {
  const taken: Piece[] = [];
  limit.spend(open.length);
  for (let at = open.length - 1; at >= 0; at--) {
    const piece = open[at];
    const rect = piece && intersect(piece.rect, area);
    if (!piece || !rect) continue;
    limit.spend(STEPS_PER_PIECE);
    const { dx, dy } = piece;
    taken.push({ rect, dx, dy });
    const last = open.pop();
    if (last && at < open.length) open[at] = last;
    for (const rest of subtract(piece.rect, rect)) open.push({ rect: rest, dx, dy });
  }
  return taken;
}
