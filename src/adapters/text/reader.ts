import { shift } from '../../domain/pixels/rect.ts';
import { align } from '../../domain/text/align.ts';
import { releaseScratch, withMargin } from '../../domain/text/background.ts';
import { Cache } from '../../domain/text/cache.ts';
import { compose } from '../../domain/text/compose.ts';
import { findLines } from '../../domain/text/find-lines.ts';
import { fingerprintPixels } from '../../domain/text/fingerprint.ts';
import type { Glyph } from '../../domain/text/letters.ts';
import type { ReadRequest, TextLine } from '../../domain/text/line.ts';
import { inReadingOrder } from '../../domain/text/reading-order.ts';
import { fitToSheets, readClippings, sheetColumns } from '../../domain/text/sheet.ts';
import { cutStrip, splitAtGaps } from '../../domain/text/strip.ts';
import { viewsOf } from '../../domain/text/view.ts';
import { OnnxRecogniser } from './onnx-recogniser.ts';

export class TextReader {
  readonly #model = new OnnxRecogniser();
  readonly #lines = new Cache<TextLine | null>(8 << 20, (line) => 200 + 10 * (line?.offsets.length ?? 0));
  readonly #counts = { reads: 0, modelColumns: 0 };

  async read({ bitmap, panes = [] }: ReadRequest): Promise<TextLine[]> {
    this.#counts.reads++;
    const all: TextLine[] = [];
    for (const view of viewsOf(bitmap, panes)) {
      const lines: TextLine[] = [];
      for (const box of findLines(view)) {
        const frame = withMargin(box);
        const key = fingerprintPixels(view, box, frame);
        let line = this.#lines.get(key);
        if (line === undefined) {
          const strip = cutStrip(view, box);
          const glyphs: Glyph[] = [];
          if (strip && !strip.rough) {
            for (const span of splitAtGaps(strip, { from: 0, to: strip.width }, strip.width)) {
              for (const clipping of fitToSheets({ strip, ...span })) {
                this.#counts.modelColumns += sheetColumns(clipping);
                const [guesses = []] = await readClippings(this.#model, [clipping]);
                glyphs.push(...align(strip, clipping, guesses));
              }
            }
          }
          line = (strip && compose(strip, glyphs)) ?? null;
          this.#lines.set(key, line);
        }
        if (line) lines.push({ ...line, box: shift(line.box, frame.x, frame.y) });
      }
      all.push(...inReadingOrder(lines));
    }
    return all;
  }

  async rest(): Promise<void> {
    releaseScratch();
    await this.#model.release();
  }

  counters(): Record<string, number> {
    return { ...this.#counts, cacheBytes: this.#lines.bytes };
  }
}
