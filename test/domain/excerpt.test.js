import { expect, test } from 'vitest';
import { excerpt } from '../../src/domain/search/excerpt.ts';
import { parseQuery } from '../../src/domain/search/query.ts';

const short = (...args) =>
  excerpt(...args).replace(/…\[(\d+) chars truncated[^\]]*max_content_length=0[^\]]*\]…/g, '[$1]');

test('with no match both ends stay, counted in code points', () => {
  expect(short('😀😀😀abcdef😀😀😀', [], 5)).toBe('😀😀[7]😀😀😀');
  expect(short('abcdef', [], 6)).toBe('abcdef');
  expect(short('abcdef', [], 0)).toBe('abcdef');
});

test('text is cut around each term, wherever folding moved it', () => {
  const text = `${'ß'.repeat(50)} Café ${'x'.repeat(50)} 用户 ${'y'.repeat(50)}`;
  expect(short(text, parseQuery('用户 cafe'), 14)).toBe('[49]ß Café x[48]x 用户 y[49]');
  expect(short(text, parseQuery('cafe'), 2)).toBe('[51]Ca[107]');
});
