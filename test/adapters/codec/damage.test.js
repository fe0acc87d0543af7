import { deflateRawSync } from 'node:zlib';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { unpackBodies } from '../../../src/adapters/codec/compression.ts';
import { decodeFrame } from '../../../src/adapters/codec/decode.ts';
import { ByteWriter } from '../../../src/domain/codec/bytes.ts';
import { DamagedPictureError } from '../../../src/domain/codec/damaged-picture.ts';
import { createStreams, TAG_FILL, TAG_REPEAT, TAG_WIDTH } from '../../../src/domain/codec/format.ts';
import { writeOperations } from '../../../src/domain/codec/operations.ts';
import { joinStreams, readEnvelope, writeEnvelope } from '../../../src/domain/codec/record.ts';
import { whole } from '../../../src/domain/pixels/rect.ts';
import { recordSample } from './sample-chain.js';

const SEED = 20261225;

let chain;
/** The same chain with its bodies stored as they are, so that damage gets past Deflate to our own parser. */
let bareChain;

beforeAll(async () => {
  chain = (await recordSample()).frames.at(-1).chain;
  const { size } = readEnvelope(chain[0], 0);
  bareChain = chain.map((record, frame) => {
    const envelope = readEnvelope(record, frame, frame > 0 ? size : undefined);
    const { body, unpackedLength } = envelope;
    const bare = unpackedLength > 0 ? unpackBodies([body], unpackedLength) : body;
    return writeEnvelope({ ...envelope, body: bare, unpackedLength: 0 });
  });
  expect(await decodeFrame(bareChain)).toEqual(await decodeFrame(chain));
});

async function expectDamaged(records, reason = '') {
  const outcome = await decodeFrame(records).catch((error) => error);
  expect(outcome).toBeInstanceOf(DamagedPictureError);
  expect(outcome.message).toContain(reason);
}

function forge({ frame = 0, size = { width: 1000, height: 1000 }, operations, attachments = [], fill }) {
  const streams = createStreams(() => new ByteWriter());
  writeOperations(streams.operations, operations, frame);
  fill?.(streams);
  return writeEnvelope({ frame, size, body: joinStreams(streams).bytes, unpackedLength: 0, attachments });
}

const drawing = (rect, length = 0) => ({ kind: 'drawing', rect, background: 0, length });

describe('damaged records', () => {
  it('give a whole picture or the one error, whichever bytes are changed', async () => {
    // Most of a record is pixels. Its structure is at the start.
    const offset = fc.noBias(fc.oneof(fc.nat(80), fc.nat(1500), fc.nat(100_000)));
    const edits = fc.array(fc.tuple(fc.nat(4), offset, fc.nat(255)), { minLength: 1, maxLength: 3 });
    const survives = async (isBare, changes) => {
      const records = (isBare ? bareChain : chain).map((record) => record.slice());
      for (const [frame, at, byte] of changes) records[frame][at % records[frame].length] = byte;
      const outcome = await decodeFrame(records).catch((error) => error);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(DamagedPictureError);
      else expect(outcome.data.every((byte, at) => at % 4 < 3 || byte === 255)).toBe(true);
    };
    await fc.assert(fc.asyncProperty(fc.boolean(), edits, survives), { seed: SEED, numRuns: 400 });
  });

  it('give the one error when they are cut short', async () => {
    const isRefused = (frame, length) =>
      expectDamaged(chain.with(frame, chain[frame].subarray(0, length % chain[frame].length)));
    await fc.assert(fc.asyncProperty(fc.nat(4), fc.nat(), isRefused), { seed: SEED, numRuns: 300 });
  });

  it('give the one error when they are random bytes', async () => {
    const header = fc.constantFrom([], [1, 0], [1, 0, 9, 9, 0, 20]);
    const isRefused = (start, rest) => expectDamaged([Uint8Array.of(...start, ...rest)]);
    await fc.assert(fc.asyncProperty(header, fc.uint8Array({ size: 'medium' }), isRefused), {
      seed: SEED,
      numRuns: 1000,
    });
  });

  it('are noticed when one is missing or out of order', async () => {
    await expectDamaged([], 'no key frame');
    await expectDamaged(chain.slice(1), 'out of order');
    await expectDamaged(chain.toSpliced(2, 1), 'out of order');
  });

  it('say so when they may come from a newer version', async () => {
    await expectDamaged([chain[0].with(0, 2)], 'newer');
    await expectDamaged([forge({ operations: [], fill: ({ operations }) => operations.number(4) })], 'newer');
  });
});

describe('a forged record', () => {
  const size = { width: 1000, height: 1000 };

  it('cannot ask for a huge frame', () =>
    expectDamaged([forge({ size: { width: 60_000, height: 60_000 }, operations: [] })], 'size'));

  it('cannot leave part of a frame unpainted', () =>
    expectDamaged([forge({ operations: [drawing(whole({ width: 1000, height: 999 }))] })], 'hole'));

  it('cannot unpack to more than it states, or state more than a chain can hold', async () => {
    const body = deflateRawSync(new Uint8Array(5_000_000));
    const stating = (unpackedLength) => [
      writeEnvelope({ frame: 0, size, body, unpackedLength, attachments: [] }),
    ];
    await expectDamaged(stating(1000), 'compressed data');
    await expectDamaged(stating(2 ** 27), 'impossibly large');
  });

  it('cannot paint the frame over and over', async () => {
    const fill = ({ tags, numbers, sourceHigh, sourceLow }) => {
      for (const [tag, value] of [
        [TAG_WIDTH, 1000],
        [TAG_FILL, 1000],
        [TAG_REPEAT, 200_000],
      ]) {
        tags.byte(tag);
        numbers.number(value);
      }
      sourceHigh.number(0);
      sourceLow.byte(1);
    };
    await expectDamaged([forge({ operations: [drawing(whole(size), 200_002)], fill })], 'amount of work');
  });

  it('cannot shatter the frame into a million pieces', async () => {
    const copies = (frame, rectAt) =>
      Array.from({ length: 1000 }, (_, at) => ({ kind: 'copy', rect: rectAt(at), frame, dx: 0, dy: 0 }));
    const records = [
      forge({ operations: [drawing(whole(size))] }),
      forge({ frame: 1, operations: copies(0, (x) => ({ x, y: 0, width: 1, height: 1000 })) }),
      forge({ frame: 2, operations: copies(1, (y) => ({ x: 0, y, width: 1000, height: 1 })) }),
    ];
    await expectDamaged(records, 'amount of work');
  });

  it('cannot pass another kind of image off as video', () => {
    const svg = new TextEncoder().encode(
      '<svg xmlns="http://www.w3.org/2000/svg" width="1000" height="1000"/>',
    );
    return expectDamaged(
      [forge({ operations: [{ kind: 'video', rect: whole(size) }], attachments: [svg] })],
      'JPEG',
    );
  });
});
