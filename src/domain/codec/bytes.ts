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
    if (this.#at === this.#end) throw endsTooSoon();
    return this.#data[this.#at++] ?? 0;
  }

  /** Below 2^28. */
  number(): number {
    const first = this.byte();
    if (first < 0x80) return first;
    const second = this.byte();
    const value = (first & 0x7f) | ((second & 0x7f) << 7);
    return second < 0x80 ? value : this.#longNumber(value);
  }

  /** Apart from `number`, to keep that small enough for V8 to inline. */
  #longNumber(lowBits: number): number {
    let value = lowBits;
    for (let bits = 14; bits < 28; bits += 7) {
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

  /** Reads the same bytes, and leaves this reader where it is. */
  fork(): ByteReader {
    return new ByteReader(this.#data, this.#at, this.#end);
  }

  section(count: number): ByteReader {
    return new ByteReader(this.#data, this.#advance(count), this.#at);
  }

  #advance(count: number): number {
    const start = this.#at;
    if (count > this.#end - start) throw endsTooSoon();
    this.#at = start + count;
    return start;
  }
}

function endsTooSoon(): DamagedPictureError {
  return new DamagedPictureError('a record ends too soon');
}
