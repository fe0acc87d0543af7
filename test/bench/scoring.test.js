import { describe, expect, it } from 'vitest';
import { scoreText, totalScore } from '../../bench/scoring.js';

describe('scoring words', () => {
  it('ignores case, order, the style of quotes and punctuation at the ends', () => {
    const { words } = scoreText(`"Hello," (World) isn't -- {`, 'isn’t world HELLO');
    expect(words).toEqual({ found: 3, total: 3, missed: [] });
  });

  it('wants whole words, with their spaces and their inner punctuation', () => {
    const { words } = scoreText('the cat a.b(c) modern', 'thecat a.b c modem');
    expect(words.missed).toEqual(['the', 'cat', 'a.b(c', 'modern']);
  });

  it('wants a word as often as the screen shows it, and pays nothing for more', () => {
    expect(scoreText('no no no yes', 'no yes yes yes').words).toMatchObject({ found: 2, total: 4 });
  });

  it('weighs screens by their words, and has no share for a script that was never shown', () => {
    const total = totalScore([scoreText('a b c', 'a b c'), scoreText('d', '')]);
    expect(total.words.share).toBe(0.75);
    expect(total.chinese.share).toBeNull();
  });
});

describe('scoring Chinese', () => {
  it('counts adjacent pairs, apart from the Latin words among them', () => {
    const { words, chinese } = scoreText('重启api服务器，OK', '重启api服努器,OK');
    expect(words).toMatchObject({ found: 2, total: 2 });
    expect(chinese).toEqual({ found: 1, total: 3, missed: ['服务', '务器'] });
  });

  it('makes no pair across the gap between two true words', () => {
    expect(scoreText('用户 反馈', '用 户\n反 馈').chinese).toMatchObject({ found: 2, total: 2 });
  });
});
