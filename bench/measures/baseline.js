import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { temporaryFolder } from '../cleanup.js';
import { progress } from '../progress.js';
import { scoreText, totalScore } from '../scoring.js';
import { timedRun } from './timed-run.js';

// The baseline does what other recorders do: it encodes and reads every settled screen whole.
// It is charged neither for capture nor for the frames in between, both of which the daemon pays for.

/** One Tesseract process reads this many screens, so that loading its model is about 1% of its time. */
const SCREENS_PER_BATCH = 16;

const pixelsOf = (folder, { file }) => sharp(join(folder, file)).raw().toBuffer({ resolveWithObject: true });

/** The time is this process's own, so nothing else in it may be at work. */
export async function encodeAsJpeg(folder, screens) {
  let [bytes, cpuSeconds] = [0, 0];
  const threads = sharp.concurrency();
  sharp.concurrency(1);
  for (const screen of screens) {
    const { data, info } = await pixelsOf(folder, screen);
    const before = process.cpuUsage();
    const jpeg = await sharp(data, { raw: info }).jpeg({ quality: 80 }).toBuffer();
    const { user, system } = process.cpuUsage(before);
    cpuSeconds += (user + system) / 1e6;
    bytes += jpeg.length;
  }
  sharp.concurrency(threads);
  return { bytes, cpuSeconds };
}

/** Tesseract gets the exact pixels, uncompressed: its best case for both accuracy and time. */
export async function readWithTesseract(folder, screens) {
  const scratch = temporaryFolder('tesseract');
  const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
  const scores = [];
  let cpuSeconds = 0;
  for (let first = 0; first < screens.length; first += SCREENS_PER_BATCH) {
    progress(`Tesseract: screen ${first + 1} of ${screens.length}`);
    const batch = screens.slice(first, first + SCREENS_PER_BATCH);
    for (const [index, screen] of batch.entries()) {
      const { data, info } = await pixelsOf(folder, screen);
      await writeFile(join(scratch.path, `${index}.ppm`), [`P6\n${info.width} ${info.height}\n255\n`, data]);
    }
    await writeFile(join(scratch.path, 'list'), batch.map((_, index) => `${index}.ppm\n`).join(''));
    const run = await timedRun(['tesseract', 'list', 'stdout'], { env, cwd: scratch.path });
    const pages = run.stdout.split('\f');
    if (pages.length < batch.length)
      throw new Error(`Tesseract read ${pages.length} of ${batch.length} screens.`);
    scores.push(...batch.map((screen, index) => scoreText(screen.text, pages[index])));
    cpuSeconds += run.cpuSeconds;
  }
  await scratch.remove();
  return { cpuSeconds, ...totalScore(scores) };
}
