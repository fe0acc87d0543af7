import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseMarkdown } from './markdown.js';

/** The lock file pins these packages, so every machine shows the same text. */
export const PACKAGES = fileURLToPath(new URL('../../node_modules', import.meta.url));
const LICENCES = '/usr/share/common-licenses';

const FIRST_MANUALS = ['piscina/README.md', 'commander/Readme.md', 'dbus-native/README.md'];
const FIRST_LICENCES = ['GPL-3', 'MPL-1.1', 'GFDL-1.3', 'Apache-2.0', 'Artistic', 'CC0-1.0'];
const SOURCE_FOLDERS = ['piscina/src', 'zod/src/v4/core'];

function filesIn(folder, pattern) {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
}

/** Leaves out emoji and other scripts, for which a machine may have no font. */
export const readLatin = (file) => readFileSync(file, 'utf8').replace(/[^\t\n -~À-ÿ‘’“”–—]/g, '');

function* manualBlocks() {
  const everyManual = filesIn(PACKAGES, /^[a-z]/).flatMap((folder) => filesIn(folder, /^readme\.md$/i));
  const files = new Set([...FIRST_MANUALS.map((file) => join(PACKAGES, file)), ...everyManual]);
  for (const file of files) if (existsSync(file)) yield* parseMarkdown(readLatin(file));
}

function* licenceBlocks() {
  for (const file of FIRST_LICENCES.map((name) => join(LICENCES, name)).filter(existsSync)) {
    for (const paragraph of readLatin(file).split(/\n\s*\n/)) {
      const text = paragraph.replace(/\s+/g, ' ').trim();
      yield { kind: /^\d+\. .{3,60}$/.test(text) ? 'heading' : 'paragraph', text };
    }
  }
}

function* sourceLines() {
  for (const file of Library.sourceFiles()) yield* readLatin(file).split('\n');
}

function take(items, enough) {
  const taken = [];
  while (!enough(taken)) {
    const { value, done } = items.next();
    if (done) throw new Error('The benchmark has run out of unseen text. Run `npm ci`, and try again.');
    taken.push(value);
  }
  return taken;
}

const characters = (blocks) => blocks.reduce((sum, block) => sum + block.text.length, 0);

/** Long text that is on any machine with the dependencies installed. It gives nothing out twice. */
export class Library {
  #seen = new Set();
  #manuals = this.#unseen(manualBlocks());
  #essays = this.#unseen(licenceBlocks(), this.#paragraphsOfManuals());
  #source = sourceLines();

  static sourceFiles() {
    const files = SOURCE_FOLDERS.flatMap((folder) => filesIn(join(PACKAGES, folder), /\.ts$/));
    const first = files.find((file) => basename(file) === 'index.ts');
    return [first, ...files.filter((file) => file !== first)];
  }

  *#unseen(...sources) {
    for (const source of sources) {
      for (const block of source) {
        if (!block.text || this.#seen.has(block.text)) continue;
        this.#seen.add(block.text);
        yield block;
      }
    }
  }

  /** Reads from the far end of the shelf, so that it takes nothing from the middle of an open manual. */
  *#paragraphsOfManuals() {
    yield* [...manualBlocks()].reverse().filter((block) => block.kind === 'paragraph');
  }

  /** Technical writing, with headings, lists and examples. */
  manual(length) {
    return take(this.#manuals, (blocks) => characters(blocks) >= length);
  }

  /** Plain running text. */
  essay(length) {
    return take(this.#essays, (blocks) => characters(blocks) >= length);
  }

  code(lines) {
    return take(this.#source, (taken) => taken.length >= lines);
  }

  /** Sentences of seven words or more that a US keyboard can type. */
  sentences(count) {
    const sentences = [];
    while (sentences.length < count) {
      const text = this.essay(1)[0].text.replace(/[`*[\]]/g, '');
      sentences.push(...text.split(/(?<=[.?!]) /).filter((it) => /^[A-Z][!-~]*( [!-~]+){6,30}$/.test(it)));
    }
    return sentences.slice(0, count);
  }
}
