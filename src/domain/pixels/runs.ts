import { type Bitmap, pixelWords } from './bitmap.ts';
import { area, type Rect } from './rect.ts';

/**
 * An area's pixels with repeats left out. A page of text shrinks about tenfold, which is what makes a frame cheap to
 * send between processes and to queue. Row after row, a count n is followed by n pixels, and a count -n by one pixel
 * that stands n times.
 */
export interface RunPatch extends Rect {
  readonly runs: Int32Array;
}

/** Shorter repeats save nothing over the two counts that they cost. */
const SHORTEST_RUN = 4;
/** Enough for a whole 1080p page of text. A picture that needs more gets memory of its own, which is not kept. */
const scratch = new Int32Array(512 * 1024);

function packRow(words: Int32Array, from: number, to: number, out: Int32Array, start: number): number {
  let length = start;
  let counter = -1;
  for (let at = from; at < to; ) {
    const colour = words[at] ?? 0;
    let end = at + 1;
    while (end < to && words[end] === colour) end++;
    if (end - at >= SHORTEST_RUN) {
      out[length++] = at - end;
      out[length++] = colour;
      counter = -1;
    } else {
      if (counter < 0) counter = length++;
      for (let repeat = at; repeat < end; repeat++) out[length++] = colour;
      out[counter] = length - counter - 1;
    }
    at = end;
  }
  return length;
}

export function toRuns(bitmap: Bitmap, rect: Rect): RunPatch {
  const words = pixelWords(bitmap);
  let out = scratch;
  let length = 0;
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    // A row never takes more than its pixels and one count.
    if (length + rect.width + 1 > out.length) {
      const larger = new Int32Array(area(rect) + rect.height);
      larger.set(out.subarray(0, length));
      out = larger;
    }
    const from = y * bitmap.width + rect.x;
    length = packRow(words, from, from + rect.width, out, length);
  }
  const runs = out === scratch ? out.slice(0, length) : out.subarray(0, length);
  return { x: rect.x, y: rect.y, width: rect.width, height: rect.height, runs };
}

export function pasteRuns(target: Bitmap, { x, y, width, height, runs }: RunPatch): void {
  const words = pixelWords(target);
  let read = 0;
  for (let row = y; row < y + height; row++) {
    let at = row * target.width + x;
    for (const rowEnd = at + width; at < rowEnd; ) {
      const count = runs[read++] ?? width;
      if (count > 0) {
        for (const end = at + count; at < end; ) words[at++] = runs[read++] ?? 0;
      } else {
        const colour = runs[read++] ?? 0;
        for (const end = at - count; at < end; ) words[at++] = colour;
      }
    }
  }
}
