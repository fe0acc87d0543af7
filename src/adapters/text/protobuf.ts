/** Just enough of the protocol buffer wire format to edit an ONNX file without a schema. */

export interface Field {
  readonly number: number;
  /** The content: of a varint, its raw bytes. It shares memory with the message that it was parsed from. */
  readonly value: Buffer;
  /** The field as it is written, with its tag. */
  readonly encoded: Buffer;
}

const VARINT = 0;
const FIXED_64 = 1;
const SIZED = 2;
const FIXED_32 = 5;

export function parse(message: Buffer): Field[] {
  const fields: Field[] = [];
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = message.readUInt8(at++);
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  };
  while (at < message.length) {
    const start = at;
    const tag = varint();
    const type = tag & 7;
    const size = type === SIZED ? varint() : type === FIXED_32 ? 4 : type === FIXED_64 ? 8 : 0;
    const valueStart = at;
    if (type === VARINT) varint();
    else at += size;
    fields.push({
      number: tag >> 3,
      value: message.subarray(valueStart, at),
      encoded: message.subarray(start, at),
    });
  }
  return fields;
}

export function valuesOf(fields: readonly Field[], number: number): Buffer[] {
  return fields.filter((field) => field.number === number).map(({ value }) => value);
}

function encodeVarint(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...encodeVarint(value >>> 7)];
}

export function integerField(number: number, value: number): Buffer {
  return Buffer.from([...encodeVarint((number << 3) | VARINT), ...encodeVarint(value)]);
}

export function floatField(number: number, value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeFloatLE(value);
  return Buffer.from([...encodeVarint((number << 3) | FIXED_32), ...bytes]);
}

/** What comes before `size` bytes of a string or of a message. */
export function sizedHeader(number: number, size: number): Buffer {
  return Buffer.from([...encodeVarint((number << 3) | SIZED), ...encodeVarint(size)]);
}

export function sizedField(number: number, ...parts: readonly (Buffer | string)[]): Buffer {
  const content = Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)));
  return Buffer.concat([sizedHeader(number, content.length), content]);
}
