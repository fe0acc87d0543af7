import { expect, test } from 'vitest';
import { automation, outline } from '../../src/domain/elements/views.ts';
import { runSql } from '../../src/store/sql/run.ts';
import { openStore } from '../support/store.js';

const node = (depth, role, text, more) => ({
  role,
  text,
  depth,
  onScreen: true,
  states: [],
  properties: {},
  box: { x: 9, y: 50, width: 90, height: 50 },
  ...more,
});
const treeOf = (...nodes) => ({
  windowId: 1,
  origin: { x: 900, y: 0 },
  tree: { truncated: false, nodes: [node(0, 'window', 'Shop'), ...nodes] },
});

const CHECKOUT = treeOf(
  node(1, 'group', ''),
  node(2, 'button', 'Close "dialog"\nframe 99', {
    states: ['focusable'],
    properties: { automation_id: 'close' },
  }),
  node(2, 'link', 'Terms', { onScreen: false }),
  node(3, 'text', 'Terms', { onScreen: false }),
  node(2, 'textbox', 'Coupon', { states: ['editable'], properties: { value: 'marmalade' } }),
  node(1, 'checkbox', ''),
);

function shop() {
  const store = openStore();
  const show = (at, lines, trees) => store.show(at, [{ app: 'Browser', title: 'Shop', lines }], { trees }).id;
  return {
    ...store,
    show,
    elements: (query) => store.reader.findElements({ limit: 50, offset: 0, ...query }),
  };
}

test.each(['open', 'closed'])(
  'a label that no pixel shows is found in an %s scene, and each hit says its source',
  (state) => {
    const { show, search, writer } = shop();
    show(1000, ['Total 12'], [CHECKOUT]);
    show(2000, ['Total 13'], [CHECKOUT]);
    if (state === 'closed') writer.recover();
    expect(search('dialog').hits).toMatchObject([
      { source: 'tree', firstSeen: 1000, text: expect.stringContaining('Coupon') },
    ]);
    expect(search('total').hits).toMatchObject([{ source: 'ocr', text: 'Total 13' }]);
    const totals = [
      ['dialog', 'drawn'],
      ['total', 'tree'],
      ['', 'tree'],
      ['terms', 'tree', true],
      ['terms', 'tree', false],
    ];
    expect(totals.map(([query, layer, onScreen]) => search(query, { layer, onScreen }).total)).toEqual([
      0, 0, 1, 0, 1,
    ]);
  },
);

test('a tree is stored once, an element is listed once, and a late tree joins its frame', () => {
  const { show, elements, writer, paths, search } = shop();
  const first = show(1000, ['Total 12'], [treeOf(node(1, 'button', 'Loading'))]);
  writer.amendFrame({ monitor: 'main', trees: [CHECKOUT] });
  const second = show(2000, ['Total 13'], [CHECKOUT]);
  const third = show(3000, ['Total 13'], []);
  writer.recover();
  const found = (query) =>
    elements(query).frames.flatMap(({ frameId, elements }) =>
      elements.map(({ text }) => `${frameId} ${text.slice(0, 8)}`),
    );
  expect(found({ role: 'AXButton' })).toEqual([`${second} Close "d`]);
  expect(found({ query: 'total' })).toEqual([`${third} Total 13`, `${first} Total 12`]);
  expect(found({ query: 'marmalade', end: 1500 })).toEqual([`${first} Coupon`]);
  expect(found({ query: 'total', offset: 1 })).toEqual([`${first} Total 12`]);
  expect([
    found({ frameId: third, source: 'accessibility' }),
    found({ app: 'Other' }),
    search('loading').hits,
  ]).toEqual([[], [], []]);
  expect(runSql(paths.database, 'SELECT count(*) AS n FROM main.tree_spans LIMIT 1')).toEqual([{ n: 1 }]);
});

test('the views keep a label on its line, and SQL gives the same ids', () => {
  const { show, reader, paths } = shop();
  const frameId = show(1000, ['Total 12'], [CHECKOUT]);
  const frame = reader.frameElements({ frameId });
  expect(outline(frame).split('\n')).toEqual([
    'frame 1',
    'window "Shop" #65536',
    '  button "Close \\"dialog\\"\\nframe 99" #65538',
    '  link "Terms" #65539 (off-screen)',
    '  textbox "Coupon" value="marmalade" #65541',
    'line "Total 12" #98304',
  ]);
  expect(automation([frame])).toMatch(
    /\[e2\] button .* key=close state=focusable bounds=0.101,0.01,0.01,0.01 actions=click,focus\n/,
  );
  expect(automation([frame])).toMatch(/checkbox "" key=[\da-f]{8} state= bounds=\S+ actions=toggle\n/);
  expect(
    runSql(
      paths.database,
      "SELECT id, parent_id, left_bound FROM elements WHERE role IN ('button', 'line') ORDER BY id LIMIT 9",
    ),
  ).toEqual([
    { id: 65538, parent_id: 65537, left_bound: 0.101 },
    { id: 98304, parent_id: null, left_bound: expect.any(Number) },
  ]);
  expect(runSql(paths.database, 'SELECT full_text, text_source FROM frames LIMIT 1')).toEqual([
    { full_text: 'Total 12', text_source: 'ocr' },
  ]);
});

test('an input event is found by any part of its text, with the frame that was up then', () => {
  const { show, reader, writer, paths } = shop();
  const window = { app: 'Browser', title: 'Shop', url: 'https://shop.example/cart' };
  writer.addInputs([
    { type: 'app_switch', at: 900, window },
    { type: 'text', at: 2500, window, monitor: 'main', text: 'Marmalade 橙子' },
    {
      type: 'click',
      at: 2600,
      window,
      monitor: 'other',
      x: 0,
      y: 7,
      element: { role: 'button', name: 'Pay' },
    },
  ]);
  const [first, second] = [show(1000, ['a']), show(2000, ['b']), show(3000, ['c'])];
  const find = (request) => reader.findInputs({ limit: 9, offset: 0, ...request }).hits;
  expect(find({ url: 'shop.example' }).map(({ frameId }) => frameId)).toEqual([undefined, second, first]);
  expect(find({ query: 'armal 橙' })).toMatchObject([{ type: 'text', window }]);
  expect(find({ query: 'pay' })).toMatchObject([{ x: 0, y: 7, element: { role: 'button' } }]);
  expect(
    runSql(paths.database, "SELECT frame_id, browser_url FROM ui_events WHERE event_type = 'text' LIMIT 1"),
  ).toEqual([{ frame_id: second, browser_url: window.url }]);
});
