// Measures missed secrets and false alarms on screens that Chromium draws. Build first.
//   node bench/secrets.js [--seed N] [--screens N] [--files N] [--show]
// Seeds 1 to 3 were looked at while the rules were written. Tune on those, and report another.
import { parseArgs } from 'node:util';
import { TextReader } from '../dist/adapters/text/reader.js';
import { whileCovered } from '../dist/domain/privacy/covers.js';
import { Redactor } from '../dist/domain/privacy/redactor.js';
import { grouped, LOOKALIKE_KINDS, leak, Maker, SECRET_KINDS, TOKEN_KINDS } from '../test/support/secrets.js';
import { harmlessTexts, passage } from './secrets/harmless.js';
import { lookOf, openRenderer } from './secrets/screens.js';

const { values: flags } = parseArgs({
  options: {
    seed: { type: 'string', default: '4' },
    screens: { type: 'string', default: '24' },
    files: { type: 'string', default: '2000' },
    show: { type: 'boolean' },
  },
});
process.env.ORT_DISABLE_TELEMETRY = '1';
const SECRETS_A_SCREEN = 13;
const KINDS = [...SECRET_KINDS, 'card in boxes'];
/** None of them names a secret, so a token must be known by its shape. */
const SETTINGS = [
  ['', ''],
  ['$ echo ', ''],
  ['Use ', ' from now on.'],
  ['  "value": "', '",'],
];

const make = new Maker(Number(flags.seed));
const harmless = harmlessTexts(make, Number(flags.files));
const show = (...words) => flags.show && console.log(...words);
const textOf = (lines) => lines.map(({ text }) => text).join('\n');

function secretOf(kind) {
  if (kind === 'card in boxes') {
    const secret = make.card('4');
    return { kind, secret, boxes: grouped(secret).split(' ') };
  }
  const made = make.secret(kind);
  const [lead, tail] = TOKEN_KINDS.includes(kind) || kind === 'card' ? make.pick(SETTINGS) : ['', ''];
  return { ...made, before: lead + made.before, after: made.after + tail };
}

/** A character counts as readable unless a cover hides the middle of its box, whether or not a model could read it. */
function isReadable(characters, covers) {
  let run = 0;
  return characters.some(({ x, y, width, height }) => {
    const [middleX, top, bottom] = [x + width / 2, y + 0.45 * height, y + 0.7 * height];
    const hides = (cover) =>
      middleX >= cover.x &&
      middleX <= cover.x + cover.width &&
      top >= cover.y &&
      bottom <= cover.y + cover.height;
    run = covers.some(hides) ? 0 : run + 1;
    return run >= 8;
  });
}

const reader = new TextReader();
const renderer = await openRenderer();
const tally = { secrets: 0, inText: 0, inPicture: 0, missed: [], boxed: 0, lines: 0, alarms: 0 };
const read = { secret: [], harmless: [] };
try {
  for (let index = 0; index < Number(flags.screens); index++) {
    const look = lookOf(make, index);
    const secrets = Array.from({ length: SECRETS_A_SCREEN }, () => secretOf(make.pick(KINDS)));
    const items = secrets.flatMap((secret) => [
      secret,
      ...passage(make, make.pick(harmless.files), 1),
      '$ ls',
    ]);
    const { bitmap, characters } = await renderer.render(items, look);
    const raw = await reader.read({ bitmap });
    // A new redactor has no recollection, so each secret is judged at first sight.
    const { lines, covers } = new Redactor().screen(raw, []);
    read.secret.push({ bitmap, raw });
    for (const [at, { kind, secret }] of secrets.entries()) {
      const [inText, inPicture] = [
        leak(textOf(lines), secret) !== undefined,
        isReadable(characters[at], covers),
      ];
      tally.secrets++;
      tally.boxed += kind === 'card in boxes';
      tally.inText += inText;
      tally.inPicture += inPicture;
      if (!inText && !inPicture) continue;
      tally.missed.push(kind);
      const near = (line) => characters[at].some(({ y }) => Math.abs(line.box.y - y) < look.size * 0.7);
      show(
        `MISS ${kind}, ${look.font} ${look.size}\n${secrets[at].text}\n${textOf(raw.filter(near))}\n${textOf(lines.filter(near))}\n`,
      );
    }

    const plain = [
      ...passage(make, make.pick(harmless.files), 12),
      ...LOOKALIKE_KINDS.map((kind) => make.lookalike(kind)),
      ...passage(make, harmless.log, 8),
      ...passage(make, harmless.lockFile, 8),
      ...passage(make, make.pick(harmless.files), 12),
    ];
    const seen = await reader.read({ bitmap: (await renderer.render(plain, look)).bitmap });
    read.harmless.push(seen);
    const altered = new Redactor()
      .screen(seen, [])
      .lines.flatMap((line, at) => (line === seen[at] ? [] : at));
    tally.lines += seen.length;
    tally.alarms += altered.length;
    for (const at of altered) show(`ALARM ${seen[at].text}`);
  }
} finally {
  await renderer.close();
  await reader.rest();
}

async function cpuMs(items, work) {
  const ROUNDS = 20;
  const began = process.cpuUsage();
  for (let round = 0; round < ROUNDS; round++) for (const item of items) await work(item);
  const { user, system } = process.cpuUsage(began);
  return ((user + system) / 1000 / ROUNDS / items.length).toFixed(2);
}

const redactor = new Redactor();
const secretMs = await cpuMs(read.secret, ({ bitmap, raw }) =>
  whileCovered(bitmap, redactor.screen(raw, [], 'bench').covers, async () => {}),
);
const harmlessMs = await cpuMs(read.harmless, (lines) => redactor.screen(lines, [], 'bench'));

const exact = { lines: 0, alarms: 0 };
for (const text of [...new Set(harmless.files), harmless.log, harmless.lockFile]) {
  const marked = new Redactor()
    .text(text)
    .split('\n')
    .filter((line) => line.includes('[secret]') && !text.includes(line));
  exact.lines += text.split('\n').length;
  exact.alarms += marked.length;
  for (const line of marked) show(`TEXT ${line.trim().slice(0, 160)}`);
}

console.log(`Seed ${flags.seed}, ${flags.screens} screens with secrets and as many without
Cards in boxes: ${tally.boxed} of the secrets
Missed: ${tally.missed.length} of ${tally.secrets} (${tally.inText} in the text, ${tally.inPicture} in the picture): ${tally.missed.sort().join('; ')}
False alarms on screens: ${tally.alarms} of ${tally.lines} lines
Lines altered in exact text: ${exact.alarms} of ${exact.lines}
CPU a frame: ${harmlessMs} ms with no secret, ${secretMs} ms with ${SECRETS_A_SCREEN}, painting included`);
