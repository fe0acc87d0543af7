import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { decodePicture } from '../../test/adapters/text/render.js';

const FONTS = [
  'DejaVu Sans Mono',
  'Liberation Mono',
  'Noto Sans Mono CJK SC',
  'DejaVu Sans',
  'Liberation Sans',
  'Liberation Serif',
];
const SIZES = [12, 13, 14, 16, 20];
const THEMES = [
  ['#fff', '#1f2328'],
  ['#1e1e1e', '#d4d4d4'],
  ['#002b36', '#93a1a1'],
];

const escaped = (text) => text.replace(/&/g, '&amp;').replace(/</g, '&lt;');

/** The fonts come in turn. The rest is drawn by lot, the width too, so that secrets wrap anywhere. */
export function lookOf(make, index) {
  return {
    font: FONTS[index % FONTS.length],
    size: make.pick(SIZES),
    theme: make.pick(THEMES),
    columns: 70 + make.below(50),
  };
}

function rowOf(item) {
  if (typeof item === 'string') return `<div>${escaped(item)}</div>`;
  if (item.boxes) {
    const box = 'display:inline-block;border:1px solid #888;padding:.3em .8em;margin:.3em .6em .3em 0';
    return `<div class="secret">${item.boxes.map((digits) => `<span style="${box}">${digits}</span>`).join('')}</div>`;
  }
  return `<div>${escaped(item.before)}<span class="secret">${escaped(item.secret)}</span>${escaped(item.after)}</div>`;
}

/** Runs in the page: for each secret, the box of each of its characters. */
function characterBoxes() {
  return [...document.querySelectorAll('.secret')].map((element) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const boxes = [];
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      for (const { index } of node.data.matchAll(/\S/g)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + 1);
        boxes.push([...range.getClientRects()].at(-1).toJSON());
      }
    }
    return boxes;
  });
}

export async function openRenderer() {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1600, height: 400 } });
  return {
    async render(items, { font, size, theme: [paper, ink], columns }) {
      const style = `background:${paper};color:${ink};font:${size}px/1.4 '${font}';width:${columns}ch;margin:16px;white-space:pre-wrap;word-break:break-all`;
      await page.setContent(`<body style="${style}">${items.map(rowOf).join('')}`);
      const bitmap = await decodePicture(await page.screenshot({ fullPage: true }));
      return { bitmap, characters: await page.evaluate(characterBoxes) };
    },
    close: () => browser.close(),
  };
}
