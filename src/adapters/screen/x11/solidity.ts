import { overlaps, type Rect } from '../../../domain/pixels/rect.ts';
import type { Connection } from './connection.ts';
import { geometryOf } from './windows.ts';

const FULLY_OPAQUE = 0xffffffff;
const DEPTH_WITH_ALPHA = 32;

interface Placed {
  readonly id: number;
  readonly box: Rect;
}

async function isShaped(x: Connection, id: number): Promise<boolean> {
  const shape = await x.extension('shape');
  if (!shape) return false;
  shape.SelectInput(id, 1);
  return (await x.request<{ boundingShaped: boolean }>((_, done) => shape.QueryExtents(id, done)))
    .boundingShaped;
}

async function traitsOf(x: Connection, id: number): Promise<Record<'shaped' | 'faded' | 'alpha', boolean>> {
  const [shaped, [opacity = FULLY_OPAQUE], { depth }] = await Promise.all([
    isShaped(x, id),
    x.numbers(id, '_NET_WM_WINDOW_OPACITY'),
    geometryOf(x, id),
  ]);
  return { shaped, faded: opacity !== FULLY_OPAQUE, alpha: depth === DEPTH_WITH_ALPHA };
}

/** What a window with an alpha channel declares to be opaque. */
async function opaqueRegion(x: Connection, { id, box }: Placed): Promise<Rect[]> {
  const numbers = await x.numbers(id, '_NET_WM_OPAQUE_REGION');
  const rects = Array.from({ length: numbers.length >> 2 }, (_, index) => {
    const [left = 0, top = 0, width = 0, height = 0] = numbers.slice(index * 4);
    return { x: box.x + (left | 0), y: box.y + (top | 0), width, height };
  });
  return overlaps(rects, [box]);
}

/** The parts of a frame, and of the window in it, through which nothing behind can show. */
export async function solidParts(
  x: Connection,
  frame: Placed,
  window: Placed,
  composited: boolean,
): Promise<Rect[]> {
  const [outer, inner] = await Promise.all([traitsOf(x, frame.id), traitsOf(x, window.id)]);
  if (outer.faded || inner.faded || inner.shaped) return [];
  if (composited && inner.alpha) return opaqueRegion(x, window);
  // A frame is shaped or see-through for the sake of its own corners and shadow.
  return outer.shaped || (composited && outer.alpha) ? [window.box] : [frame.box];
}
