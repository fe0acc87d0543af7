import { DamagedPictureError } from './damaged-picture.ts';
import { foldSign, unfoldSign } from './format.ts';

/** V8 keeps arrays up to this size on its own heap, where they cost almost nothing to make. */
const FIRST_CAPACITY = 64;

export class ByteWriter {
  #data = new Uint8Array(FIRST_CAPACITY);
  length = 0;

  byte(value: number): void {
    if (this.length === this.#data.length) this.#reserve(1);
    this.#data[this.length++] = value;
  }

  /** Seven bits a byte, lowest first. The top bit says that more follow. */
  number(value: number): void {
    let rest = value;
    for (; rest > 0x7f; rest >>>= 7) this.byte(rest | 0x80);
    this.byte(rest);
  }

  signed(value: number): void {
    this.number(foldSign(value));
  }

  bytes(values: Uint8Array): void {
    this.#reserve(values.length);
    this.#data.set(values, this.length);
    this.length += values.length;
  }

  /** A copy that owns its whole buffer, so it can be transferred to another thread. */
  finish(): Uint8Array {
    return this.#data.slice(0, this.length);
  }

  #reserve(count: number): void {
    if (this.length + count <= this.#data.length) return;
    const larger = new Uint8Array(Math.max(this.length + count, this.#data.length * 2));
    larger.set(this.#data);
    this.#data = larger;
  }
}

export class ByteReader {
  readonly #data: Uint8Array;
  readonly #end: number;
  #at: number;

  constructor(data: Uint8Array, start = 0, end = data.length) {
    this.#data = data;
    this.#at = start;
    this.#end = end;
  }

  get remaining(): number {
    return this.#end - this.#at;
  }

  byte(): number {
    return this.#data[this.#advance(1)] ?? 0;
  }

  /** Below 2^28. */
  number(): number {
    let value = 0;
    for (let bits = 0; bits < 28; bits += 7) {
      const byte = this.byte();
      value |= (byte & 0x7f) << bits;
      if (byte < 0x80) return value;
    }
    throw new DamagedPictureError('a number is too long');
  }

  signed(): number {
    return unfoldSign(this.number());
  }

  bytes(count: number): Uint8Array {
    return this.#data.subarray(this.#advance(count), this.#at);
  }

  section(count: number): ByteReader {
    return new ByteReader(this.#data, this.#advance(count), this.#at);
  }

  #advance(count: number): number {
    const start = this.#at;
    if (count > this.#end - start) throw new DamagedPictureError('a record ends too soon');
    this.#at = start + count;
    return start;
  }
}
