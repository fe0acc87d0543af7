import { DamagedPictureError } from '../../domain/codec/damaged-picture.ts';
import { Painter } from '../../domain/codec/paint.ts';
import { restorePhoto } from '../../domain/codec/photo.ts';
import { readChain } from '../../domain/codec/read-chain.ts';
import { surfaceOf } from '../../domain/codec/surface.ts';
import { tracePieces } from '../../domain/codec/trace.ts';
import { WorkLimit } from '../../domain/codec/work-limit.ts';
import { type Bitmap, createBitmap } from '../../domain/pixels/bitmap.ts';
import { area } from '../../domain/pixels/rect.ts';
import { unpack, unpackBodies } from './compression.ts';
import { unpackVideo } from './video.ts';

/** Decoding a pixel of an image is about this many times the work of painting one. */
const STEPS_PER_IMAGE_PIXEL = 4;

/**
 * The last frame of `records`, which run from a chain's key frame up to it.
 * Rejects with a `DamagedPictureError` if they cannot be read.
 */
export async function decodeFrame(records: readonly Uint8Array[]): Promise<Bitmap> {
  const { size, frames, dictionary, firstInstructions, attachments } = readChain(records, unpackBodies);
  const visible = tracePieces(frames, size, WorkLimit.forReading());
  const limit = WorkLimit.forPainting(size);
  const bitmap = createBitmap(size);
  const painter = new Painter(surfaceOf(bitmap), dictionary, limit);
  let photo = new Int32Array(0);
  for (const [operation, pieces] of visible) {
    if (operation.kind === 'drawing') {
      painter.paintDrawing(operation, firstInstructions.get(operation) ?? 0, pieces);
      continue;
    }
    const { kind, rect } = operation;
    const attachment = attachments.get(operation);
    if (!attachment) throw new DamagedPictureError('an image is missing');
    limit.spend(area(rect) * STEPS_PER_IMAGE_PIXEL);
    if (kind === 'video') {
      painter.paintImage(await unpackVideo(attachment, rect), rect, pieces);
    } else {
      if (photo.length < area(rect)) photo = new Int32Array(area(rect));
      restorePhoto(unpack(attachment, area(rect) * 3), rect, photo);
      painter.paintImage(photo, rect, pieces);
    }
  }
  return bitmap;
}
