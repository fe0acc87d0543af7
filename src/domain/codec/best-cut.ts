export interface Cut {
  /** The first lane of the second part. */
  readonly at: number;
  /** How much the two parts differ in their share of hits, from 0 to 1. */
  readonly contrast: number;
  /** Comparable between cuts of the same area. */
  readonly gain: number;
}

/**
 * The cut that best separates hits from misses, as a decision tree would choose it, given the count of each
 * in every row or column. Both parts keep at least `margin` lanes.
 */
export function bestCut(hits: Int32Array, misses: Int32Array, margin: number): Cut {
  const allHits = hits.reduce((sum, count) => sum + count, 0);
  const all = misses.reduce((sum, count) => sum + count, allHits);
  let best: Cut = { at: 0, contrast: 0, gain: 0 };
  let hitsBefore = 0;
  let before = 0;
  for (let at = 1; at <= hits.length - margin; at++) {
    hitsBefore += hits[at - 1] ?? 0;
    before += (hits[at - 1] ?? 0) + (misses[at - 1] ?? 0);
    if (at < margin || before === 0 || before === all) continue;
    const contrast = Math.abs(hitsBefore / before - (allHits - hitsBefore) / (all - before));
    const gain = (contrast * contrast * before * (all - before)) / all;
    if (gain > best.gain) best = { at, contrast, gain };
  }
  return best;
}
