import { describe, expect, it } from 'vitest';
import { sameScreen } from '../../bench/measures/likeness.js';

const [WIDTH, HEIGHT] = [200, 100];

function screenWith(...marks) {
  const data = Buffer.alloc(WIDTH * HEIGHT * 3, 255);
  for (const { x, y, width, height } of marks) {
    for (let row = y; row < y + height; row++)
      data.fill(254, (row * WIDTH + x) * 3, (row * WIDTH + x + width) * 3);
  }
  return { data, width: WIDTH, height: HEIGHT };
}

describe('comparing a stored frame with a screenshot', () => {
  const caret = { x: 10, y: 10, width: 1, height: 18 };

  it('forgives one caret, but not two', () => {
    expect(sameScreen(screenWith(), screenWith(caret))).toBe(true);
    expect(sameScreen(screenWith(), screenWith(caret, { ...caret, x: 30 }))).toBe(false);
  });

  it('notices the faintest change to a digit', () => {
    expect(sameScreen(screenWith(), screenWith({ x: 10, y: 10, width: 7, height: 11 }))).toBe(false);
  });

  it('forgives anything inside a video, and nothing far from it', () => {
    const video = { x: 120, y: 0, width: 80, height: 60 };
    const word = { x: 10, y: 10, width: 30, height: 11 };
    expect(sameScreen(screenWith(), screenWith(video), { videos: [video] })).toBe(true);
    expect(sameScreen(screenWith(), screenWith(video, word), { videos: [video] })).toBe(false);
  });
});
