/** MCP clients refuse or silently shrink a larger result, and models a larger picture. */
export const MAX_RESULT_BYTES = 1_000_000;
const MAX_IMAGE_EDGE = 2000;

/** What pictures may take before base64 adds its third. It leaves a fifth of a result for text. */
const IMAGE_BYTES = 600_000;
/** With fewer bytes, the text in a picture of a whole screen is no longer legible. */
const SMALLEST_IMAGE_BYTES = 100_000;

/** How many of the wanted pictures fit in one result, and the limits for each. */
export function imageAllowance(wanted: number): { count: number; maxEdge: number; maxBytes: number } {
  const count = Math.min(wanted, IMAGE_BYTES / SMALLEST_IMAGE_BYTES);
  return { count, maxEdge: MAX_IMAGE_EDGE, maxBytes: Math.floor(IMAGE_BYTES / Math.max(1, count)) };
}
