/**
 * The encoder's copies of the photos in its chain. Text that comes back is found in the dictionary; a
 * wallpaper that is uncovered again, or a picture that scrolls back into view, is found here.
 */
import { area, type Rect } from '../pixels/rect.ts';
import { ALBUM_SIZE, type ChainState } from './chain-state.ts';
import { copyRect, type Surface, surfaceAt } from './surface.ts';

/** Pixels that the decoder can find in frame number `frame` of the chain. */
export interface Source {
  readonly frame: number;
  readonly surface: Surface;
}

/** An entry is its frame, its first pixel, and its rectangle. */
const ENTRY_WORDS = 6;

export function albumSources({ albumEntries, albumPixels, progress }: ChainState): Source[] {
  return Array.from({ length: progress[ALBUM_SIZE] ?? 0 }, (_, entry) => {
    const [frame = 0, first = 0, x = 0, y = 0, width = 0, height = 0] = albumEntries.subarray(
      entry * ENTRY_WORDS,
    );
    return { frame, surface: surfaceAt(albumPixels, first, { x, y, width, height }) };
  });
}

/** A full album keeps what it has: its oldest photo is usually the wallpaper, which comes back most often. */
export function addToAlbum(state: ChainState, frame: number, screen: Surface, rect: Rect): void {
  const { albumEntries, albumPixels, progress } = state;
  const size = progress[ALBUM_SIZE] ?? 0;
  const at = size * ENTRY_WORDS;
  const [, lastFirst = 0, , , width = 0, height = 0] =
    size > 0 ? albumEntries.subarray(at - ENTRY_WORDS) : [];
  const first = lastFirst + width * height;
  if (at + ENTRY_WORDS > albumEntries.length || first + area(rect) > albumPixels.length) return;
  albumEntries.set([frame, first, rect.x, rect.y, rect.width, rect.height], at);
  copyRect(screen, surfaceAt(albumPixels, first, rect), rect);
  progress[ALBUM_SIZE] = size + 1;
}
