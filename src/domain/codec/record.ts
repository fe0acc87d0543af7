/** The envelope of a record: its header, its body of streams, and the attachments of its images. */
import type { Size } from '../pixels/rect.ts';
import { ByteReader, ByteWriter } from './bytes.ts';
import { DamagedPictureError } from './damaged-picture.ts';
import { createStreams, FORMAT_VERSION, isStorableSize, MAX_OPERATIONS, type Streams } from './format.ts';

export interface Envelope {
  /** The frame's place in its chain. The key frame is 0, and only it states the size. */
  readonly frame: number;
  readonly size: Size;
  readonly body: Uint8Array;
  /** The length of the body before Deflate, or 0 if it is stored as it is. */
  readonly unpackedLength: number;
  readonly attachments: readonly Uint8Array[];
}

export function writeEnvelope({ frame, size, body, unpackedLength, attachments }: Envelope): Uint8Array {
  const out = new ByteWriter();
  out.byte(FORMAT_VERSION);
  out.number(frame);
  if (frame === 0) {
    out.number(size.width);
    out.number(size.height);
  }
  out.number(unpackedLength);
  for (const part of [body, ...attachments]) {
    out.number(part.length);
    out.bytes(part);
  }
  return out.finish();
}

/** `chainSize` is the size that the key frame gave, for every record after it. */
export function readEnvelope(record: Uint8Array, frame: number, chainSize?: Size): Envelope {
  const input = new ByteReader(record);
  const version = input.byte();
  if (version !== FORMAT_VERSION) {
    throw new DamagedPictureError(`it has format ${version}, so it is damaged or needs a newer Afterimage`);
  }
  if (input.number() !== frame) throw new DamagedPictureError('a record is missing or out of order');
  const size = chainSize ?? { width: input.number(), height: input.number() };
  if (!isStorableSize(size)) throw new DamagedPictureError('its size is impossible');
  const unpackedLength = input.number();
  const body = input.bytes(input.number());
  const attachments: Uint8Array[] = [];
  while (input.remaining > 0) {
    const attachment = input.bytes(input.number());
    if (attachment.length === 0 || attachments.push(attachment) > MAX_OPERATIONS) {
      throw new DamagedPictureError('a record has stray bytes at its end');
    }
  }
  return { frame, size, body, unpackedLength, attachments };
}

export interface Body {
  readonly bytes: Uint8Array;
  readonly sectionEnds: readonly number[];
}

/** Each stream after its length. Empty streams at the end are left out. */
export function joinStreams(streams: Streams<ByteWriter>): Body {
  const all = Object.values(streams);
  const body = new ByteWriter();
  const sectionEnds: number[] = [];
  for (const stream of all.slice(0, all.findLastIndex(({ length }) => length > 0) + 1)) {
    body.number(stream.length);
    body.bytes(stream.finish());
    sectionEnds.push(body.length);
  }
  return { bytes: body.finish(), sectionEnds };
}

export function splitStreams(input: ByteReader): Streams<ByteReader> {
  const streams = createStreams(() => input.section(input.remaining > 0 ? input.number() : 0));
  if (input.remaining > 0) throw new DamagedPictureError('a record has an unknown stream');
  return streams;
}
