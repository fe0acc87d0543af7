import { fnv1a } from '../domain/hash.ts';
import type { Database } from './database.ts';

/**
 * The index says that a scene had two words, but most such scenes never had both at once, and examining one to learn
 * that takes half a millisecond. So a closed scene keeps a hash table from tokens to the sixteenths of it in which they
 * were up. Tokens that collide share their bits, which can only let a scene through.
 *
 *     "deploy"   0011110000000000
 *     "failed"   0000000001110000    nothing in common: skipped
 */
const SLICES = 16;
const SLOT_BYTES = 2;

/** The slices that a span of positions touches, in a scene whose last position is `end`. */
export function slicesOf(first: number, last: number | null, end: number): number {
  const sliceAt = (position: number): number => Math.floor((Math.min(position, end) * SLICES) / (end + 1));
  return 2 ** (sliceAt(last ?? end) + 1) - 2 ** sliceAt(first);
}

const offsetOf = (token: string, bytes: number): number =>
  ((fnv1a(token) >>> 0) % (bytes / SLOT_BYTES)) * SLOT_BYTES;

export function saveWordTimes(db: Database, sceneId: number, tokens: ReadonlyMap<string, number>): void {
  // When all were up throughout, as in a scene of one frame, there is nothing to tell apart.
  if (new Set(tokens.values()).size < 2) return;
  const table = Buffer.alloc(tokens.size * SLOT_BYTES);
  for (const [token, slices] of tokens) {
    const at = offsetOf(token, table.length);
    table.writeUInt16LE(table.readUInt16LE(at) | slices, at);
  }
  db.run('INSERT INTO word_times VALUES (?, ?)', sceneId, table);
}

export function lastPosition(db: Database, sceneId: number): number {
  return (
    db.get<{ n: number | null }>('SELECT max(position) AS n FROM frames WHERE scene_id = ?', sceneId)?.n ?? 0
  );
}

/** The first and last positions at which all the tokens may have been up, or nothing if they never were. */
export function whenTogether(
  db: Database,
  sceneId: number,
  tokens: readonly string[],
): [number, number] | undefined {
  const table =
    tokens.length > 1 &&
    db.get<{ slots: Uint8Array }>('SELECT slots FROM word_times WHERE scene_id = ?', sceneId)?.slots;
  if (!table) return [0, Number.MAX_SAFE_INTEGER];
  const view = new DataView(table.buffer, table.byteOffset, table.length);
  const common = tokens.reduce(
    (slices, token) => slices & view.getUint16(offsetOf(token, table.length), true),
    -1,
  );
  if (common === 0) return undefined;
  const positions = lastPosition(db, sceneId) + 1;
  const startOf = (slice: number): number => Math.ceil((slice * positions) / SLICES);
  return [startOf(31 - Math.clz32(common & -common)), startOf(32 - Math.clz32(common)) - 1];
}
