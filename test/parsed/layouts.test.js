import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { VirtualDesktop } from '../../src/adapters/virtual-desktop/desktop.ts';
import { parseTree } from '../../src/domain/parsed/parse.ts';
import { walkOf, withDevice } from '../support/accessibility.js';
import { eventually } from '../support/eventually.js';
import { openBrowser } from './browsing.js';
import * as pages from './pages.js';

let [desktop, browser, steps] = [undefined, undefined, 0];

beforeAll(async () => {
  desktop = await VirtualDesktop.start();
  await desktop.startBuses();
  await withDevice(desktop, (device) => device.enable());
  browser = await openBrowser(desktop);
});

afterAll(async () => {
  await desktop?.stop();
  browser?.close();
});

/** The records after a script has run. A mark that changes with it tells when the tree has caught up. */
async function after(script) {
  const step = `step ${++steps}`;
  await browser.run(`${script}; document.querySelector('#step').ariaLabel = '${step}'`);
  return eventually(async () => {
    const { tree, url } = await walkOf(desktop, '^Page$');
    expect(tree.nodes.map(({ text }) => text)).toContain(step);
    return parseTree({ app: 'Chromium', title: 'Page', url, tree });
  });
}

const MARK = '<hr id="step" style="position: fixed; top: 0; width: 9px">';
const show = (html) => after(`document.body.innerHTML = ${JSON.stringify(html + MARK)}; scrollTo(0, 0)`);
const brief = (records) => records.map(({ kind, actor, title, text }) => [kind, actor, title, text]);
const identities = (records) => records.map(({ identity }) => identity);

describe('messages', () => {
  test.each([
    ['a log of articles', pages.ariaChat(), 'Engine room'],
    ['a log of lines', pages.plainChat, 'Page'],
    ['a feed', pages.feed, 'Page'],
    ["Slack's markup", pages.slack(), 'Page'],
    ["Discord's markup", pages.discord, 'Page'],
  ])('%s gives each message with its author, and two people saying "ok" stay two', async (_, html, title) => {
    expect(brief(await show(html))).toEqual([
      ['message', 'Ada Lovelace', title, 'The engine is ready, see my notes.'],
      ['message', 'Ada Lovelace', title, 'ok'],
      ['message', 'Grace Hopper', title, 'ok'],
    ]);
  });

  test('a message is the same when its time reads differently', async () => {
    const before = identities(await show(pages.ariaChat()));
    expect(before).toHaveLength(3);
    expect(identities(await show(pages.ariaChat(undefined, 'Yesterday at 10:42')))).toEqual(before);
  });

  test('scrolling never gives half a message, or one with the wrong author', async () => {
    const talk = Array.from({ length: 9 }, (_, index) => [
      index % 3 === 2 ? undefined : ['Ada', 'Grace'][index % 3],
      `Start ${index}</p><p>End ${index}`,
    ]);
    const seen = await show(pages.ariaChat(talk));
    for (const top of [90, 200, 340, 480, 620, 9000])
      seen.push(...(await after(`document.querySelector('[role=log]').scrollTop = ${top}`)));
    const distinct = [...new Map(seen.map((record) => [record.identity, record])).values()];
    expect(distinct.map(({ actor, text }) => `${text} ${actor}`).sort()).toEqual(
      talk.map(([author = 'Grace'], index) => `Start ${index}\nEnd ${index} ${author}`),
    );
  });
});

describe('e-mails', () => {
  test.each([
    ['a grid', pages.mailGrid(), pages.mailOpened, ['', '']],
    [
      "Gmail's markup",
      pages.gmailList,
      pages.gmailOpened,
      ['The cards arrive on Thursday morning.', 'It was in relay seventy.'],
    ],
  ])('in %s, a row and the opened mail are one record', async (_, list, opened, previews) => {
    const [rows, mails] = [await show(list), await show(opened)];
    expect(brief(rows)).toEqual([
      ['email', 'Ada Lovelace', 'Punched cards', previews[0]],
      ['email', 'Grace Hopper', 'A moth', previews[1]],
    ]);
    expect(brief(mails)).toEqual([
      ['email', 'Ada Lovelace', 'Punched cards', 'The cards arrive on Thursday morning.\nBring a cart.'],
    ]);
    expect(mails[0].identity).toBe(rows[0].identity);
  });
});

describe('tasks', () => {
  test.each([
    ['a list under a heading', pages.todoList(), []],
    ['nested Markdown', pages.markdownTasks, []],
    ["Todoist's markup", pages.todoist, []],
    ['a table', pages.taskTable, ['Ada Lovelace', 'Grace Hopper']],
  ])('%s gives each task, done or not', async (_, html, [one, other]) => {
    expect((await show(html)).map(({ kind, actor, text }) => [kind, actor, text])).toEqual([
      ['task', one, '[ ] Oil the gears'],
      ['task', other, '[x] Order cards'],
    ]);
  });

  test('a task is the same when it is ticked and its due date reads differently', async () => {
    const [[before], [ticked]] = [await show(pages.todoList()), await show(pages.todoList(true))];
    expect(ticked).toEqual({ ...before, text: '[x] Oil the gears' });
  });
});

describe('code reviews', () => {
  test.each([
    ['a region with a diff', pages.ariaReview],
    ["GitHub's markup", pages.github],
    ["Gitea's markup", pages.gitea],
  ])('%s gives each comment with its file', async (_, html) => {
    expect(brief(await show(html))).toEqual([
      ['code_review', 'ada', 'src/mill.ts', 'This loop never breaks.'],
      ['code_review', 'grace', 'src/mill.ts', 'Fixed.'],
    ]);
  });
});

describe('documents', () => {
  test('the main part of a page is one, without its navigation', async () => {
    expect(brief(await show(pages.manual))).toEqual([
      [
        'document',
        undefined,
        'On the mill',
        expect.stringMatching(/^On the mill\nParts\nPart0\. .*\nCare\nPart1\. .*it\.$/),
      ],
    ]);
  });

  test('an article is the same when it is scrolled to its end', async () => {
    const [top, end] = [await show(pages.essay), await after('scrollTo(0, 9000)')];
    expect(top).toMatchObject([
      { kind: 'document', title: 'On the mill', text: expect.stringContaining('Part0.') },
    ]);
    expect(end).toEqual([{ ...top[0], text: expect.stringContaining('Part29.') }]);
  });
});

test.each(Object.entries(pages.LOOKALIKES))('%s gives nothing', async (_, html) => {
  expect(await show(html)).toEqual([]);
});
