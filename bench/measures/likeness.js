/** In CSS pixels: a caret with its anti-aliasing, in a large heading. */
const CARET = { width: 3, height: 40 };
/** A codec marks video by tiles, which may reach this many pixels past its edge. */
const VIDEO_MARGIN = 32;

const near = (video, x, y) =>
  x >= video.x - VIDEO_MARGIN &&
  y >= video.y - VIDEO_MARGIN &&
  x < video.x + video.width + VIDEO_MARGIN &&
  y < video.y + video.height + VIDEO_MARGIN;

/** Whether two RGB pictures are the same pixel for pixel, apart from videos and one caret. */
export function sameScreen(a, b, { videos = [], scale = 1 } = {}) {
  const { width, height } = a;
  if (b.width !== width || b.height !== height) return false;
  let [left, top, right, bottom] = [width, height, -1, -1];
  for (let y = 0; y < height; y++) {
    const [start, end] = [y * width * 3, (y + 1) * width * 3];
    if (a.data.compare(b.data, start, end, start, end) === 0) continue;
    for (let at = start; at < end; at++) {
      if (a.data[at] === b.data[at]) continue;
      const x = Math.floor((at - start) / 3);
      if (videos.some((video) => near(video, x, y))) continue;
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
      if (right - left >= CARET.width * scale || bottom - top >= CARET.height * scale) return false;
    }
  }
  return true;
}
