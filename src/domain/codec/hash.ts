/**
 * Hashes only suggest where to look: the encoder compares every pixel and instruction that it reuses, so a
 * collision costs bytes and never changes a picture.
 */

/** 2^32 divided by the golden ratio, which spreads neighbouring values well. */
const MULTIPLIER = 0x9e3779b1 | 0;

export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, MULTIPLIER);
  return product ^ (product >>> 15);
}

export function hashRange(values: Int32Array, from: number, count: number): number {
  let hash = count;
  for (let at = from; at < from + count; at++) hash = mix(hash, values[at] ?? 0);
  return hash;
}

/** The table's length is a power of two. */
export function slotOf(table: Int32Array, hash: number): number {
  return hash & (table.length - 1);
}
