import { rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { VirtualDesktop } from '../dist/adapters/virtual-desktop/desktop.js';
import { cleanUp, cleanUpOnSignals, own, temporaryFolder } from './cleanup.js';
import { Daemon } from './daemon.js';
import { describeMachine } from './machine.js';
import { percentile } from './measures/statistics.js';
import { announce } from './progress.js';
import { FRAMES_A_DAY, historyOf } from './year/build.js';
import { questionsOf } from './year/queries.js';
import { seeded } from './year/words.js';

const USAGE = `Usage: node bench/search.js [--keep DIR] [--days 250]

Writes a year of history and a tenth of one, and times REST queries on both while a desktop is being recorded.
Writing takes about half an hour and 3 GB. With --keep, the histories stay in DIR for the next run.`;

const ROUNDS = 200;
const TURNS = 2;
const WARM_UP_ROUNDS = 10;
/** A page of the search-content tool. */
const PAGE = { limit: 10, max_content_length: 1000 };
const MUST = { p95Ms: 50, ratio: 2 };

/** The daemons take turns, so that whatever else the machine does falls on both alike. Only the one being asked records. */
async function timeQuestions(subjects) {
  const times = {};
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [index, { daemon, questions }] of subjects.entries()) {
      await daemon.resume();
      for (let round = -WARM_UP_ROUNDS; round < ROUNDS / TURNS; round++) {
        for (const [kind, question] of Object.entries(questions)) {
          const [path, query] = question();
          const started = performance.now();
          await daemon.json(path, { ...PAGE, ...query });
          times[kind] ??= subjects.map(() => []);
          if (round >= 0) times[kind][index].push(performance.now() - started);
        }
      }
      await daemon.pause();
    }
  }
  return times;
}

function report(subjects, times, recorded) {
  const { processor, cores, loadAtStart, node } = describeMachine();
  console.log(`${processor}, ${cores} cores, load ${loadAtStart}, Node ${node}`);
  for (const [index, { history }] of subjects.entries()) {
    const gigabytes = (statSync(join(history.home, 'history.sqlite')).size / 1e9).toFixed(2);
    console.log(
      `${history.days * FRAMES_A_DAY} frames: ${gigabytes} GB, written in ${Math.round(history.buildSeconds)} s; ${recorded[index]} more were recorded during the queries`,
    );
  }
  const rows = Object.entries(times).map(([kind, [year, tenth]]) => {
    const [p95, tenthP95] = [percentile(year, 95), percentile(tenth, 95)];
    const verdict = p95 < MUST.p95Ms && p95 / tenthP95 <= MUST.ratio ? 'met' : 'MISSED';
    const rounded = (value) => Number(value.toFixed(1));
    return [
      kind,
      {
        'median ms': rounded(percentile(year, 50)),
        'p95 ms': rounded(p95),
        'p95 on a tenth': rounded(tenthP95),
        ratio: rounded(p95 / tenthP95),
        verdict,
      },
    ];
  });
  console.table(Object.fromEntries(rows));
}

async function main() {
  const { values } = parseArgs({
    options: {
      keep: { type: 'string' },
      days: { type: 'string', default: '250' },
      help: { type: 'boolean' },
    },
  });
  const days = Number(values.days);
  if (values.help || !(days >= 10)) return console.log(USAGE);
  const folder = values.keep ? resolve(values.keep) : temporaryFolder('year').path;
  const histories = [await historyOf(folder, days), await historyOf(folder, Math.round(days / 10))];

  announce('Asking questions');
  const [desktop] = await own(VirtualDesktop.start({ width: 1920, height: 1080 }), (started) =>
    started.stop(),
  );
  await desktop.openTerminal('Busy', ['-geometry', '120x40']);
  await desktop.xdotool('type', 'while sleep 0.5; do date "+job %N finished at %T"; done\n');
  const subjects = [];
  for (const history of histories) {
    // A kept history may have been left paused.
    rmSync(join(history.home, 'intent.json'), { force: true });
    subjects.push({
      history,
      daemon: await Daemon.start(desktop, history.home),
      questions: questionsOf(seeded(1), history),
    });
  }
  const stored = () =>
    Promise.all(subjects.map(async ({ daemon }) => (await daemon.pipeline()).frames_stored));
  for (const { daemon } of subjects) {
    await daemon.catchUp();
    await daemon.pause();
  }
  const before = await stored();
  const times = await timeQuestions(subjects);
  report(
    subjects,
    times,
    (await stored()).map((count, index) => count - before[index]),
  );
}

cleanUpOnSignals();
try {
  await main();
} finally {
  await cleanUp();
}
