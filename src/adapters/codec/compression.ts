/** Brotli for a record's body, and Deflate for its photos. The calls block, as they run in a pool thread. */
import {
  brotliCompressSync,
  brotliDecompressSync,
  constants,
  deflateRawSync,
  inflateRawSync,
} from 'node:zlib';
import { DamagedPictureError } from '../../domain/codec/damaged-picture.ts';

/** Brotli gains nothing on a shorter body, such as a typed character's. */
const MIN_PACKED_BYTES = 96;
/** Measured on text screens: lower qualities cost bytes, and higher ones much time for few bytes. */
const BROTLI_QUALITY = 5;
/** Brotli clears tables that grow with its window, and a body has few repeats further apart than this. */
const BROTLI_WINDOW_BITS = 16;
/** Photos pack to about a third. What packs better is drawn by a program, and has repeats worth a search. */
const MAX_SYNTHETIC_RATIO = 0.15;
/** The cheapest level that looks past the first match. */
const SYNTHETIC_LEVEL = 4;

/** Undefined if the body is better stored as it is. */
export function packBody(body: Uint8Array): Uint8Array | undefined {
  if (body.length < MIN_PACKED_BYTES) return undefined;
  const packed = brotliCompressSync(body, {
    params: {
      [constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY,
      [constants.BROTLI_PARAM_LGWIN]: BROTLI_WINDOW_BITS,
      [constants.BROTLI_PARAM_SIZE_HINT]: body.length,
    },
  });
  return packed.length < body.length ? packed : undefined;
}

export function unpackBody(packed: Uint8Array, length: number): Uint8Array {
  return unpack(brotliDecompressSync, packed, length);
}

export function packPhoto(residuals: Uint8Array): Uint8Array {
  const packed = deflateRawSync(residuals, { strategy: constants.Z_RLE });
  if (packed.length > residuals.length * MAX_SYNTHETIC_RATIO) return packed;
  const searched = deflateRawSync(residuals, { level: SYNTHETIC_LEVEL });
  return searched.length < packed.length ? searched : packed;
}

export function unpackPhoto(packed: Uint8Array, length: number): Uint8Array {
  return unpack(inflateRawSync, packed, length);
}

function unpack(method: typeof inflateRawSync, packed: Uint8Array, length: number): Uint8Array {
  let bytes: Buffer;
  try {
    // One chunk with room to spare saves joining several.
    bytes = method(packed, { maxOutputLength: length, chunkSize: length + constants.Z_MIN_CHUNK });
  } catch (cause) {
    throw new DamagedPictureError('its compressed data is damaged', { cause });
  }
  if (bytes.length !== length) throw new DamagedPictureError('its compressed data has the wrong length');
  return new Uint8Array(bytes.buffer, bytes.byteOffset, length);
}
