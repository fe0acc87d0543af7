import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus, loadavg, release, totalmem } from 'node:os';

/** The Debian package of each program and font that the desktop needs. */
const PROGRAMS = {
  Xvfb: 'xvfb',
  openbox: 'openbox',
  xterm: 'xterm',
  xdotool: 'xdotool',
  chromium: 'chromium',
  'fc-list': 'fontconfig',
};
const FONTS = { 'DejaVu Sans Mono': 'fonts-dejavu-core', 'Liberation Serif': 'fonts-liberation' };
const HELD_OUT_FONTS = { 'Noto Serif CJK SC': 'fonts-noto-cjk', P052: 'fonts-urw-base35' };

const output = (command, ...args) => spawnSync(command, args, { encoding: 'utf8' }).stdout?.trim() ?? '';
const lacking = (needs, has) =>
  Object.entries(needs).flatMap(([need, source]) => (has(need) ? [] : [source]));

/** Fails early. A missing font would not fail at all: the browser would quietly show another. */
export function requirePackages({ heldOut, baseline }) {
  if (process.platform !== 'linux') throw new Error('The benchmark needs Linux, for Xvfb and /proc.');
  const programs = {
    ...PROGRAMS,
    ...(heldOut && { ffmpeg: 'ffmpeg' }),
    ...(baseline && { tesseract: 'tesseract-ocr' }),
  };
  const missing = [
    ...lacking(programs, (program) => output('sh', '-c', 'command -v "$0"', program)),
    ...lacking({ ...FONTS, ...(heldOut && HELD_OUT_FONTS) }, (family) => output('fc-list', family)),
  ];
  if (missing.length > 0) throw new Error(`Run \`apt-get install ${missing.join(' ')}\`, and try again.`);
}

export function describeMachine() {
  const version = (program) => output(program, '--version').match(/\d[\d.]+/)?.[0] ?? null;
  return {
    processor: cpus()[0]?.model,
    cores: availableParallelism(),
    memoryBytes: totalmem(),
    loadAtStart: loadavg()[0],
    linux: release(),
    node: process.versions.node,
    chromium: version('chromium'),
    tesseract: version('tesseract'),
  };
}
