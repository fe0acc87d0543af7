import { decodeFrame } from '../../../src/adapters/codec/decode.ts';
import { encodeFrame } from '../../../src/adapters/codec/encode.ts';
import { createChainState } from '../../../src/domain/codec/chain-state.ts';
import { paste } from '../../../src/domain/pixels/bitmap.ts';
import { intersect, sameSize, whole } from '../../../src/domain/pixels/rect.ts';
import { clone, plain } from './scenery.js';

/** Feeds frames to the encoder as the daemon does, and keeps what is needed to check each of them. */
export class Recording {
  frames = [];
  state;

  /** Gives the stored frame, with its `record`, `startsChain` and `chain`. */
  async add(bitmap, { changed = [whole(bitmap)], video = [] } = {}) {
    if (!this.state || !sameSize(this.state, bitmap)) this.state = createChainState(bitmap);
    const { record, startsChain } = await encodeFrame({ state: this.state, bitmap, changed, video });
    const chain = startsChain ? [record] : [...this.frames.at(-1).chain, record];
    const frame = { record, startsChain, chain, video, bitmap: clone(bitmap) };
    this.frames.push(frame);
    return frame;
  }

  /** The numbers of the frames that do not come back pixel for pixel outside their video. */
  async inexactFrames() {
    const inexact = [];
    for (const [number, { chain, video, bitmap }] of this.frames.entries()) {
      const decoded = await decodeFrame(chain);
      const isSame =
        sameSize(decoded, bitmap) && blankOut(decoded, video).equals(blankOut(clone(bitmap), video));
      if (!isSame) inexact.push(number);
    }
    return inexact;
  }
}

function blankOut(bitmap, rects) {
  for (const rect of rects.flatMap((marked) => intersect(marked, whole(bitmap)) ?? [])) {
    paste(bitmap, { ...plain(rect, 0), ...rect });
  }
  return Buffer.from(bitmap.data.buffer);
}
