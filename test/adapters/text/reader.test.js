import { beforeAll, describe, expect, it } from 'vitest';
import { OnnxRecogniser } from '../../../src/adapters/text/onnx-recogniser.ts';
import { TextReader } from '../../../src/adapters/text/reader.ts';
import { createBitmap, crop, paste } from '../../../src/domain/pixels/bitmap.ts';
import { renderPage } from './render.js';

const ROW = 70;
const SENTENCE = 'The quick brown fox jumps over 13 lazy dogs';
const bar =
  '<span style="display:inline-block;width:0;outline:0;position:relative"><b class="bar"></b></span>';
const block = (text) => `<span style="background:#222;color:#fff">${text}</span>`;
const mono = (html) => `<span style="font:15px DejaVu Sans Mono;white-space:pre">${html}</span>`;
const icon = (drawing) =>
  `<svg width="16" height="16" style="vertical-align:-3px;margin:0 8px" fill="none" stroke="#444" stroke-width="1.5">${drawing}</svg>`;
const ICONS = [
  '<circle cx="7" cy="7" r="5"/><path d="M11 11l4 4"/>',
  '<path d="M3 3l10 10M13 3L3 13"/>',
  '<path d="M2 4h12M2 8h12M2 12h12"/>',
  '<rect x="2" y="2" width="12" height="12"/>',
  '<path d="M2 8l6-6 6 6v6H2z"/>',
].map(icon);

/** What is drawn, and the text that must come of it. Each gets a row of one page. */
const CASES = {
  'sans-serif text': [SENTENCE, SENTENCE],
  'serif text': [`<span style="font:17px Liberation Serif">${SENTENCE}</span>`, SENTENCE],
  'small text': [`<span style="font:11px DejaVu Sans">${SENTENCE}</span>`, SENTENCE],
  'a dark theme': [`<div style="background:#1e1e1e;color:#ccc;padding:12px">${SENTENCE}</div>`, SENTENCE],
  'pale text': [`<span style="color:#aaa">${SENTENCE}</span>`, SENTENCE],
  'coloured code': [
    mono('<span style="color:#d73a49">const</span> total = <span style="color:#6f42c1">sum</span>(a.b, 42);'),
    'const total = sum(a.b, 42);',
  ],
  'selected words': [
    'Please <span style="background:#3367d1;color:#fff">review the draft</span> before Monday',
    'Please review the draft before Monday',
  ],
  'an underlined link': [
    'See <a href="#">the quarterly report page</a> today',
    'See the quarterly report page today',
  ],
  'a title bar with a gradient': [
    '<div style="background:linear-gradient(#8cb0dc,#3a62a0);color:#fff;font:bold 12px DejaVu Sans;padding:4px 90px">Budget - Mousepad</div>',
    'Budget - Mousepad',
  ],
  buttons: [
    '<button>Cancel</button> <button style="margin-left:30px;background:#0b57d0;color:#fff;border:0;border-radius:16px;padding:8px 18px">Save changes</button>',
    'Cancel Save changes',
  ],
  'table cells': [
    '<table border="1" cellpadding="3" style="border-collapse:collapse"><tr><td>Name<td>Amount<td>Due<tr><td>Rent<td>1250<td>March</table>',
    'Name Amount Due Rent 1250 March',
  ],
  'a big heading': ['<b style="font-size:56px;line-height:1">Hello BIG Title</b>', 'Hello BIG Title'],
  Chinese: ['数据库连接失败，请检查网络设置。', '数据库连接失败，请检查网络设置。'],
  'Latin letters inside Chinese': ['重启api服务', '重启api服务'],
  'a lone Chinese word': ['用户', '用户'],
  'a bar caret after a word': [`send the invoice${bar}`, 'send the invoice'],
  'a bar caret before a word': [`send the ${bar}invoice`, 'send the invoice'],
  'a bar caret inside a word': [`send the inv${bar}oice`, 'send the invoice'],
  'a block caret after a word': [mono(`git status${block(' ')}`), 'git status'],
  'a block caret on a letter': [mono(`git st${block('a')}tus`), 'git status'],
  'icons beside a label': [`${ICONS[0]}Search settings`, 'Search settings'],
  'icons and borders alone': [
    `<div style="border:1px solid #444;padding:9px">${ICONS.join('<span style="margin:20px"></span>')}</div><hr>`,
    '',
  ],
};

