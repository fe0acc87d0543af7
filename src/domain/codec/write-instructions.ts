/** Stores a record's instructions, as repeats of earlier ones wherever words, lines or whole windows recur. */
import type { ByteWriter } from './bytes.ts';
import type { ChainState } from './chain-state.ts';
import { countOf, INSTRUCTIONS } from './dictionary.ts';
import { MAX_GAP, type Streams, TAG_BITS, TAG_MASK, TAG_REPEAT } from './format.ts';
import { hashRange, slotOf } from './hash.ts';

/** A repeat takes about four bytes, and an instruction a little over one. */
const MIN_REPEAT = 4;
/** Longer than most words, so that a line is found where it was, and not where its first word last was. */
const LONG_REPEAT = 12;
const CONTEXTS = [LONG_REPEAT, MIN_REPEAT];

export function writeInstructions(
  { dictionary, instructionIndex: index }: ChainState,
  from: number,
  firstShape: number,
  out: Streams<ByteWriter>,
): void {
  const { instructions } = dictionary;
  const end = countOf(dictionary, INSTRUCTIONS);
  let unusedShape = firstShape;
  let at = from;
  while (at < end) {
    let source = 0;
    let length = 0;
    for (const context of CONTEXTS) {
      if (at + context > end) continue;
      const slot = slotOf(index, hashRange(instructions, at, context));
      const candidate = index[slot] ?? 0;
      const shared = candidate < at ? sharedLength(instructions, candidate, at, end) : 0;
      if (shared > length) {
        source = candidate;
        length = shared;
      }
      index[slot] = at;
    }
    if (length >= MIN_REPEAT) {
      out.tags.byte(TAG_REPEAT);
      out.numbers.number(length);
      out.sourceHigh.number(source >> 8);
      out.sourceLow.byte(source);
      // Only the contexts that reach past the repeat are new.
      for (const context of CONTEXTS) {
        const last = Math.min(at + length - 1, end - context);
        for (let start = Math.max(at + 1, at + length - context + 1); start <= last; start++) {
          index[slotOf(index, hashRange(instructions, start, context))] = start;
        }
      }
      at += length;
      continue;
    }
    const instruction = instructions[at++] ?? 0;
    const tag = instruction & TAG_MASK;
    const value = instruction >> TAG_BITS;
    out.tags.byte(tag);
    if (tag > MAX_GAP) {
      out.numbers.number(value);
    } else {
      const code = value === unusedShape ? 0 : value + 1;
      if (code === 0) unusedShape++;
      out.shapeHigh.byte(code >> 8);
      out.shapeLow.byte(code);
    }
  }
}

function sharedLength(values: Int32Array, source: number, target: number, end: number): number {
  let length = 0;
  while (target + length < end && values[source + length] === values[target + length]) length++;
  return length;
}
