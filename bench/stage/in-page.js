// These functions are sent to the browser as text, so each must stand alone.

/** Resolves when nothing has scrolled for a few painted frames. */
export async function untilStill() {
  let quietFrames = 0;
  const moved = () => {
    quietFrames = 0;
  };
  addEventListener('scroll', moved, true);
  while (quietFrames++ < 4) await new Promise(requestAnimationFrame);
  removeEventListener('scroll', moved, true);
}

/**
 * The words that the page shows whole, and its videos, in CSS pixels from the viewport's corner.
 * A word is what lies between spaces on one line, however many elements it is made of.
 */
export function visibleContent() {
  /** Wider than the padding of inline code, and narrower than any gap between separate labels. */
  const WIDEST_JOIN = 4;
  const { clientWidth, clientHeight } = document.documentElement;
  const viewport = { left: 0, top: 0, right: clientWidth, bottom: clientHeight };
  const overlaps = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const inside = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  const floating = [...document.querySelectorAll('.sticky')];

  const clipOf = (element) => {
    if (element === document.body) return viewport;
    const outer = clipOf(element.parentElement);
    if (getComputedStyle(element).overflow === 'visible') return outer;
    const box = element.getBoundingClientRect();
    const [left, top] = [box.left + element.clientLeft, box.top + element.clientTop];
    return {
      left: Math.max(outer.left, left),
      top: Math.max(outer.top, top),
      right: Math.min(outer.right, left + element.clientWidth),
      bottom: Math.min(outer.bottom, top + element.clientHeight),
    };
  };

  const range = document.createRange();
  const boxesOf = (node, start, end) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()].filter((box) => box.width > 0);
  };

  const words = [];
  let open;
  const add = (text, box, shown) => {
    const joins =
      open && Math.abs(box.left - open.right) <= WIDEST_JOIN && box.top < (open.top + open.bottom) / 2;
    if (!joins) {
      open = { text: '', left: box.left, top: box.top, bottom: box.bottom, shown: true };
      words.push(open);
    }
    open.text += text;
    open.right = box.right;
    open.top = Math.min(open.top, box.top);
    open.bottom = Math.max(open.bottom, box.bottom);
    open.shown &&= shown;
  };

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const { top, bottom } = node.parentElement.getBoundingClientRect();
    if (bottom <= 0 || top >= clientHeight) continue;
    const clip = clipOf(node.parentElement);
    const covers = floating.filter((bar) => !bar.contains(node)).map((bar) => bar.getBoundingClientRect());
    const shown = (box) => inside(box, clip) && !covers.some((cover) => overlaps(box, cover));
    for (const { 0: text, index } of node.data.matchAll(/\s+|\S+/g)) {
      if (/\s/.test(text)) {
        open = undefined;
        continue;
      }
      const boxes = boxesOf(node, index, index + text.length);
      if (boxes.length === 1) add(text, boxes[0], shown(boxes[0]));
      if (boxes.length <= 1) continue;
      // The line broke inside it, after a hyphen or between Chinese characters.
      for (let offset = 0; offset < text.length; offset++) {
        const box = boxesOf(node, index + offset, index + offset + 1).at(-1);
        if (box) add(text[offset], box, shown(box));
      }
    }
  }

  const border = (outerWidth - innerWidth) / 2;
  return {
    origin: { x: border, y: outerHeight - innerHeight - border },
    words: words.filter((word) => word.shown),
    videos: [...document.querySelectorAll('video')].map((video) => video.getBoundingClientRect().toJSON()),
  };
}
