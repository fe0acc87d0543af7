/** The side of the greyscale thumbnail that is hashed. */
export const PHASH_SIDE = 32;
const BITS_PER_SIDE = 8;

const COSINES = Array.from({ length: BITS_PER_SIDE }, (_, frequency) =>
  Array.from({ length: PHASH_SIDE }, (_, n) =>
    Math.cos((Math.PI * frequency * (2 * n + 1)) / (2 * PHASH_SIDE)),
  ),
);

/** The top-left 8x8 of the thumbnail's DCT against its median, row by row, the first bit highest. */
export function phash(grey: Uint8Array): bigint {
  const rows = Array.from({ length: PHASH_SIDE }, (_, y) =>
    COSINES.map((wave) => wave.reduce((sum, weight, x) => sum + weight * (grey[y * PHASH_SIDE + x] ?? 0), 0)),
  );
  const coefficients = COSINES.flatMap((wave) =>
    // Rounded, or the noise of floating point would set the bits of a plain picture.
    COSINES.map((_, u) =>
      Math.round(1e6 * wave.reduce((sum, weight, y) => sum + weight * (rows[y]?.[u] ?? 0), 0)),
    ),
  );
  const sorted = coefficients.toSorted((a, b) => a - b);
  const median = ((sorted[31] ?? 0) + (sorted[32] ?? 0)) / 2;
  return coefficients.reduce((hash, value) => (hash << 1n) | (value > median ? 1n : 0n), 0n);
}

export function hammingDistance(a: bigint, b: bigint): number {
  return (a ^ b).toString(2).replaceAll('0', '').length;
}
