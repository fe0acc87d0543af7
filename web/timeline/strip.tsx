import { useEffect, useState } from 'preact/hooks';
import type { Span } from '../../src/domain/time/spans.ts';
import { isReachable } from '../api.ts';
import { secondOf } from '../format.ts';
import { useWatched } from '../watched.ts';
import { appName, type Frame, frameIndexAt, isWatched, type ShownDay, stayAt } from './day.ts';
import { show } from './moves.ts';
import { thumbnails, useObjectUrl } from './pictures.ts';
import type { Position } from './position.ts';

/** The narrowest in which a window's layout can still be recognised. */
const SLOT_PX = 112;
/** Each costs the daemon a whole frame's decoding, so a wide screen gets larger ones rather than more. */
const MOST_SLOTS = 14;

function Thumbnail({ frame }: { readonly frame: Frame }) {
  const [blob, setBlob] = useState<Blob>();
  const canFetch = useWatched(isReachable);
  useEffect(() => {
    if (!canFetch) return;
    const unwanted = new AbortController();
    const settle = (result?: Blob): void => void (unwanted.signal.aborted || setBlob(result));
    // With no picture the app's name stands in, and the viewer says why.
    thumbnails.get(frame.id, unwanted.signal).then(settle, () => settle());
    return () => unwanted.abort();
  }, [frame.id, canFetch]);
  const url = useObjectUrl(blob);
  return url ? (
    <img src={url} alt="" draggable={false} />
  ) : (
    <span class="one-line">{appName(frame.app)}</span>
  );
}

/** What was up in the middle of a slot or, if nothing was, any frame in it. */
function frameFor(day: ShownDay, frames: readonly Frame[], { start, end }: Span): Frame | undefined {
  const middle = (start + end) / 2;
  const before = frames[frameIndexAt(frames, middle)];
  if (before && (before.at >= start || isWatched(stayAt(day.band, middle)))) return before;
  const last = frames[frameIndexAt(frames, end)];
  return last && last.at >= start ? last : undefined;
}

interface Props {
  readonly day: ShownDay;
  readonly position: Position;
  readonly view: Span;
  readonly width: number;
}

/** Thumbnails, each above its own part of the band. The slider is the keyboard's way to the same frames. */
export function Strip({ day, position, view, width }: Props) {
  const count = Math.min(MOST_SLOTS, Math.floor(width / SLOT_PX));
  const length = (view.end - view.start) / count;
  const current = Math.min(count - 1, Math.floor((position.at - view.start) / length));
  return (
    <div class="strip">
      {Array.from({ length: count }, (_, slot) => {
        const start = view.start + slot * length;
        const frame = frameFor(day, position.monitor.frames, { start, end: start + length });
        if (!frame) return <div />;
        const label = `${secondOf(frame.at)}, ${appName(frame.app)}`;
        // A still screen fills several slots, and the playhead should land in the one that was clicked.
        const pick = (): void =>
          show(
            frame.at >= start
              ? { kind: 'frame', id: frame.id }
              : { kind: 'moment', at: Math.round(start + length / 2), monitor: position.monitor.name },
          );
        const isCurrent = slot === current && position.at <= view.end;
        return (
          <button
            type="button"
            tabIndex={-1}
            aria-label={label}
            title={label}
            aria-current={isCurrent}
            onClick={pick}
          >
            <Thumbnail frame={frame} />
          </button>
        );
      })}
    </div>
  );
}
