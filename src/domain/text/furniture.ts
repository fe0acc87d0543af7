/** Ink, column after column, with one row of margin at the top and one at the bottom. */
interface Sheet {
  readonly ink: Uint8Array;
  readonly width: number;
  readonly height: number;
}

/** In heights. Longer than any stroke of a letter, and than the two underscores of `__init__`. */
const MIN_UNDERLINE_LENGTH = 2;

/** Wipes what is drawn among letters but is not text: borders, underlines, carets, bits of other lines. */
export function wipeFurniture(sheet: Sheet, strong: number): void {
  wipeIntruders(sheet, strong);
  wipeFrame(sheet);
  wipeSides(sheet, strong);
  wipeUnderlines(sheet, strong);
}

/** Strong ink in the margin belongs to a border that passes through, or to the line above or below. */
function wipeIntruders({ ink, width, height }: Sheet, strong: number): void {
  for (let start = 0; start < width * height; start += height) {
    const top = ink[start] ?? 0;
    const bottom = ink[start + height - 1] ?? 0;
    if (top === 0 && bottom === 0) continue;
    const middle = ink[start + (height >> 1)] ?? 0;
    if ((top === middle || bottom === middle) && middle > 0 && isEven(ink, start + 1, start + height - 1)) {
      ink.fill(0, start, start + height);
      continue;
    }
    if (top >= strong || top > (ink[start + 1] ?? 0)) ink[start] = 0;
    if (bottom >= strong || bottom > (ink[start + height - 2] ?? 0)) ink[start + height - 1] = 0;
  }
}

/** The outline of a small button, whose sides are no taller than a bracket and so pass for part of its label. */
function wipeFrame({ ink, width, height }: Sheet): void {
  const isRule = (y: number): boolean => {
    for (let x = height >> 1; x < width - (height >> 1); x++) if (ink[x * height + y] === 0) return false;
    return true;
  };
  if (width < 1.5 * height || height < 12) return;
  let top = Math.floor(0.35 * height);
  let bottom = Math.ceil(0.65 * height);
  while (top >= 0 && !isRule(top)) top--;
  while (top >= 0 && bottom < height && !isRule(bottom)) bottom++;
  if (top < 0 || bottom >= height || bottom - top < 10) return;
  for (let start = 0; start < width * height; start += height)
    ink.fill(0, start, start + top + 1).fill(0, start + bottom, start + height);
  // The sides, and the corners that curve into them, reach the rules as no letter does.
  for (let x = 0; x < width; x++) {
    const start = x * height;
    const isNearEnd = x < height || x >= width - height;
    if (isNearEnd && ink[start + top + 2] !== 0 && ink[start + bottom - 2] !== 0)
      ink.fill(0, start, start + height);
    else if (isNearEnd && ink[start + top + 2] === 0 && ink[start + bottom - 2] === 0)
      ink.fill(0, start + top, start + top + 2).fill(0, start + bottom - 1, start + bottom);
  }
}

/** Bars at the ends of a line that overtop its letters above and below: the sides of a button or a field. */
function wipeSides({ ink, width, height }: Sheet, strong: number): void {
  if (height < 12 || width < height) return;
  for (let start = 6 * height; start < (width - 6) * height; start += height)
    if ((ink[start + 2] ?? 0) >= strong || (ink[start + height - 3] ?? 0) >= strong) return;
  for (const x of [2, 3, width - 4, width - 3])
    if (ink[x * height + 2] !== 0 && isEven(ink, x * height + 2, (x + 1) * height - 2))
      ink.fill(0, x * height, (x + 1) * height);
}

function isEven(ink: Uint8Array, from: number, to: number): boolean {
  for (let at = from + 1; at < to; at++) if (ink[at] !== ink[from]) return false;
  return true;
}

function wipeUnderlines({ ink, width, height }: Sheet, strong: number): void {
  const long = MIN_UNDERLINE_LENGTH * (height - 2);
  for (let y = Math.ceil(0.65 * height); y < height; y++) {
    let level = 0;
    for (let x = 0, run = 0, before = 0; x < width && level === 0; x++) {
      const value = ink[x * height + y] ?? 0;
      run = value > 0 && value === before ? run + 1 : 1;
      before = value;
      if (run >= long) level = value;
    }
    if (level === 0) continue;
    // Browsers break an underline around descenders, so whatever hangs from nothing in this row goes.
    for (let at = y; at < width * height; at += height) {
      const crosses = y + 1 < height && (ink[at + 1] ?? 0) > 0;
      if ((ink[at - 1] ?? 0) < strong / 2 || (ink[at] === level && !crosses)) ink[at] = 0;
    }
  }
}

/** The rows that each column's ink spans. */
export interface Extents {
  readonly tops: Int16Array;
  readonly bottoms: Int16Array;
}

/**
 * Wipes a bar caret or a hollow block caret, and says whether there was one. Unlike `l` and `|`, a caret
 * has crisp sides, rises above every letter, and sinks below the baseline as far as any of them.
 */
export function wipeCaret(sheet: Sheet, { tops, bottoms }: Extents, baseline: number): boolean {
  const { ink, width, height } = sheet;
  let top = height;
  let bottom = 0;
  for (let x = 0; x < width; x++) {
    top = Math.min(top, tops[x] ?? 0);
    bottom = Math.max(bottom, bottoms[x] ?? 0);
  }
  if (bottom <= baseline) return false;
  const from = tops.indexOf(top);
  const to = tops.lastIndexOf(top) + 1;
  const level = ink[from * height + top] ?? 0;
  const isBar = (x: number): boolean => {
    let same = 0;
    if (tops[x] !== top || (bottoms[x] ?? 0) < bottom - 1) return false;
    for (let y = top; y < bottom; y++) if (Math.abs((ink[x * height + y] ?? 0) - level) <= level / 8) same++;
    return same >= bottom - top - 1;
  };
  if (to - from > 0.7 * (bottom - top) || !isBar(from) || !isBar(to - 1)) return false;
  for (let x = from; x < to; x++) if (ink[x * height + top] !== level) return false;
  const bars = Array.from({ length: to - from }, (_, index) => isBar(from + index));
  for (let x = from; x < to; x++) {
    for (let y = top; y < bottom; y++) {
      // A stroke that passes under the caret is mended from both sides of it.
      const mended = Math.min(ink[(from - 1) * height + y] ?? 0, ink[to * height + y] ?? 0);
      if (bars[x - from] || y === top || y === bottom - 1) ink[x * height + y] = mended;
    }
  }
  return true;
}
