/** Parses and checks a chain's records, and rebuilds its dictionary. It touches no image and paints nothing. */
import type { Size } from '../pixels/rect.ts';
import { DamagedPictureError } from './damaged-picture.ts';
import { countOf, createDictionary, type Dictionary, dictionaryLimit, INSTRUCTIONS } from './dictionary.ts';
import { type Drawing, type Image, isImage, type Operation } from './format.ts';
import { readOperations } from './operations.ts';
import { extendDictionary } from './read-dictionary.ts';
import { readEnvelope, splitStreams } from './record.ts';
import { WorkLimit } from './work-limit.ts';

/** A body that filled the whole dictionary by itself would take less than this for each pixel of its limit. */
const MAX_BODY_BYTES_PER_PIXEL = 16;
/** The cost of parsing an operation. It also bounds how many of them are ever in memory. */
const STEPS_PER_OPERATION = 512;

export interface Chain {
  readonly size: Size;
  /** The operations of each frame. */
  readonly frames: readonly (readonly Operation[])[];
  readonly dictionary: Dictionary;
  readonly firstInstructions: ReadonlyMap<Drawing, number>;
  readonly attachments: ReadonlyMap<Image, Uint8Array | undefined>;
  readonly limit: WorkLimit;
}

export function readChain(
  records: readonly Uint8Array[],
  unpack: (packed: Uint8Array, length: number) => Uint8Array,
): Chain {
  const [key] = records;
  if (!key) throw new DamagedPictureError('it has no key frame');
  const { size } = readEnvelope(key, 0);
  const limit = new WorkLimit(size);
  const dictionary = createDictionary(size, (bytes) => new ArrayBuffer(bytes));
  const firstInstructions = new Map<Drawing, number>();
  const attachments = new Map<Image, Uint8Array | undefined>();

  const frames = records.map((record, frame) => {
    const envelope = readEnvelope(record, frame, frame > 0 ? size : undefined);
    const { body, unpackedLength } = envelope;
    if (unpackedLength > dictionaryLimit(size) * MAX_BODY_BYTES_PER_PIXEL) {
      throw new DamagedPictureError('a record is impossibly large');
    }
    limit.spend(unpackedLength);
    const streams = splitStreams(unpackedLength > 0 ? unpack(body, unpackedLength) : body);
    const operations = readOperations(streams.operations, frame, size);
    limit.spend(operations.length * STEPS_PER_OPERATION);

    let instruction = countOf(dictionary, INSTRUCTIONS);
    let image = 0;
    extendDictionary(dictionary, streams);
    for (const operation of operations) {
      if (isImage(operation)) {
        attachments.set(operation, envelope.attachments[image++]);
      } else if (operation.kind === 'drawing') {
        firstInstructions.set(operation, instruction);
        instruction += operation.length;
      }
    }
    const isWhole =
      instruction === countOf(dictionary, INSTRUCTIONS) && image === envelope.attachments.length;
    if (!isWhole || Object.values(streams).some(({ remaining }) => remaining > 0)) {
      throw new DamagedPictureError('the parts of a record do not agree');
    }
    return operations;
  });
  return { size, frames, dictionary, firstInstructions, attachments, limit };
}
