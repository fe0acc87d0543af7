/** Paints the visible pieces of a drawing or an image into the wanted frame. */
import type { Rect } from '../pixels/rect.ts';
import { type Dictionary, HEIGHT_BITS, HEIGHT_MASK } from './dictionary.ts';
import {
  type Drawing,
  MAX_COLUMN_HEIGHT,
  MAX_GAP,
  OPAQUE,
  TAG_BITS,
  TAG_COLOUR,
  TAG_MASK,
  TAG_MOVE_X,
  TAG_MOVE_Y,
  TAG_WIDTH,
  unfoldSign,
} from './format.ts';
import { copyRect, indexOf, type Surface, surfaceAt, viewFrom } from './surface.ts';
import type { Piece } from './trace.ts';
import type { WorkLimit } from './work-limit.ts';

/** A column starts within a signed byte of the pen. */
const REACH_ABOVE = 128;
const REACH_BELOW = 127 + MAX_COLUMN_HEIGHT;
/** A loop beats a call to `fill` on narrower rows. */
const MIN_NATIVE_FILL = 16;

/** A piece's edges, and the index at which 0, 0 of its frame would fall in the wanted one. */
interface Clip {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly origin: number;
}

export class Painter {
  readonly #target: Surface;
  readonly #dictionary: Dictionary;
  readonly #limit: WorkLimit;

  constructor(target: Surface, dictionary: Dictionary, limit: WorkLimit) {
    this.#target = target;
    this.#dictionary = dictionary;
    this.#limit = limit;
  }

  /** `words` holds the pixels of `bounds`, row after row. */
  paintImage(words: Int32Array, bounds: Rect, pieces: readonly Piece[]): void {
    const image = surfaceAt(words, 0, bounds);
    for (const { rect, dx, dy } of pieces) {
      copyRect(image, viewFrom(this.#target, dx, dy), rect);
    }
  }

  paintDrawing({ rect, background, length }: Drawing, first: number, pieces: readonly Piece[]): void {
    const { instructions, shapeStarts } = this.#dictionary;
    const clips = pieces.map(({ rect: { x, y, width, height }, dx, dy }): Clip => {
      return { left: x, top: y, right: x + width, bottom: y + height, origin: indexOf(this.#target, dx, dy) };
    });
    for (const clip of clips) this.#fill(clip, rect.x, rect.y, rect.width, rect.height, background);
    let { x, y } = rect;
    let cursor = x;
    let colour = OPAQUE;
    let width = 0;
    let near: Clip[] | undefined;
    for (let at = first; at < first + length; at++) {
      const instruction = instructions[at] ?? 0;
      const tag = instruction & TAG_MASK;
      const value = instruction >> TAG_BITS;
      if (tag <= MAX_GAP) {
        near ??= this.#clipsNear(clips, y);
        const left = cursor + tag;
        const firstColumn = shapeStarts[value] ?? 0;
        cursor = left + (shapeStarts[value + 1] ?? 0) - firstColumn;
        this.#limit.spend(near.length);
        for (const clip of near) {
          if (left < clip.right && cursor > clip.left) this.#stamp(clip, firstColumn, left, cursor, y);
        }
      } else if (tag === TAG_MOVE_X) {
        x += unfoldSign(value);
        cursor = x;
      } else if (tag === TAG_MOVE_Y) {
        y += unfoldSign(value);
        cursor = x;
        near = undefined;
      } else if (tag === TAG_COLOUR) {
        colour = OPAQUE | value;
      } else if (tag === TAG_WIDTH) {
        width = value;
      } else {
        this.#limit.spend(clips.length);
        for (const clip of clips) this.#fill(clip, x, y, width, value, colour);
      }
    }
  }

  #clipsNear(clips: readonly Clip[], y: number): Clip[] {
    this.#limit.spend(clips.length);
    return clips.filter(({ top, bottom }) => top < y + REACH_BELOW && bottom > y - REACH_ABOVE);
  }

  #fill(clip: Clip, x: number, y: number, width: number, height: number, colour: number): void {
    const { words, stride } = this.#target;
    const left = Math.max(x, clip.left);
    const count = Math.min(x + width, clip.right) - left;
    const top = Math.max(y, clip.top);
    const bottom = Math.min(y + height, clip.bottom);
    if (count <= 0 || bottom <= top) return;
    this.#limit.spend(count * (bottom - top));
    for (let row = top; row < bottom; row++) {
      const start = clip.origin + row * stride + left;
      if (count >= MIN_NATIVE_FILL) words.fill(colour, start, start + count);
      else for (let at = start; at < start + count; at++) words[at] = colour;
    }
  }

  #stamp(clip: Clip, firstColumn: number, left: number, right: number, y: number): void {
    const { columns, tops, pixels } = this.#dictionary;
    const { words, stride } = this.#target;
    const end = Math.min(right, clip.right);
    let steps = 0;
    for (let x = Math.max(left, clip.left); x < end; x++, steps++) {
      const span = columns[firstColumn + x - left] ?? 0;
      const top = y + (tops[firstColumn + x - left] ?? 0);
      const from = Math.max(top, clip.top);
      const to = Math.min(top + (span & HEIGHT_MASK), clip.bottom);
      let source = (span >> HEIGHT_BITS) + from - top;
      let at = clip.origin + from * stride + x;
      for (let row = from; row < to; row++, at += stride, steps++) words[at] = pixels[source++] ?? 0;
    }
    this.#limit.spend(steps);
  }
}
