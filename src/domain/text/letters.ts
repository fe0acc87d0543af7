/** What is known of a character's shape in any font. Sizes are in ems. */

/** A character, or a few that are drawn as one shape, in columns `from` up to `to` of a strip. */
export interface Glyph {
  readonly text: string;
  readonly from: number;
  readonly to: number;
  readonly confidence: number;
}

/** Chinese and Japanese characters and their punctuation, which fill a square and take no spaces. */
export function isWide(text: string): boolean {
  const code = text.charCodeAt(0);
  return (code >= 0x2e80 && code <= 0xd7ff) || (code >= 0xf900 && code <= 0xff60);
}

export function isIdeograph(text: string): boolean {
  const code = text.charCodeAt(0);
  return code >= 0x3040 && code <= 0x9fff;
}

export function isLetterOrDigit(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}

/** A letter or a digit that a mere stroke could not be taken for. */
export function isTelling(text: string): boolean {
  return isLetterOrDigit(text) && !'iIl'.includes(text);
}

/** The narrowest and the widest ink of a character, across DejaVu, Liberation and Noto in all their styles. */
export function widthRange(text: string): readonly [number, number] {
  if (isIdeograph(text)) return [0.5, 1.06];
  if (".,:;'`!|".includes(text)) return [0, 0.36];
  if ('iljI1()[]{}'.includes(text)) return [0, 0.62];
  if ('mwMW@%'.includes(text)) return [0.45, 1.15];
  if ('ftrJ-"*/\\'.includes(text)) return [0.18, 0.66];
  if (text >= 'a' && text <= 'z') return [0.3, 0.74];
  if (text >= '0' && text <= '9') return [0.34, 0.72];
  if (text >= 'A' && text <= 'Z') return [0.36, 0.92];
  return [0.1, 1.15];
}

/** Whether blank columns may lie inside the character. */
export function hasParts(text: string): boolean {
  return text > '~' || text === '"' || text === '%';
}

/** The height of a character's ink, for those where it hardly depends on the font; otherwise 0. */
export function usualHeight(text: string): number {
  if (isIdeograph(text)) return '一二三'.includes(text) ? 0 : 0.92;
  if ('aemnr'.includes(text)) return 0.54;
  if ('bdfhkgpqy'.includes(text)) return 0.75;
  return 'ABDEFGHLMNRT23456789'.includes(text) ? 0.72 : 0;
}
