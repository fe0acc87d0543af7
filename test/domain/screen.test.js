import { expect, test } from 'vitest';
import { Activity } from '../../src/domain/screen/activity.ts';
import { panesIn } from '../../src/domain/screen/layout.ts';
import { rect } from '../support/canvas.js';

const window = (id, frame) => ({
  id,
  app: 'a',
  title: 't',
  pid: 1,
  bounds: frame,
  frame,
  focused: false,
  furniture: false,
});
const VIDEO = rect(0, 0, 320, 160);

function playing(untilMs) {
  const activity = new Activity({ width: 1000, height: 701 });
  for (let now = 0; now <= untilMs; now += 100) activity.drawn(VIDEO, now);
  return activity;
}

test('panes are in the pixels of a HiDPI monitor at a negative origin, and covered windows are left out', () => {
  const monitor = { name: 'left', bounds: rect(-1440, -100, 1440, 900), scale: 2, primary: false };
  const windows = [
    window(1, rect(-1400, -50, 400, 300)),
    window(2, rect(-1300, 0, 100, 100)),
    window(3, rect(-100, 0, 500, 100)),
    window(4, rect(50, 0, 9, 9)),
  ];
  expect(panesIn(windows, monitor).map(({ windowId, box }) => [windowId, box])).toEqual([
    [1, rect(80, 100, 800, 600)],
    [3, rect(2680, 200, 200, 200)],
  ]);
});

test('a look is due when drawing settles, or soon even if it never does', () => {
  expect(playing(-1).dueAt()).toBe(Number.POSITIVE_INFINITY);
  expect(playing(200).dueAt()).toBe(480);
  expect(playing(60_000).dueAt()).toBe(1200);
});

test('a page that has settled does not wait long for a part that goes on being drawn', () => {
  const activity = playing(1000);
  activity.drawn(rect(0, 0, 1000, 701), 0);
  activity.drawn(VIDEO, 1000);
  expect(activity.dueAt()).toBe(560);
});

test('slow drawing that outlasts the page around it is live, though it seems to have settled', () => {
  const activity = playing(-1);
  activity.drawn(rect(0, 0, 1000, 701), 0);
  activity.drawn(VIDEO, 250);
  expect(activity.take(activity.dueAt()).live).toEqual([VIDEO]);
});

test('video gets a slow beat of its own, holds up nothing, and outlasts a stutter but not a stop', () => {
  const activity = playing(2500);
  expect(activity.take(2500).live).toEqual([VIDEO]);
  activity.markVideo([VIDEO], 2500);
  activity.drawn(VIDEO, 2900);
  activity.drawn(rect(990, 690, 50, 50), 2900);
  activity.drawn(VIDEO, 3150);
  expect(activity.dueAt()).toBe(3180);
  expect(activity.take(3180)).toEqual({ dirty: [rect(960, 672, 40, 29)], live: [], video: 'left' });

  expect(activity.take(activity.dueAt())).toEqual({ dirty: [VIDEO], live: [VIDEO], video: 'checked' });
  expect(activity.take(activity.dueAt())).toEqual({ dirty: [VIDEO], live: [], video: 'checked' });
  activity.markVideo([]);
  expect(activity.dueAt()).toBe(Number.POSITIVE_INFINITY);
});
