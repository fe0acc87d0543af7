import { useMemo } from 'preact/hooks';
import type { Rect } from '../../src/domain/pixels/rect.ts';
import type { FrameView } from '../../src/domain/timeline.ts';

/**
 * The size at which words are measured. The family is that of `.text-layer`: only where words begin is stored, so
 * their letters are spread evenly, as they are for the marks.
 */
const RULER_PX = 100;
const ruler = document.createElement('canvas').getContext('2d');
if (ruler) {
  ruler.font = `${RULER_PX}px monospace`;
  ruler.fontKerning = 'none';
}

const placed = ({ x, y, width, height }: Rect) => ({
  left: `${x}px`,
  top: `${y}px`,
  width: `${width}px`,
  height: `${height}px`,
});

/** Each word is spaced out or drawn in until it is as wide as its picture, and the line stays one run of text. */
function Line({ box, words }: FrameView['lines'][number]) {
  return (
    <div style={{ ...placed(box), fontSize: `${box.height}px` }}>
      {words.map(([word, width]) => {
        const natural = ((ruler?.measureText(word).width ?? 0) * box.height) / RULER_PX;
        return <span style={{ letterSpacing: `${(width - natural) / [...word].length}px` }}>{word}</span>;
      })}
      <br />
    </div>
  );
}

/** Unseen text that can be selected, and the marks of a search, in the frame's own pixels. */
export function TextLayer({ view, scale }: { readonly view: FrameView; readonly scale: number }) {
  // The same nodes are not compared again, and a frame has thousands of words.
  const content = useMemo(
    () => (
      <>
        {view.marks.map((box) => (
          <i class="frame-mark" style={placed(box)} />
        ))}
        {view.lines.map((line) => (
          <Line {...line} />
        ))}
      </>
    ),
    [view],
  );
  const style = { width: `${view.width}px`, height: `${view.height}px`, '--scale': String(scale) };
  return (
    <div key={view.id} class="text-layer" style={style}>
      {content}
    </div>
  );
}
