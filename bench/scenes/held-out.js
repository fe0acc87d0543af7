import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHANNELS, ESSAY, MESSAGES, PEOPLE } from '../content/held-out-writing.js';
import { PACKAGES, readLatin } from '../content/library.js';
import { parseMarkdown } from '../content/markdown.js';
import { articlePage, chatPage, codePage, manualPage } from '../content/pages.js';
import { makeVideo } from '../content/video.js';
import { Stage } from '../stage/stage.js';
import { scroll, switchTo, type, typeSentence } from './steps.js';

const SCALE = 2;
const MONO = 'Nimbus Mono PS';
const CHINESE_SANS = { text: 'Noto Sans CJK SC', mono: 'Noto Sans Mono CJK SC', language: 'zh-CN' };
const CHINESE_SERIF = { ...CHINESE_SANS, text: 'Noto Serif CJK SC' };
const EDITOR = { text: 'Nimbus Sans', mono: 'Noto Sans Mono CJK SC' };

/** What a machine may have no font for, such as the manual's list of its translations. */
const OTHER_SCRIPTS = /[^\p{Script=Latin}\p{Script=Han}\p{Script=Common}]|\p{Extended_Pictographic}/u;

const withText = (blocks) => blocks.filter((block) => block.text);

function tabsWith(video) {
  const english = withText(parseMarkdown(readLatin(join(PACKAGES, 'x11/docs/README.md'))));
  const prose = english.filter((block) => block.kind !== 'code');
  const chineseManual = readFileSync(join(PACKAGES, '@biomejs/biome/README.zh-CN.md'), 'utf8');
  const chinese = withText(parseMarkdown(chineseManual)).filter(({ text }) => !OTHER_SCRIPTS.test(text));
  const lines = readLatin(join(PACKAGES, 'commander/lib/help.js')).split('\n');
  const files = ['help.js', 'argument.js', 'command.js', 'error.js', 'option.js'];
  const essay = ESSAY.map((text) => ({ kind: 'paragraph', text }));
  return {
    code: codePage('Editor', EDITOR, { files, lines }),
    lecture: articlePage('Lecture', { text: 'P052', mono: MONO }, prose.slice(0, -3), {
      file: video,
      blocks: prose.slice(-3),
    }),
    essay: articlePage('河边的小镇', CHINESE_SERIF, essay),
    manual: manualPage('使用手册', { ...CHINESE_SANS, dark: true }, chinese),
  };
}

/** 30 steps. The last leaves the video, so that nothing is recorded while the results are gathered. */
const STEPS = [
  ...switchTo('essay'),
  ...scroll(1, 2),
  ...switchTo('lecture'),
  ...scroll(3, 5, 'Next', 2),
  ...switchTo('terminal'),
  ...type('ls -l commander/lib\n', 'head -n 18 ', 'commander/LICENSE\n'),
  ...switchTo('code'),
  ...scroll(4, 'Next', 3),
  ...switchTo('chat'),
  ...scroll(-3, 4),
  ...typeSentence('The patch for duplicate orders is ready, build 2071 has it.', 4),
  ...switchTo('lecture'),
  ...scroll(4),
  ...switchTo('manual'),
  ...scroll(2, 3),
  ...switchTo('essay'),
  ...scroll(-2),
];

/** Scene two, which nobody tunes on: 4K at double scale, other fonts, Chinese, and a video beside text. */
export async function heldOutScene() {
  const stage = await Stage.start({ width: 3840, height: 2160 });
  await stage.openBrowser({ tabs: tabsWith(await makeVideo(stage.desktop.home)), scale: SCALE });
  const talk = { channels: CHANNELS, people: PEOPLE, messages: MESSAGES };
  await stage.openBrowser({
    tabs: { chat: chatPage('工作群', CHINESE_SANS, talk) },
    area: { x: 820, y: 200, width: 1000, height: 760 },
    scale: SCALE,
    toolbar: false,
  });
  await stage.openTerminal({
    ...{ name: 'terminal', folder: PACKAGES, columns: 90, rows: 30, x: 120, y: 700 },
    ...{ font: MONO, size: 11 * SCALE, background: '#fdf6e3', foreground: '#27343a' },
  });
  return { stage, steps: STEPS, scale: SCALE };
}