const PAGE = `<style>body{margin:0;font:15px Liberation Sans,Noto Sans CJK SC;color:#222}
  section{height:${ROW}px;box-sizing:border-box;padding:6px 12px}
  .bar{position:absolute;left:0;bottom:-4px;width:1px;height:18px;background:#000}</style>
  ${Object.values(CASES)
    .map(([html]) => `<section>${html}</section>`)
    .join('')}`;
const SIZE = { width: 640, height: ROW * Object.keys(CASES).length + 200 };

const textOf = (lines) => lines.map(({ text }) => text).join(' ');

describe.each([
  ['grey antialiasing', {}],
  ['subpixel antialiasing and positions', { lcd: true, fractional: true }],
  ['twice the pixel density', { scale: 2, fractional: true }],
])('with %s', (_, options) => {
  let lines;
  beforeAll(async () => {
    lines = await new TextReader().read({ bitmap: await renderPage(PAGE, { ...SIZE, ...options }) });
  });

  it.each(Object.keys(CASES).map((name, row) => [name, row]))('reads %s', (name, row) => {
    const inRow = lines.filter(({ box }) => Math.floor(box.y / (ROW * (options.scale ?? 1))) === row);
    expect(textOf(inRow)).toBe(CASES[name][1]);
  });
});

describe('a picture', () => {
  const reader = new TextReader();
  let page;
  beforeAll(async () => {
    const column = (name) =>
      `<div style="width:330px">${['first', 'second', 'third'].map((nth) => `This is the ${nth} line of the ${name} column`).join('<br>')}</div>`;
    page = await renderPage(
      `<body style="margin:0;font:16px/30px DejaVu Sans Condensed"><div style="padding:0 20px;font:20px/40px Liberation Mono">left half right half</div>
      <div style="display:flex;gap:40px;padding:20px">${column('left')}${column('right')}</div>`,
      { width: 800, height: 400 },
    );
  });

  it('is read column by column', async () => {
    const lines = await reader.read({ bitmap: page });
    expect(lines.slice(1).map(({ text }) => text.split(' ').at(-2))).toEqual([
      'left',
      'left',
      'left',
      'right',
      'right',
      'right',
    ]);
  });

  it('gives offsets that point at the cell of each character', async () => {
    const [{ text, box, offsets }] = await reader.read({ bitmap: page });
    expect(offsets).toHaveLength(text.length);
    expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
    for (const [at, character] of [...text].entries())
      if (character !== ' ') expect(Math.floor((box.x + offsets[at] + 1 - 20) / 12)).toBe(at);
  });

  it('has no line that crosses the edge of a pane, and the top pane comes first', async () => {
    const lines = await reader.read({ bitmap: page, panes: [{ x: 134, y: 0, width: 300, height: 40 }] });
    expect(lines.slice(0, 2).map(({ text }) => text)).toEqual(['right half', 'left half']);
  });

  it.each([69, 72, 74, 77])('gives no stray characters for a line that a pane cuts at row %i', async (y) => {
    const words = new Set(textOf(await reader.read({ bitmap: page })).split(' '));
    for (const pane of [
      { y, height: 400 - y },
      { y: 0, height: y },
    ]) {
      const lines = await reader.read({ bitmap: crop(page, { x: 0, width: 800, ...pane }) });
      expect(
        textOf(lines)
          .split(' ')
          .filter((word) => !words.has(word)),
      ).toEqual([]);
    }
  });

  it.each([
    [1, 1],
    [2, 3],
    [1, 400],
    [799, 1],
    [37, 23],
  ])('can be %i by %i pixels', async (width, height) => {
    await expect(reader.read({ bitmap: crop(page, { x: 0, y: 0, width, height }) })).resolves.toBeInstanceOf(
      Array,
    );
  });

  it('can be as large as a 4K screen', async () => {
    const bitmap = createBitmap({ width: 3840, height: 2160 });
    bitmap.data.fill(255);
    paste(bitmap, { ...page, x: 3040, y: 1760 });
    expect(textOf(await reader.read({ bitmap }))).toBe(textOf(await reader.read({ bitmap: page })));
  });

  it('is read the same after a rest, and by reads that overlap', async () => {
    const expected = textOf(await reader.read({ bitmap: page }));
    const fresh = new TextReader();
    await fresh.read({ bitmap: crop(page, { x: 0, y: 0, width: 800, height: 40 }) });
    await fresh.rest();
    const reads = await Promise.all([
      fresh.read({ bitmap: page }),
      fresh.rest(),
      fresh.read({ bitmap: page }),
    ]);
    expect([textOf(reads[0]), textOf(reads[2])]).toEqual([expected, expected]);
  });

  it('cannot be read without the model, and the error says why and what to do', async () => {
    const broken = new TextReader({ recogniser: new OnnxRecogniser('/no/such/folder') });
    await expect(broken.read({ bitmap: page })).rejects.toThrow(
      /could not be loaded.*no\/such\/folder.*Reinstall/,
    );
  });
});

