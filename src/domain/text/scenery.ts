import type { Rect } from '../pixels/rect.ts';
import { peakOf } from './anatomy.ts';
import { type Strip, splitAtGaps } from './strip.ts';
import type { View } from './view.ts';

/** In heights. On a photo, anything shorter cannot be told from the photo itself. */
const MIN_CAPTION_LENGTH = 3;
/** Captions are made to stand out: white or yellow on whatever is behind them. */
const MIN_CAPTION_CONTRAST = 120;
/** A page, a gradient and a button are all exactly even along a row; a photo is so only where it is blown out. */
const MIN_EVEN_SHARE = 0.5;
/** Letters are mostly upright strokes, so most of their ink lies right under more ink. Of sparse noise, little does. */
const MIN_UPRIGHT_SHARE = 0.3;
/** The small round letters of a bitmap font are as much level strokes as upright ones, and have 0.55 or more of both. */
const MIN_JOINED_SHARE = 0.5;
const MIN_SPECKS = 8;

export function isShort({ width, height }: Rect): boolean {
  return width < MIN_CAPTION_LENGTH * height;
}

/** Whether a box is a scrap of a photo, judged from its rim alone: a photo yields thousands. */
export function isScenery({ pixels, stride, area }: View, box: Rect): boolean {
  if (!isShort(box)) return false;
  const { x, y, width, height } = box;
  let even = 0;
  for (const row of [Math.max(area.y, y - 1), Math.min(area.y + area.height - 1, y + height)])
    for (let at = row * stride + x, end = at + width - 1; at < end; at++)
      if (pixels[at] === pixels[at + 1]) even++;
  return even < MIN_EVEN_SHARE * 2 * (width - 1);
}

/** Whether ink on an uneven background looks enough like a row of letters to be shown to the model. */
export function isCaption(strip: Strip): boolean {
  const height = strip.bottom - strip.top;
  if (strip.width < MIN_CAPTION_LENGTH * height || height < 9) return false;
  const blots = splitAtGaps(strip, { from: 0, to: strip.width }, 1);
  const bright = blots.filter(
    ({ from, to }) => peakOf(strip, from, to) >= MIN_CAPTION_CONTRAST && to - from <= 2.5 * height,
  );
  const covered = bright.reduce((sum, { from, to }) => sum + to - from, 0);
  return bright.length >= 0.6 * (strip.width / height) && covered >= strip.width / 2;
}

/** Whether ink is loose specks and not strokes, as in dithering, noise or a starry sky. */
export function isSpeckled({ ink, width, height }: Strip): boolean {
  let inked = 0;
  let upright = 0;
  let joined = 0;
  for (let at = 1; at < width * height; at++) {
    if (ink[at] === 0) continue;
    inked++;
    if (ink[at - 1] !== 0) upright++;
    if (ink[at - 1] !== 0 || (ink[at - height] ?? 0) !== 0) joined++;
  }
  return upright < MIN_UPRIGHT_SHARE * inked && joined < MIN_JOINED_SHARE * inked && inked > MIN_SPECKS;
}
