import { deflateRawSync, inflateRawSync } from 'node:zlib';

export function pack(json: string): Uint8Array {
  return deflateRawSync(json);
}

export function unpack(packed: Uint8Array): string {
  return inflateRawSync(packed).toString();
}
