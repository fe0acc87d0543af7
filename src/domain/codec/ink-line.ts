import type { Rect } from '../pixels/rect.ts';
import { MAX_COLUMN_HEIGHT } from './format.ts';
import { mix } from './hash.ts';
import { indexOf, type Surface } from './surface.ts';

/** Letters fill about half of the box around them, while a button or a photo fills nearly all of it. */
const MIN_SOLID_SHARE = 0.85;
/** Bars and frames repeat most of their columns; photos repeat almost none. */
const MIN_REPEATED_SHARE = 0.25;
/** No legible line of text is lower. */
export const MIN_LINE_HEIGHT = 8;
/** More than lie inside one large letter, such as an O. */
const MIN_STRADDLING_COLUMNS = 24;

/**
 * A strip no taller than a line of text, seen as columns that are trimmed to their ink. A shape is a run of
 * columns between blank ones: a letter, a few letters that touch, or an icon.
 */
export class InkLine {
  /** For each column of the strip: its first row of ink on the screen, its height (0 if blank), its hash. */
  readonly tops: Int32Array;
  readonly heights: Int32Array;
  readonly hashes: Int32Array;
  /** The row on which most shapes end. Shapes are stored relative to it, so they match from line to line. */
  baseline = 0;
  /** Where the strip starts on the screen. */
  x = 0;
  /** False if little of the strip is background, which suggests that it has another background or none. */
  looksLikeText = true;
  hasRepeats = false;
  readonly #screen: Surface;
  readonly #votes = new Int32Array(MAX_COLUMN_HEIGHT + 1);

  constructor(screen: Surface, widest: number) {
    this.#screen = screen;
    this.tops = new Int32Array(widest);
    this.heights = new Int32Array(widest);
    this.hashes = new Int32Array(widest);
  }

  scan(rect: Rect, background: number): void {
    const { words, stride } = this.#screen;
    const { tops, heights, hashes } = this;
    const { width, height } = rect;
    const corner = indexOf(this.#screen, rect.x, rect.y);
    const votes = this.#votes.fill(0);
    let shapeBottom = 0;
    let ink = 0;
    let repeats = 0;
    let lastHash = 0;
    for (let column = 0; column < width; column++) {
      const start = corner + column;
      let top = 0;
      while (top < height && words[start + top * stride] === background) top++;
      if (top === height) {
        heights[column] = 0;
        votes[shapeBottom] = (votes[shapeBottom] ?? 0) + 1;
        shapeBottom = 0;
        continue;
      }
      let bottom = height;
      while (bottom > top + 1 && words[start + (bottom - 1) * stride] === background) bottom--;
      let hash = 0;
      for (let row = top; row < bottom; row++) hash = mix(hash, words[start + row * stride] ?? 0);
      tops[column] = rect.y + top;
      heights[column] = bottom - top;
      hashes[column] = hash;
      ink += bottom - top;
      if (hash === lastHash) repeats++;
      lastHash = hash;
      if (bottom > shapeBottom) shapeBottom = bottom;
    }
    votes[shapeBottom] = (votes[shapeBottom] ?? 0) + 1;
    let best = 1;
    for (let row = 2; row <= height; row++) if ((votes[row] ?? 0) > (votes[best] ?? 0)) best = row;
    this.baseline = rect.y + best;
    this.x = rect.x;
    this.looksLikeText = ink < width * height * MIN_SOLID_SHARE;
    this.hasRepeats = repeats >= width * MIN_REPEATED_SHARE;
  }

  /**
   * The columns in which the strip holds two lines, one above the other, if there are any. An avatar or an icon
   * beside two lines leaves no blank row across the whole strip.
   */
  twoLines(rect: Rect, background: number): Rect | undefined {
    const { words } = this.#screen;
    const { tops, heights } = this;
    let best: Rect | undefined;
    let most = MIN_STRADDLING_COLUMNS;
    for (let y = rect.y + MIN_LINE_HEIGHT; y < rect.y + rect.height - MIN_LINE_HEIGHT; y += 2) {
      const start = indexOf(this.#screen, rect.x, y);
      let from = 0;
      let straddling = 0;
      for (let column = 0; column <= rect.width; column++) {
        if (column < rect.width && words[start + column] === background) {
          const top = tops[column] ?? 0;
          if (top + MIN_LINE_HEIGHT / 2 < y && top + (heights[column] ?? 0) > y) straddling++;
          continue;
        }
        if (straddling > most) {
          most = straddling;
          best = { ...rect, x: rect.x + from, width: column - from };
        }
        from = column + 1;
        straddling = 0;
      }
    }
    return best;
  }

  /** The rectangle around these columns, if their ink nearly fills it. */
  solidBox(from: number, to: number): Rect | undefined {
    let top = this.tops[from] ?? 0;
    let bottom = top;
    let ink = 0;
    for (let column = from; column < to; column++) {
      const start = this.tops[column] ?? 0;
      const height = this.heights[column] ?? 0;
      top = Math.min(top, start);
      bottom = Math.max(bottom, start + height);
      ink += height;
    }
    const box = { x: this.x + from, y: top, width: to - from, height: bottom - top };
    return ink >= box.width * box.height * MIN_SOLID_SHARE ? box : undefined;
  }
}
