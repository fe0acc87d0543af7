// Measures the text reader alone, from cold caches, on screens that `bench/recording.js --save-screens` saved.
//   node bench/reader.js SCREENS [--baseline] [--missed] [--build DIR]
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import sharp from 'sharp';
import { scoreText, totalScore } from './scoring.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    baseline: { type: 'boolean' },
    missed: { type: 'boolean' },
    build: { type: 'string', default: 'dist' },
  },
});
const [folder] = positionals;
if (!folder)
  throw new Error('Name a folder of screens. `node bench/recording.js --save-screens DIR` makes one.');
const screens = JSON.parse(readFileSync(join(folder, 'screens.json'), 'utf8'));

/** Of all threads, so that compiling and collecting garbage count too. */
function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** The band of rows in which two screens differ. */
function changedRows(before, { width, height, data }) {
  const differs = (y) =>
    data.compare(before.data, y * width * 4, (y + 1) * width * 4, y * width * 4, (y + 1) * width * 4) !== 0;
  const rows = Array.from({ length: height }, (_, y) => y);
  const y = rows.findIndex(differs);
  return y < 0 ? [] : [{ x: 0, y, width, height: rows.findLastIndex(differs) + 1 - y }];
}

async function measureReader() {
  // Decoded first, so that nothing but the reader runs while the clock does.
  const requests = [];
  for (const { file, windows, videos } of screens) {
    const { data, info } = await sharp(join(folder, file))
      .ensureAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    const bitmap = { width: info.width, height: info.height, data };
    const before = requests.at(-1)?.bitmap;
    const changed = before?.data.length === data.length ? changedRows(before, bitmap) : [];
    requests.push({ bitmap, panes: windows, video: videos, surface: { name: 'screen', changed } });
  }
  const start = cpuSeconds();
  const { TextReader } = await import(pathToFileURL(resolve(flags.build, 'adapters/text/reader.js')));
  const reader = new TextReader();
  const texts = [];
  for (const request of requests) texts.push((await reader.read(request)).map(({ text }) => text).join('\n'));
  const seconds = cpuSeconds() - start;
  console.log(reader.counters());
  return { texts, seconds };
}

function measureTesseract() {
  const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
  let seconds = 0;
  const texts = screens.map(({ file }) => {
    // The last line of `times` is the user and system time of the shell's children.
    const script = 'tesseract "$0" - 2>/dev/null; echo; times';
    const lines = execFileSync('sh', ['-c', script, join(folder, file)], { env, encoding: 'utf8' })
      .trimEnd()
      .split('\n');
    for (const [, minutes, rest] of lines.at(-1).matchAll(/(\d+)m([\d.]+)s/g))
      seconds += 60 * minutes + Number(rest);
    return lines.slice(0, -2).join('\n');
  });
  return { texts, seconds };
}

function report(name, { texts, seconds }) {
  const scores = texts.map((text, at) => scoreText(screens[at].text, text));
  const { words, chinese } = totalScore(scores);
  const percent = ({ share }) => (share === null ? 'none to find' : `${(100 * share).toFixed(2)}%`);
  console.log(
    `${name}: ${seconds.toFixed(1)} s of CPU, words ${percent(words)}, Chinese ${percent(chinese)}`,
  );
  if (flags.missed) console.log([...new Set(scores.flatMap((score) => score.words.missed))].join(' '));
  return seconds;
}

const ours = report('Reader', await measureReader());
if (flags.baseline)
  console.log(`${(report('Tesseract', measureTesseract()) / ours).toFixed(1)} times less CPU`);
