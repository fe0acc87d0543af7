/** Random things that happen to a screen, for property tests. */
import fc from 'fast-check';
import { whole } from '../../../src/domain/pixels/rect.ts';
import { Recording } from './recording.js';
import { clone, dither, gradient, noise, page, photo, plain, rgb, show, writeLetter } from './scenery.js';

const CONTENTS = {
  page,
  photo,
  noise,
  dither,
  gradient,
  plain: (size, seed) => plain(size, rgb(seed & 255, 40, seed >> 2)),
  darkPage: (size, seed) => page(size, seed, rgb(30, 30, 34)),
};

const seed = fc.nat(1000);
const content = fc.constantFrom('page', ...Object.keys(CONTENTS));
const distance = fc.oneof(fc.constant(0), fc.integer({ min: -70, max: 70 }));
/** In hundredths of the screen. It may reach past the right and bottom edges. */
const place = fc.oneof(
  fc.constant([0, 0, 100, 100]),
  fc.noBias(fc.tuple(fc.nat(90), fc.nat(90), fc.nat(90), fc.nat(90))),
);
const action = (kind, fields) => fc.record({ kind: fc.constant(kind), ...fields });

export const sizes = (maxWidth, maxHeight) =>
  fc.noBias(
    fc.record({
      width: fc.integer({ min: 1, max: maxWidth }),
      height: fc.integer({ min: 1, max: maxHeight }),
    }),
  );

export function stories(size, maxLength) {
  const step = fc.oneof(
    { weight: 4, arbitrary: action('paint', { place, content, seed }) },
    { weight: 4, arbitrary: action('scroll', { place, dx: distance, dy: distance, content, seed }) },
    { weight: 2, arbitrary: action('type', { place, seed }) },
    { weight: 1, arbitrary: action('touch', { place, seed }) },
    { weight: 2, arbitrary: action('return', { place, seed }) },
    { weight: 2, arbitrary: action('play', { place, seed }) },
    { weight: 1, arbitrary: action('stop', {}) },
    { weight: 1, arbitrary: action('resize', { size, seed }) },
  );
  const frame = fc.record({ steps: fc.array(step, { maxLength: 3 }), reportsAll: fc.boolean() });
  return fc.record({
    size,
    content,
    seed,
    frames: fc.array(frame, { minLength: 2, maxLength, size: 'max' }),
  });
}

export async function record(story) {
  const recording = new Recording();
  const desk = { screen: CONTENTS[story.content](story.size, story.seed), video: [], recording };
  await recording.add(desk.screen);
  for (const { steps, reportsAll } of story.frames) {
    const changed = steps.flatMap((step) => perform(step, desk));
    await recording.add(desk.screen, {
      changed: reportsAll ? [whole(desk.screen)] : changed,
      video: desk.video,
    });
  }
  return recording;
}

/** Gives the rectangles to report as changed. */
function perform(step, desk) {
  const { screen, recording } = desk;
  const rect = step.place && rectAt(step.place, screen);
  switch (step.kind) {
    case 'paint':
      show(screen, rect, CONTENTS[step.content](rect, step.seed));
      return [rect];
    case 'scroll': {
      const before = clone(screen);
      show(screen, rect, CONTENTS[step.content](rect, step.seed));
      show(screen, rect, before, rect.x + step.dx, rect.y + step.dy);
      return [rect];
    }
    case 'type':
      return [{ ...rect, width: writeLetter(screen, step.seed, rect.x, rect.y), height: 16 }];
    case 'touch':
      screen.data[(rect.y * screen.width + rect.x) * 4 + (step.seed % 3)] ^= 1;
      return [{ ...rect, width: 1, height: 1 }];
    case 'return':
      show(screen, rect, recording.frames[step.seed % recording.frames.length].bitmap, rect.x, rect.y);
      return [rect];
    case 'play':
      show(screen, rect, photo(rect, step.seed));
      desk.video = [...desk.video.slice(-1), rect];
      return [rect, ...recording.frames.at(-1).video];
    case 'stop':
      desk.video = [];
      return recording.frames.at(-1).video;
    case 'resize':
      desk.screen = page(step.size, step.seed);
      show(desk.screen, whole(desk.screen), screen);
      return [whole(desk.screen)];
  }
}

function rectAt([x, y, across, down], { width, height }) {
  const scale = (hundredths, side) => Math.floor((hundredths * side) / 100);
  return {
    x: scale(x, width),
    y: scale(y, height),
    width: Math.max(1, scale(across, width)),
    height: Math.max(1, scale(down, height)),
  };
}
