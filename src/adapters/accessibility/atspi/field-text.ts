import { LONGEST_NODE_TEXT } from '../../../domain/elements/tree.ts';
import type { Rect } from '../../../domain/pixels/rect.ts';
import { SCREEN_COORDINATES } from './accessible.ts';
import { asText, optional } from './answers.ts';
import type { Bus, Ref } from './bus.ts';

/** Inside a text view's margin, in its own units. */
const INSET = 4;

/** What a field holds. Of a long document, the part from the top of the view. Never call it for a password field. */
export async function fieldText(
  bus: Bus,
  ref: Ref,
  view: Rect | undefined,
): Promise<{ text: string; isCut: boolean }> {
  const count = Number((await optional(bus.get(ref, 'Text.CharacterCount'))) ?? 0);
  if (count <= 0) return { text: '', isCut: false };
  const isCut = count > LONGEST_NODE_TEXT;
  const point = view && [view.x + INSET, view.y + INSET, SCREEN_COORDINATES];
  const top = isCut && point ? await optional(bus.call(ref, 'Text.GetOffsetAtPoint', 'iiu', ...point)) : 0;
  // From one character earlier, which tells whether the view begins in the middle of a word.
  const start = Math.max(0, Number(top ?? 0) - 1);
  const end = Math.min(count, start + LONGEST_NODE_TEXT);
  let text = asText(await optional(bus.call(ref, 'Text.GetText', 'ii', start, end)));
  if (start > 0) text = text.replace(/^[!-~]+/, '');
  if (end < count) text = text.replace(/(?<![!-~])[!-~]+$/, '');
  return { text, isCut };
}
