import { type Pane, paneAt } from '../screen/layout.ts';
import { fold } from '../search/fold.ts';
import type { TextLine } from '../text/line.ts';

export interface WindowText {
  /** Absent for text outside every window. */
  readonly window?: { readonly app: string; readonly title: string; readonly focused: boolean };
  readonly lines: readonly string[];
}

/** The lines under their windows, topmost first. */
export function textByWindow(lines: readonly TextLine[], panes: readonly Pane[]): WindowText[] {
  const owners = lines.map(({ box }) => paneAt(panes, box));
  return [...panes, undefined].flatMap((pane) => {
    const own = lines.filter((_, index) => owners[index] === pane).map(({ text }) => text);
    const window = pane && { app: pane.app, title: pane.title, focused: pane.focused };
    return own.length > 0 ? [{ window, lines: own }] : [];
  });
}

/** The `lines` beyond those of `others`, by their text, repeats counted. A line that only moved is in neither. */
export function linesBeyond(lines: readonly TextLine[], others: readonly TextLine[]): TextLine[] {
  const left = new Map<string, number>();
  for (const { text } of others) left.set(text, (left.get(text) ?? 0) + 1);
  return lines.filter(({ text }) => {
    const count = left.get(text) ?? 0;
    left.set(text, count - 1);
    return count <= 0;
  });
}

/**
 * The line in which a phrase begins. Case and accents do not count. Nor do spaces, so a phrase is found where it
 * wraps, and where the reader saw a gap differently.
 */
export function findPhrase(lines: readonly TextLine[], phrase: string): TextLine | undefined {
  const squeeze = (text: string): string => fold(text).replace(/\s+/g, '');
  const squeezed = lines.map(({ text }) => squeeze(text));
  let at = squeezed.join('').indexOf(squeeze(phrase));
  if (at < 0) return undefined;
  return lines.find((_, index) => {
    at -= squeezed[index]?.length ?? 0;
    return at < 0;
  });
}