describe('scenery', () => {
  const texture = (frequency, octaves) =>
    `<svg width="500" height="300"><filter id="f${octaves}"><feTurbulence baseFrequency="${frequency}" numOctaves="${octaves}"/>
    <feColorMatrix values="2 0 0 0 0 0 2 0 0 0 0 0 2 0 0 0 0 0 0 1"/></filter><rect width="500" height="300" filter="url(#f${octaves})"/></svg>`;

  it('gives no text and little work for the model, but its caption is read', async () => {
    const caption =
      '<div style="position:absolute;left:40px;top:240px;font:bold 24px Liberation Sans;color:#fff;background:#000a;padding:6px">We leave at dawn tomorrow</div>';
    const textures = [texture(0.01, 5), texture(0.05, 4), texture('0.2 0.05', 2), texture(0.9, 1)];
    const bitmap = await renderPage(`<body style="margin:0;line-height:0">${textures.join('')}${caption}`);
    const reader = new TextReader();
    expect(textOf(await reader.read({ bitmap }))).toBe('We leave at dawn tomorrow');
    expect(reader.counters().modelColumns).toBeLessThan(4000);
  });

  it('has its caption read when it is video, and its next picture costs the page beside it nothing', async () => {
    const caption =
      '<div style="position:absolute;left:40px;top:240px;font:bold 24px Liberation Sans;color:#fff;background:#000a;padding:6px">We leave at dawn tomorrow</div>';
    const beside = '<p style="position:absolute;left:520px;top:40px;font:18px Liberation Sans">Up next</p>';
    const bitmap = await renderPage(`<body style="margin:0">${texture(0.01, 5)}${caption}${beside}`);
    const video = [{ x: 0, y: 0, width: 500, height: 300 }];
    const reader = new TextReader();
    const request = { bitmap, video, surface: { name: 'monitor', changed: video } };
    await reader.read(request);
    expect(textOf(await reader.read(request))).toBe('Up next We leave at dawn tomorrow');
    expect(reader.counters().paneHits).toBe(1);
  });

  it('has outlined subtitles read when it is video, where they stand', async () => {
    const subtitle =
      '<div style="position:absolute;left:40px;top:230px;font:bold 30px Liberation Sans;color:#ff0;-webkit-text-stroke:6px #000;paint-order:stroke">Nobody saw the boat return</div>';
    const bitmap = await renderPage(
      `<body style="margin:0"><div style="filter:brightness(.55)">${texture(0.05, 4)}</div>${subtitle}`,
    );
    const lines = await new TextReader().read({ bitmap, video: [{ x: 0, y: 0, width: 500, height: 300 }] });
    expect(textOf(lines)).toBe('Nobody saw the boat return');
    expect(lines[0].box.y).toBeGreaterThan(225);
  });

  it('gives no text when it is noise', async () => {
    const bitmap = createBitmap({ width: 1920, height: 1080 });
    for (let at = 0, state = 1; at < bitmap.data.length; at++) {
      state = (Math.imul(state, 1103515245) + 12345) | 0;
      bitmap.data[at] = at % 4 === 3 ? 255 : state >>> 24;
    }
    const reader = new TextReader();
    expect(await reader.read({ bitmap })).toEqual([]);
    expect(reader.counters().modelColumns).toBeLessThan(4000);
  });
});
