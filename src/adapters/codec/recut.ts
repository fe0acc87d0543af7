/** Makes chains that hold some frames of another, with the same pixels and nothing of the rest. */
import { type ChainState, createChainState } from '../../domain/codec/chain-state.ts';
import { DamagedPictureError } from '../../domain/codec/damaged-picture.ts';
import { isImage } from '../../domain/codec/format.ts';
import { readChain } from '../../domain/codec/read-chain.ts';
import { readEnvelope, writeEnvelope } from '../../domain/codec/record.ts';
import { tracePieces } from '../../domain/codec/trace.ts';
import { WorkLimit } from '../../domain/codec/work-limit.ts';
import type { Bitmap } from '../../domain/pixels/bitmap.ts';
import { area, type Rect, sameRect, totalArea, whole } from '../../domain/pixels/rect.ts';
import { unpackBodies } from './compression.ts';
import { decodeFrame } from './decode.ts';
import { encodeFrame } from './encode.ts';

interface Kept {
  /** Its place in the old chain. */
  readonly index: number;
  readonly record: Uint8Array;
}

interface Video {
  readonly rect: Rect;
  readonly jpeg: Uint8Array;
}

/** Only those that show whole: the hidden part of any other may be from a frame that is being erased. */
function videosShowing(records: readonly Uint8Array[]): Video[] {
  const { size, frames, attachments } = readChain(records, unpackBodies);
  return [...tracePieces(frames, size, WorkLimit.forReading())].flatMap(([operation, pieces]) => {
    const jpeg = operation.kind === 'video' && attachments.get(operation);
    const inPlace = pieces.filter(({ dx, dy }) => dx === 0 && dy === 0).map(({ rect }) => rect);
    return jpeg && totalArea(inPlace) === area(operation.rect) ? { rect: operation.rect, jpeg } : [];
  });
}

async function open(
  records: readonly Uint8Array[],
): Promise<{ bitmap: Bitmap; videos: Video[] } | undefined> {
  try {
    return { bitmap: await decodeFrame(records), videos: videosShowing(records) };
  } catch (error) {
    if (error instanceof DamagedPictureError) return undefined;
    throw error;
  }
}

/** A JPEG of a JPEG has other pixels, so each video area gets back the very bytes that it had. */
function withOriginalVideo(chain: readonly (Kept & { videos: readonly Video[] })[]): Kept[] {
  const { size, frames } = readChain(
    chain.map(({ record }) => record),
    unpackBodies,
  );
  return chain.map(({ index, record, videos }, frame) => {
    const envelope = readEnvelope(record, frame, frame > 0 ? size : undefined);
    const images = frames[frame]?.filter(isImage) ?? [];
    const attachments = envelope.attachments.map((attachment, place) => {
      const image = images[place];
      const original =
        image?.kind === 'video' ? videos.find(({ rect }) => sameRect(rect, image.rect)) : undefined;
      return original?.jpeg ?? attachment;
    });
    return { index, record: writeEnvelope({ ...envelope, attachments }) };
  });
}

/** `kept` are places in `records`, in order. A frame that cannot be decoded is left out. */
export async function recutChain(records: readonly Uint8Array[], kept: readonly number[]): Promise<Kept[][]> {
  // A record says nothing of later frames, so all before the first that goes can stay as they are.
  const head = records
    .filter((_, index) => kept[index] === index)
    .map((record, index) => ({ index, record }));
  const chains: (Kept & { videos: Video[] })[][] = [];
  let state: ChainState | undefined;
  for (const index of kept.slice(head.length)) {
    const frame = await open(records.slice(0, index + 1));
    if (!frame) continue;
    const { bitmap, videos } = frame;
    state ??= createChainState({ width: bitmap.width, height: bitmap.height });
    const video = videos.map(({ rect }) => rect);
    const { record, startsChain } = await encodeFrame({ state, bitmap, changed: [whole(bitmap)], video });
    if (startsChain) chains.push([]);
    chains.at(-1)?.push({ index, record, videos });
  }
  return [...(head.length > 0 ? [head] : []), ...chains.map(withOriginalVideo)];
}
