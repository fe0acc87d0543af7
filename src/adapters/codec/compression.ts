/** Deflate, for a record's body and its photos. The calls block, as they run in a pool thread. */
import { constants, deflateRawSync, inflateRawSync } from 'node:zlib';
import { DamagedPictureError } from '../../domain/codec/damaged-picture.ts';
import type { Body } from '../../domain/codec/record.ts';

/** Deflate gains nothing on a shorter body, such as a typed character's. */
const MIN_PACKED_BYTES = 96;
/** Measured: a shorter stream gains less from codes of its own than their table costs. */
const MIN_BLOCK_BYTES = 300;
/** Photos pack to about a third. What packs better is drawn by a program, and has repeats worth a search. */
const MAX_SYNTHETIC_RATIO = 0.15;
/** The cheapest level that looks past the first match. */
const SYNTHETIC_LEVEL = 4;
const EMPTY_FINAL_BLOCK = Uint8Array.of(0x03, 0x00);

/**
 * Deflate blocks, in which each long section of the body gets its own Huffman codes. None is marked final, so
 * that one call can unpack a whole chain: starting zlib takes longer than unpacking a small record.
 * Undefined if the body is better stored as it is.
 */
export function packBody({ bytes, sectionEnds }: Body): Uint8Array | undefined {
  if (bytes.length < MIN_PACKED_BYTES) return undefined;
  const blocks: Uint8Array[] = [];
  let start = 0;
  for (const end of sectionEnds) {
    if (end < bytes.length && end - start < MIN_BLOCK_BYTES) continue;
    blocks.push(deflateRawSync(bytes.subarray(start, end), { finishFlush: constants.Z_SYNC_FLUSH }));
    start = end;
  }
  const packed = Buffer.concat(blocks);
  return packed.length < bytes.length ? packed : undefined;
}

export function packPhoto(residuals: Uint8Array): Uint8Array {
  const packed = deflateRawSync(residuals, { strategy: constants.Z_RLE });
  if (packed.length > residuals.length * MAX_SYNTHETIC_RATIO) return packed;
  const searched = deflateRawSync(residuals, { level: SYNTHETIC_LEVEL });
  return searched.length < packed.length ? searched : packed;
}

export function unpackBodies(packed: readonly Uint8Array[], length: number): Uint8Array {
  return length === 0 ? new Uint8Array(0) : unpack(Buffer.concat([...packed, EMPTY_FINAL_BLOCK]), length);
}

export function unpack(packed: Uint8Array, length: number): Uint8Array {
  let bytes: Buffer;
  try {
    // One chunk with room to spare saves joining several.
    bytes = inflateRawSync(packed, { maxOutputLength: length, chunkSize: length + constants.Z_MIN_CHUNK });
  } catch (cause) {
    throw new DamagedPictureError('its compressed data is damaged', { cause });
  }
  if (bytes.length !== length) throw new DamagedPictureError('its compressed data has the wrong length');
  return new Uint8Array(bytes.buffer, bytes.byteOffset, length);
}
