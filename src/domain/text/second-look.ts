import type { Aligned } from './align.ts';
import { isTelling } from './letters.ts';
import { type Clipping, MAX_SHEET_WIDTH, sheetColumns } from './sheet.ts';

/** Drawn this much wider, narrow and doubled letters get steps of the model to themselves. */
const STRETCH = 1.3;
/** A glyph is flawed from here: a swallowed letter misfits by 0.4 or more, and a wrong one is seldom 0.7 sure. */
const MIN_FLAW = 0.3;
/** The model is 0.9 sure of nearly all clean letters that it reads rightly. */
const MAX_SECOND_FLAW = 0.15;
/** Text has a flaw here and there. Icons and scraps are flawed throughout, and no better at a second look. */
const MAX_FLAWED_SHARE = 0.5;

function flawOf({ text, confidence, misfit }: Aligned): number {
  return text === '' ? 1 : 1 - confidence + Math.min(1, misfit);
}

/** Stretching brings errors of its own, such as `m` for `n`, so only a reading that is sure throughout wins. */
export function isBetter(second: readonly Aligned[], first: readonly Aligned[]): boolean {
  const letters = (read: readonly Aligned[]): number => read.map(({ text }) => text).join('').length;
  return letters(second) >= letters(first) && second.every((glyph) => flawOf(glyph) < MAX_SECOND_FLAW);
}

/** The clipping as it should be shown to the model again, if its first reading is of text and is flawed. */
export function secondLook(clipping: Clipping, read: readonly Aligned[]): Clipping | undefined {
  const { strip, from, to } = clipping;
  if (strip.rough || strip.cutAbove || strip.cutBelow) return undefined;
  const sound = read.filter((glyph) => flawOf(glyph) < MIN_FLAW);
  const flawed = read.length - sound.length;
  if (flawed === 0 || flawed > MAX_FLAWED_SHARE * read.length) return undefined;
  const wider = { strip, from, to, stretch: STRETCH };
  return sound.some(({ text }) => isTelling(text)) && sheetColumns(wider) <= MAX_SHEET_WIDTH
    ? wider
    : undefined;
}
