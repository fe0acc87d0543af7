import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { OnnxRecogniser } from '../../../src/adapters/text/onnx-recogniser.ts';
import { TextReader } from '../../../src/adapters/text/reader.ts';
import { VirtualDesktop } from '../../../src/adapters/virtual-desktop/desktop.ts';
import { crop } from '../../../src/domain/pixels/bitmap.ts';
import { decodePicture, renderPage } from './render.js';

// Every case gets a reader of its own, which has learned no font and has no long line to measure by.
const recogniser = new OnnxRecogniser();
const textOf = async (bitmap, reader = new TextReader({ recogniser })) =>
  (await reader.read({ bitmap })).map(({ text }) => text).join('\n');

describe('a few words in Chromium at twice the pixel density', () => {
  const CELL = { width: 400, height: 70 };
  const CASES = [
    ['dots that alone rise above a line', 'bold 18.72px serif', 'mosaic page'],
    ['dots and hooks under another line', '13px monospace', '/usr/quartz.log 12\nfit countries'],
    ['the tail of a j', '16px sans-serif', '/var/just.js'],
    ['the hook of an f', 'bold 18.72px serif', 'reference'],
    ['a Chinese word with no stroke from top to bottom', '13px monospace', '天气'],
    ['an l with serifs', 'bold 18.72px serif', '75465 ls -la'],
    ['a slash before a letter', 'bold 20px sans-serif', '/var/resolved.js'],
    ['an o before digits', '16px serif', 'Contains who6691'],
    ['an m in a line of small letters', 'bold 24px serif', 'names'],
    ['a letter that the model skips at first', 'bold 18.72px serif', '/etc/tort.log'],
    ['an l before an n', '15px Liberation Sans', 'vulnerable illness'],
    ['a full stop after Chinese', '14px Liberation Sans', '错误 /tmp/iii.log'],
  ];
  const TYPED = 'political 80014';
  const prefixes = [...TYPED].map((_, at) => ['', 'bold 24px serif', TYPED.slice(0, at + 1)]);
  let cell;
  beforeAll(async () => {
    const rows = [...CASES, ...prefixes].map(
      ([, font, text]) =>
        `<div style="height:${CELL.height - 24}px;padding:12px;white-space:pre;font:${font}">${text}</div>`,
    );
    const size = { width: 500, height: (rows.length + 3) * CELL.height, scale: 2 };
    const page = await renderPage(`<body style="margin:0">${rows.join('')}`, size);
    cell = (at) =>
      crop(page, { x: 0, y: 2 * at * CELL.height, width: 2 * CELL.width, height: 2 * CELL.height });
  });

  it.each(CASES.map(([name, , text], at) => [name, text, at]))('reads %s', async (_, text, at) => {
    expect(await textOf(cell(at))).toBe(text);
  });

  it('does not learn the case of a letter that was typed alone', async () => {
    const reader = new TextReader({ recogniser });
    let text;
    for (const at of prefixes.keys()) text = await textOf(cell(CASES.length + at), reader);
    expect(text).toBe(TYPED);
  });
});

describe('a few words above a prompt in xterm', () => {
  const xft = (size) => ['-fa', 'DejaVu Sans Mono', '-fs', String(size)];
  let desktop;
  let terminals = 0;
  beforeAll(async () => {
    desktop = await VirtualDesktop.start({ width: 500, height: 200 });
  });
  afterAll(() => desktop?.stop());

  async function linesOnScreen() {
    const file = join(desktop.home, 'screen.png');
    const grab = ['-f', 'x11grab', '-draw_mouse', '0', '-i', desktop.display, '-frames:v', '1'];
    await desktop.run('ffmpeg', '-v', 'error', '-y', ...grab, file);
    return (await textOf(await decodePicture(file))).split('\n');
  }

  it.each([
    ['an l that stands alone', xft(12), ['ls -l']],
    ['a dot close under the title bar, and two digits', xft(9), ['using', '25']],
    ['an underscore above a close line', xft(16), ['lawsuit_access', 'markup anybody']],
    ['a descender that touches the caret', [], ['ls -l 72', 'employer']],
    [
      'the m, the full stop and the round letters of a bitmap font',
      [],
      ['terms', '/tmp/support.js', 'arise'],
    ],
  ])('reads %s', async (_, look, lines) => {
    const name = `Terminal ${++terminals}`;
    await writeFile(join(desktop.home, name), `${lines.join('\n')}\n$ `);
    const command = ['-e', 'sh', '-c', `cat "${name}"; sleep 600`];
    await desktop.launch('xterm', ['-T', name, '-maximized', ...look, ...command]);
    await desktop.focus(name);
    await expect.poll(linesOnScreen, { timeout: 4000 }).toEqual(expect.arrayContaining(lines));
  });
});
