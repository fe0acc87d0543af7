import { releaseScratch } from '../../domain/text/background.ts';
import type { ReadRequest, TextLine } from '../../domain/text/line.ts';
import { PageReader } from '../../domain/text/page-reader.ts';
import type { Recogniser } from '../../domain/text/recogniser.ts';
import { OnnxRecogniser } from './onnx-recogniser.ts';

export interface TextReaderOptions {
  readonly recogniser?: Recogniser;
  /** The most that all caches may hold together. */
  readonly cacheBytes?: number;
}

/** Pixels in, lines of text out. docs/reading.md tells how. */
export class TextReader {
  readonly #recogniser: Recogniser;
  readonly #pages: PageReader;

  constructor({ recogniser = new OnnxRecogniser(), cacheBytes }: TextReaderOptions = {}) {
    this.#recogniser = recogniser;
    this.#pages = new PageReader(recogniser, cacheBytes);
  }

  /** All the lines of the picture in reading order. Reads may overlap, but not two of one surface. */
  read(request: ReadRequest): Promise<TextLine[]> {
    return this.#pages.read(request);
  }

  /** Frees the model and scratch memory, and keeps the caches. The model loads again when it is needed. */
  async rest(): Promise<void> {
    releaseScratch();
    await this.#recogniser.release();
  }

  counters(): Record<string, number> {
    return this.#pages.counters();
  }
}
