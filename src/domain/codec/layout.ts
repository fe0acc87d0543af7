/**
 * Takes a rectangle of the screen apart into fills, lines of shapes and photos, by cutting it along blank rows
 * and columns again and again. A poor cut costs bytes and nothing else: every part is stored exactly.
 *
 *     ┌────┬──────────┐
 *     │ ▪▪ │ ▪▪▪ ▪▪▪▪ │   first the panes, then each pane's lines, then each line's shapes
 *     │ ▪  │ ▪▪ ▪▪▪   │
 *     └────┴──────────┘
 */
import { area, type Rect, subtract } from '../pixels/rect.ts';
import { type Axis, type Band, bandRect, MIXED, plainBands, repeatedBands } from './bands.ts';
import { countOf, type Dictionary, INSTRUCTIONS } from './dictionary.ts';
import { type Drawing, MAX_COLUMN_HEIGHT, MAX_GAP } from './format.ts';
import { InkLine, MIN_LINE_HEIGHT } from './ink-line.ts';
import { Pen } from './pen.ts';
import type { ShapeWriter } from './shape-writer.ts';
import type { Screen } from './surface.ts';
import { commonestColour, quietestRow, splitByTexture } from './texture.ts';

/** Real screens need about twelve levels. The limit bounds the time that a pathological one takes. */
const MAX_DEPTH = 24;
/** Wider than a space between words, so that a line keeps one baseline. */
const MIN_COLUMN_GAP = MAX_GAP + 1;
/** Two equal rows occur inside a line of text; three rarely do. */
const MIN_REPEATED_ROWS = 3;
/** More bands of columns than this are a gradient, which is slow to paint one column at a time. */
const MAX_COLUMN_BANDS = 256;
/** The background of even dense, bold text covers more than this share. */
const MIN_BACKGROUND_SHARE = 0.25;
/** Anything smaller is an icon or an avatar, which recurs, and so is better off in the dictionary. */
const MIN_PHOTO_AREA = 64 * 64;
/** A wider shape may be a button, a selection or inline code: text on a background of its own. */
const MIN_BOX_WIDTH = 24;
/** Two lines of small text and the gap between them. */
const MIN_TWO_LINE_HEIGHT = 26;

export interface Layout {
  readonly drawing: Drawing;
  /** The parts that the drawing leaves out. */
  readonly photos: readonly Rect[];
}

export function layOut(screen: Screen, rect: Rect, dictionary: Dictionary, shapes: ShapeWriter): Layout {
  const first = countOf(dictionary, INSTRUCTIONS);
  const background = commonestColour(screen, rect).colour;
  const cutter = new Cutter(screen, rect, new Pen(dictionary, rect), shapes);
  cutter.draw(rect, background, 0);
  const length = countOf(dictionary, INSTRUCTIONS) - first;
  return { drawing: { kind: 'drawing', rect, background, length }, photos: cutter.photos };
}

class Cutter {
  readonly photos: Rect[] = [];
  readonly #screen: Screen;
  readonly #pen: Pen;
  readonly #shapes: ShapeWriter;
  readonly #line: InkLine;

  constructor(screen: Screen, rect: Rect, pen: Pen, shapes: ShapeWriter) {
    this.#screen = screen;
    this.#pen = pen;
    this.#shapes = shapes;
    this.#line = new InkLine(screen, rect.width);
  }

  /** `rect` is already painted in `background`. It has no blank lanes along `justCut`. */
  draw(rect: Rect, background: number, depth: number, justCut?: Axis): void {
    const screen = this.#screen;
    const tall = rect.height > MAX_COLUMN_HEIGHT;
    if (depth < MAX_DEPTH) {
      if (justCut !== 'rows') {
        const rows = plainBands(screen, rect, 'rows', 1);
        if (this.#drawBands(rect, 'rows', rows, background, depth)) return;
      }
      if (justCut !== 'columns') {
        const columns = plainBands(screen, rect, 'columns', MIN_COLUMN_GAP, tall ? background : MIXED);
        if (
          columns.length <= MAX_COLUMN_BANDS &&
          this.#drawBands(rect, 'columns', columns, background, depth)
        ) {
          return;
        }
      }
    }
    if (tall) this.#drawBlock(rect, background, depth);
    else this.#drawLine(rect, background, depth);
  }

  /** False if the bands do not divide the rectangle. */
  #drawBands(rect: Rect, axis: Axis, bands: readonly Band[], inherited: number, depth: number): boolean {
    if (bands.length === 1 && bands[0]?.colour === MIXED) return false;
    const background = backgroundOf(bands, inherited);
    if (background !== inherited) this.#pen.fill(rect, background);
    for (const { start, length, colour } of bands) {
      if (colour === background) continue;
      const part = bandRect(rect, axis, start, length);
      if (colour === MIXED) this.draw(part, background, depth + 1, axis);
      else this.#pen.fill(part, colour);
    }
    return true;
  }

