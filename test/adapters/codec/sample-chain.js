import { whole } from '../../../src/domain/pixels/rect.ts';
import { Recording } from './recording.js';
import { noise, page, photo, plain, rgb, show, writeLetter } from './scenery.js';

/** A short chain that uses every operation and every instruction of the format. Its last frame has video. */
export async function recordSample() {
  const screen = page({ width: 256, height: 200 }, 1, rgb(235, 240, 245));
  const pane = { x: 50, y: 20, width: 206, height: 180 };
  const picture = { x: 170, y: 110, width: 72, height: 68 };
  const text = page({ width: 206, height: 260 }, 2);
  const recording = new Recording();
  const step = async (rect, content, { top = 0, video = [] } = {}) => {
    show(screen, rect, content, 0, top);
    await recording.add(screen, { video });
  };
  show(screen, pane, text);
  show(screen, { x: 0, y: 150, width: 50, height: 50 }, plain(screen, rgb(200, 30, 30)));
  await step(picture, photo(picture, 1));
  await step(pane, text, { top: 23 });
  writeLetter(screen, 3, 10, 170);
  await step({ x: 5, y: 5, width: 9, height: 9 }, noise(screen, 1));
  await step(whole(screen), recording.frames[0].bitmap);
  await step(picture, photo(picture, 2), { video: [picture] });
  return recording;
}
