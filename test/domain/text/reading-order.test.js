import { expect, it } from 'vitest';
import { inReadingOrder } from '../../../src/domain/text/reading-order.ts';

const line = (text, x, y, width) => ({ text, box: { x, y, width, height: 14 }, confidence: 1, offsets: [0] });
const column = (texts, x, y, width, step) =>
  [...texts].map((text, row) => line(text, x, y + row * step, width));
const order = (lines) =>
  inReadingOrder(lines.toReversed())
    .map(({ text }) => text)
    .join('');

it('reads a heading, and then the columns of prose under it one by one', () => {
  expect(
    order([line('H', 0, 0, 700), ...column('abc', 0, 50, 300, 20), ...column('def', 400, 50, 300, 20)]),
  ).toBe('Habcdef');
});

it('reads a table row by row', () => {
  expect(order([...column('ace', 0, 0, 60, 24), ...column('bdf', 200, 1, 40, 24)])).toBe('abcdef');
});

it('reads a side bar before the page beside it', () => {
  expect(order([...column('abcd', 0, 0, 80, 31), ...column('efghi', 200, 8, 500, 20)])).toBe('abcdefghi');
});
