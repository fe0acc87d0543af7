/**
 * Measures the picture codec alone, on a folder of screens: NNN.png, listed in screens.json as { file, kind }.
 * `node bench/recording.js --save-screens DIR` makes such a folder. Build first.
 *
 *     MALLOC_MMAP_THRESHOLD_=1048576 node bench/codec.js DIR [--dist dist] [--each]
 *
 * The daemon runs with that variable, so each decoded frame gets fresh pages. Without it glibc reuses them: every
 * fetch is then quicker by the same few milliseconds, and its ratio to a key frame's is about twice as high.
 *
 * Every frame is offered as wholly changed, which is the encoder's dearest case, and is decoded and compared.
 */
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import sharp from 'sharp';

/** The least of several runs leaves out garbage collection that an earlier one caused. */
const FETCH_RUNS = 5;
const PAGE_BYTES = 4096;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { dist: { type: 'string', default: 'dist' }, each: { type: 'boolean', default: false } },
});
const [folder] = positionals;
if (!folder) throw new Error('Name a folder of screens: node bench/codec.js DIR');

const load = (path) => import(pathToFileURL(resolve(values.dist, path)).href);
const { createChainState } = await load('domain/codec/chain-state.js');
const { encodeFrame } = await load('adapters/codec/encode.js');
const { decodeFrame } = await load('adapters/codec/decode.js');

async function timed(work) {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return { result, ms: (user + system) / 1000 };
}

async function readScreen(file) {
  const image = sharp(join(folder, file)).ensureAlpha().raw();
  const { data, info } = await image.toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

/** The bytes of the state's pages that are not all zero, which is close to what it has touched. */
function touchedBytes(value) {
  if (!ArrayBuffer.isView(value)) {
    return typeof value === 'object' ? sum(Object.values(value).map(touchedBytes)) : 0;
  }
  const bytes = new Uint8Array(value.buffer);
  let touched = 0;
  for (let at = 0; at < bytes.length; at += PAGE_BYTES) {
    if (bytes.subarray(at, at + PAGE_BYTES).some((byte) => byte !== 0)) touched += PAGE_BYTES;
  }
  return touched;
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const mean = (rows, field) => sum(rows.map((row) => row[field])) / rows.length;
const round = (number) => Number(number.toFixed(1));

const screens = JSON.parse(readFileSync(join(folder, 'screens.json'), 'utf8'));
const rows = [];
let state;
let chain = [];
for (const { file, kind } of screens) {
  const bitmap = await readScreen(file);
  const { width, height } = bitmap;
  if (state?.width !== width || state.height !== height) state = createChainState(bitmap);
  const changed = [{ x: 0, y: 0, width, height }];
  const { result, ms } = await timed(() => encodeFrame({ state, bitmap, changed, video: [] }));
  chain = result.startsChain ? [result.record] : [...chain, result.record];
  rows.push({ file, kind, chain, bytes: result.record.length, encodeMs: ms });
}

for (const row of rows) {
  if (!(await readScreen(row.file)).data.equals((await decodeFrame(row.chain)).data)) {
    throw new Error(`${row.file} did not come back pixel for pixel.`);
  }
  row.jpegBytes = (await sharp(join(folder, row.file)).jpeg({ quality: 80 }).toBuffer()).length;
}

for (const row of rows) {
  const fetches = [];
  const keys = [];
  for (let run = 0; run < FETCH_RUNS; run++) {
    fetches.push((await timed(() => decodeFrame(row.chain))).ms);
    keys.push((await timed(() => decodeFrame(row.chain.slice(0, 1)))).ms);
  }
  row.fetchMs = Math.min(...fetches);
  row.fetchRatio = row.fetchMs / Math.min(...keys);
}

const describe = (group) => ({
  screens: group.length,
  keys: group.filter((row) => row.chain.length === 1).length,
  bytes: Math.round(mean(group, 'bytes')),
  'JPEG / ours': round(mean(group, 'jpegBytes') / mean(group, 'bytes')),
  'encode ms': round(mean(group, 'encodeMs')),
  'fetch ms': round(mean(group, 'fetchMs')),
  'worst fetch / key': round(Math.max(...group.map((row) => row.fetchRatio))),
});
const table = (entries) => console.table(Object.fromEntries(entries));
if (values.each) table(rows.map((row) => [`${row.file} ${row.kind}`, describe([row])]));
const kinds = [...new Set(rows.map((row) => row.kind))];
table([
  ...kinds.map((kind) => [kind, describe(rows.filter((row) => row.kind === kind))]),
  ['all', describe(rows)],
]);
const touched = touchedBytes(state);
const frames = touched / (state.width * state.height * 4);
console.log(`State: ${round(touched / 2 ** 20)} MB touched, or ${frames.toFixed(2)} frames.`);
