import fc from 'fast-check';
import { expect, test } from 'vitest';
import { STATES } from '../../src/domain/elements/tree.ts';
import { parseTree } from '../../src/domain/parsed/parse.ts';
import { KINDS } from '../../src/domain/parsed/record.ts';

const node = (depth, role, text = '', properties = {}) => ({
  role,
  text,
  depth,
  onScreen: true,
  states: [],
  properties,
});
const parse = (nodes, window) =>
  parseTree({ app: 'app', title: 'Tasks', ...window, tree: { nodes, truncated: false } });

const named = (role, ...texts) => texts.map((text) => node(2, role, text));
const POST = [node(2, 'article'), node(3, 'text', 'Ada'), node(3, 'time', '10:42'), node(3, 'text', 'ok')];

/** Random nodes seldom get past a parser's first check, so trees are made by damaging these. */
const LAYOUTS = [
  [node(1, 'log'), ...POST, node(1, 'textbox')],
  [node(1, 'region', 'src/mill.ts'), node(2, 'table'), ...POST],
  [node(1, 'list'), node(2, 'listitem'), node(3, 'checkbox'), node(3, 'text', 'Oil')],
  [node(1, 'listitem', '', { class_name: 'task-list-item' }), node(2, 'checkbox'), node(2, 'text', 'Oil')],
  [node(1, 'article'), node(2, 'paragraph'), node(3, 'text', 'Prose. '.repeat(50))],
  [node(1, 'article'), ...named('paragraph', 'From: Ada', 'Subject: Cards', 'Date: 9:14', 'Here.')],
  [
    ...[node(1, 'grid'), ...named('columnheader', 'From', 'Subject', 'Date'), node(2, 'row')],
    ...['Ada', 'Cards', '9:14'].map((text) => node(3, 'cell', text)),
  ],
  [
    node(1, 'listitem', '', { automation_id: 'chat-messages-1-2' }),
    node(2, 'generic', 'ok', { automation_id: 'message-content-2' }),
  ],
];

const words = fc.string({ unit: 'binary' });
const side = fc.integer({ min: -50, max: 50 });
const damage = fc.record(
  {
    role: fc.constantFrom(...LAYOUTS.flat().map(({ role }) => role), 'heading', 'link', 'feed', 'main', ''),
    text: words,
    depth: fc.integer({ min: -1, max: 6 }),
    box: fc.record({ x: side, y: side, width: side, height: side }),
    onScreen: fc.boolean(),
    states: fc.subarray([...STATES]),
    properties: fc.dictionary(
      fc.constantFrom('automation_id', 'class_name', 'value', 'url', 'subrole'),
      words,
    ),
  },
  { requiredKeys: [] },
);

test('no tree throws, and every record is well formed and given once', () => {
  const kinds = new Set();
  const property = fc.property(
    fc.array(fc.constantFrom(...LAYOUTS), { maxLength: 4 }),
    fc.array(fc.tuple(fc.nat(), damage), { maxLength: 12 }),
    fc.record({ url: words, path: words }, { requiredKeys: [] }),
    (layouts, changes, window) => {
      const nodes = layouts.flat();
      for (const [place, change] of changes) {
        const index = place % (nodes.length + 1);
        nodes[index] = { ...(nodes[index] ?? node(0, 'window')), ...change };
      }
      const records = parse(nodes, window);
      expect(new Set(records.map(({ kind, identity }) => kind + identity)).size).toBe(records.length);
      for (const { kind, text, title, actor } of records) {
        kinds.add(kind);
        expect(text || title).toBeTruthy();
        expect(actor).not.toBe('');
      }
    },
  );
  fc.assert(property, { seed: 7, numRuns: 1000 });
  expect([...kinds].sort()).toEqual([...KINDS].sort());
});

/** How often the parsers look at a node's properties, when a layout is repeated with each copy `step` deeper. */
function looksAt(layout, copies, step) {
  let looks = 0;
  const counting = {
    get(properties, name) {
      looks++;
      return properties[name];
    },
  };
  const copy = (_, index) =>
    layout.map((each) => ({
      ...each,
      depth: each.depth + index * step,
      properties: new Proxy(each.properties, counting),
    }));
  parse(Array.from({ length: copies }, copy).flat());
  return looks;
}

test.each([0, 1, 2])('work grows in step with the tree, when each layout is repeated %i deeper', (step) => {
  for (const layout of LAYOUTS)
    expect(looksAt(layout, 400, step) / looksAt(layout, 100, step)).toBeLessThan(4.5);
});
