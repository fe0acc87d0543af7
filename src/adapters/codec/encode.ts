import { type ChainState, NEXT_FRAME } from '../../domain/codec/chain-state.ts';
import { isImage } from '../../domain/codec/format.ts';
import { photoResiduals } from '../../domain/codec/photo.ts';
import { planFrame } from '../../domain/codec/plan.ts';
import { joinStreams, writeEnvelope } from '../../domain/codec/record.ts';
import type { Bitmap } from '../../domain/pixels/bitmap.ts';
import { type Rect, sameSize } from '../../domain/pixels/rect.ts';
import { packBody, packPhoto } from './compression.ts';
import { screenOf } from './screen.ts';
import { packVideo } from './video.ts';

export interface EncodeRequest {
  readonly state: ChainState;
  /** The whole frame. It must not change until the call has settled. */
  readonly bitmap: Bitmap;
  /** At least everything that differs from the last frame, and any area that has stopped being video. */
  readonly changed: readonly Rect[];
  /** The areas that may be stored lossily. */
  readonly video: readonly Rect[];
}

export interface EncodedFrame {
  readonly record: Uint8Array;
  readonly startsChain: boolean;
}

/** Any thread may call this, but only one at a time for each state. */
export async function encodeFrame({ state, bitmap, changed, video }: EncodeRequest): Promise<EncodedFrame> {
  if (!sameSize(state, bitmap)) throw new RangeError('A frame of another size needs a new chain state.');
  const next = state.progress[NEXT_FRAME] ?? 0;
  // If this call fails or its thread dies, the state is half updated, and the next call must start afresh.
  state.progress[NEXT_FRAME] = 0;

  const screen = screenOf(bitmap);
  const { frame, operations, streams } = planFrame(state, next, { screen, changed, video });
  const attachments: Uint8Array[] = [];
  for (const { kind, rect } of operations.filter(isImage)) {
    attachments.push(
      kind === 'photo' ? packPhoto(photoResiduals(screen, rect)) : await packVideo(bitmap, rect),
    );
  }
  const body = joinStreams(streams);
  const packed = packBody(body);
  const unpackedLength = packed ? body.bytes.length : 0;
  const record = writeEnvelope({
    frame,
    size: state,
    body: packed ?? body.bytes,
    unpackedLength,
    attachments,
  });

  state.progress[NEXT_FRAME] = frame + 1;
  return { record, startsChain: frame === 0 };
}