  /** Taller than a line, and with no blank row or column to cut along. */
  #drawBlock(rect: Rect, background: number, depth: number): void {
    const parts = depth < MAX_DEPTH ? this.#partsOf(rect) : undefined;
    if (parts) {
      for (const part of parts) this.draw(part, background, depth + 1);
      return;
    }
    const common = commonestColour(this.#screen, rect);
    if (common.share < MIN_BACKGROUND_SHARE && area(rect) >= MIN_PHOTO_AREA) {
      this.photos.push(rect);
      return;
    }
    for (let start = 0; start < rect.height; ) {
      const limit = start + MAX_COLUMN_HEIGHT;
      const end =
        limit >= rect.height ? rect.height : quietestRow(this.#screen, rect, start + MIN_LINE_HEIGHT, limit);
      this.draw(bandRect(rect, 'rows', start, end - start), background, depth + 1);
      start = end;
    }
  }

  #partsOf(rect: Rect): Rect[] | undefined {
    for (const axis of ['rows', 'columns'] as const) {
      const bands = repeatedBands(
        this.#screen,
        rect,
        axis,
        axis === 'rows' ? MIN_REPEATED_ROWS : MIN_COLUMN_GAP,
      );
      if (bands.length > 1) return bands.map(({ start, length }) => bandRect(rect, axis, start, length));
    }
    return splitByTexture(this.#screen, rect);
  }

  #drawLine(rect: Rect, inherited: number, depth: number): void {
    const line = this.#line;
    let background = inherited;
    line.scan(rect, background);
    if (!line.looksLikeText && rect.width >= MIN_BOX_WIDTH) {
      const common = commonestColour(this.#screen, rect);
      if (common.share < MIN_BACKGROUND_SHARE) {
        if (area(rect) >= MIN_PHOTO_AREA && !line.hasRepeats) {
          this.photos.push(rect);
          return;
        }
      } else if (common.colour !== background) {
        background = common.colour;
        this.#pen.fill(rect, background);
        line.scan(rect, background);
      }
    }
    const mayBeTwo = rect.height >= MIN_TWO_LINE_HEIGHT && depth < MAX_DEPTH;
    const twoLines = mayBeTwo ? line.twoLines(rect, background) : undefined;
    if (!twoLines) {
      this.#stampShapes(rect, background, depth);
      return;
    }
    for (const part of [twoLines, ...subtract(rect, twoLines)]) this.draw(part, background, depth + 1);
  }

  /** For the line that was scanned last. */
  #stampShapes(rect: Rect, background: number, depth: number): void {
    const line = this.#line;
    const boxes: Rect[] = [];
    for (let from = 0; from < rect.width; from++) {
      if (line.heights[from] === 0) continue;
      let to = from + 1;
      while (to < rect.width && line.heights[to] !== 0) to++;
      let shape = this.#shapes.find(line, from, to);
      const mayBeBox = shape < 0 && to - from >= MIN_BOX_WIDTH && depth < MAX_DEPTH;
      const box = mayBeBox ? line.solidBox(from, to) : undefined;
      if (box && area(box) < area(rect)) {
        boxes.push(box);
      } else {
        if (shape < 0) shape = this.#shapes.add(line, from, to);
        this.#pen.stamp(shape, rect.x + from, line.baseline, to - from);
      }
      from = to;
    }
    for (const box of boxes) this.draw(box, background, depth + 1);
  }
}

/** The colour of most plain lanes, if it covers enough of them to be worth painting first. */
function backgroundOf(bands: readonly Band[], inherited: number): number {
  const lanes = new Map<number, number>();
  let all = 0;
  for (const { length, colour } of bands) {
    all += length;
    if (colour !== MIXED) lanes.set(colour, (lanes.get(colour) ?? 0) + length);
  }
  let background = inherited;
  let most = Math.max(lanes.get(inherited) ?? 0, (all * MIN_BACKGROUND_SHARE) / 2);
  for (const [colour, count] of lanes) {
    if (count > most) {
      most = count;
      background = colour;
    }
  }
  return background;
}
