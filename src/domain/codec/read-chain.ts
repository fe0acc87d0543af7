/** Parses and checks a chain's records, and rebuilds its dictionary. It touches no image and paints nothing. */
import type { Size } from '../pixels/rect.ts';
import { ByteReader } from './bytes.ts';
import { DamagedPictureError } from './damaged-picture.ts';
import {
  type Capacity,
  countOf,
  createDictionary,
  type Dictionary,
  dictionaryLimits,
  INSTRUCTIONS,
} from './dictionary.ts';
import { type Drawing, type Image, isImage, type Operation, type Streams } from './format.ts';
import { readOperations } from './operations.ts';
import { countColumns, extendDictionary } from './read-dictionary.ts';
import { readEnvelope, splitStreams } from './record.ts';
import { WorkLimit } from './work-limit.ts';

/** The streams that fill a dictionary to its limits take less than this for each of its pixels. */
const MAX_BODY_BYTES_PER_PIXEL = 16;
/** Room for more operations than the work limit lets through. */
const MAX_OPERATION_BYTES = 2 ** 23;
/** The cost of parsing an operation. It also bounds how many of them are ever in memory. */
const STEPS_PER_OPERATION = 512;

export interface Chain {
  readonly size: Size;
  /** The operations of each frame. */
  readonly frames: readonly (readonly Operation[])[];
  readonly dictionary: Dictionary;
  readonly firstInstructions: ReadonlyMap<Drawing, number>;
  readonly attachments: ReadonlyMap<Image, Uint8Array | undefined>;
}

interface ParsedRecord {
  readonly streams: Streams<ByteReader>;
  readonly operations: readonly Operation[];
  readonly attachments: readonly Uint8Array[];
}

export function readChain(
  records: readonly Uint8Array[],
  unpack: (packed: readonly Uint8Array[], length: number) => Uint8Array,
): Chain {
  const [key] = records;
  if (!key) throw new DamagedPictureError('it has no key frame');
  const { size } = readEnvelope(key, 0);
  const limit = WorkLimit.forReading();
  const limits = dictionaryLimits(size);
  const envelopes = records.map((record, frame) => readEnvelope(record, frame, frame > 0 ? size : undefined));
  const packed = envelopes.filter(({ unpackedLength }) => unpackedLength > 0);
  const unpackedBytes = packed.reduce((sum, { unpackedLength }) => sum + unpackedLength, 0);
  if (unpackedBytes > limits.pixels * MAX_BODY_BYTES_PER_PIXEL + MAX_OPERATION_BYTES) {
    throw new DamagedPictureError('its records are impossibly large');
  }
  const bodies = new ByteReader(
    unpack(
      packed.map(({ body }) => body),
      unpackedBytes,
    ),
  );
  const parsed = envelopes.map(({ frame, body, unpackedLength, attachments }): ParsedRecord => {
    const streams = splitStreams(unpackedLength > 0 ? bodies.section(unpackedLength) : new ByteReader(body));
    const operations = readOperations(streams.operations, frame, size);
    limit.spend(operations.length * STEPS_PER_OPERATION);
    return { streams, operations, attachments };
  });

  const dictionary = createDictionary(capacityFor(parsed, limits), (bytes) => new ArrayBuffer(bytes));
  const firstInstructions = new Map<Drawing, number>();
  const images = new Map<Image, Uint8Array | undefined>();
  for (const { streams, operations, attachments } of parsed) {
    let instruction = countOf(dictionary, INSTRUCTIONS);
    let image = 0;
    extendDictionary(dictionary, streams);
    for (const operation of operations) {
      if (isImage(operation)) {
        images.set(operation, attachments[image++]);
      } else if (operation.kind === 'drawing') {
        firstInstructions.set(operation, instruction);
        instruction += operation.length;
      }
    }
    const isWhole = instruction === countOf(dictionary, INSTRUCTIONS) && image === attachments.length;
    if (!isWhole || Object.values(streams).some(({ remaining }) => remaining > 0)) {
      throw new DamagedPictureError('the parts of a record do not agree');
    }
  }
  const frames = parsed.map(({ operations }) => operations);
  return { size, frames, dictionary, firstInstructions, attachments: images };
}

/** Just enough for these records, as a dictionary at its limits is larger than the frame. */
function capacityFor(records: readonly ParsedRecord[], limits: Capacity): Capacity {
  const total = (most: number, count: (record: ParsedRecord) => number): number =>
    Math.min(
      most,
      records.reduce((sum, record) => sum + count(record), 0),
    );
  return {
    instructions: total(limits.instructions, ({ operations }) =>
      operations.reduce((sum, operation) => sum + (operation.kind === 'drawing' ? operation.length : 0), 0),
    ),
    shapes: total(limits.shapes, ({ streams }) => streams.runs.remaining),
    columns: total(limits.columns, ({ streams }) => countColumns(streams.runs.fork())),
    pixels: total(limits.pixels, ({ streams }) => streams.ink.remaining >> 1),
    colours: total(limits.colours, ({ streams }) => Math.floor(streams.colours.remaining / 3)),
  };
}
