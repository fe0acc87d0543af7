import { useEffect, useState } from 'preact/hooks';
import type { FrameView } from '../../src/domain/timeline.ts';
import { getJson, isReachable, messageOf, withQuery } from '../api.ts';
import { useWatched } from '../watched.ts';
import { fullPictures } from './pictures.ts';

export interface Marking {
  readonly q?: string;
  readonly loose?: boolean;
}

/** A frame's words and its picture arrive together, so that neither is ever laid over another frame's. */
export interface LoadedFrame {
  readonly path: string;
  readonly view?: FrameView;
  readonly picture?: Blob;
  /** Why there is no view or, with a view, no picture. */
  readonly problem?: string;
}

async function load(id: number, path: string): Promise<LoadedFrame> {
  const [view, picture] = await Promise.allSettled([getJson<FrameView>(path), fullPictures.get(id)]);
  if (view.status === 'rejected') return { path, problem: messageOf(view.reason) };
  if (picture.status === 'rejected') return { path, view: view.value, problem: messageOf(picture.reason) };
  return { path, view: view.value, picture: picture.value };
}

/**
 * The last frame that was loaded. A load is never given up for a later one, or a long drag would show nothing. When
 * it ends, the frame that is wanted by then is next.
 */
export function useFrame(id: number, { q, loose }: Marking): LoadedFrame | undefined {
  const path = withQuery(`/page/frames/${id}`, { q, loose: loose || undefined });
  const [{ loaded, isBusy }, setState] = useState<{ loaded?: LoadedFrame; isBusy?: boolean }>({});
  const [wasCutOff, setWasCutOff] = useState(false);
  const isDue = useWatched(isReachable) && wasCutOff;
  useEffect(() => {
    if (isBusy || (loaded?.path === path && !isDue)) return;
    setState({ loaded, isBusy: true });
    void load(id, path).then((next) => {
      setWasCutOff(!isReachable.value);
      setState({ loaded: next });
    });
  }, [id, path, loaded, isBusy, isDue]);
  return loaded;
}
