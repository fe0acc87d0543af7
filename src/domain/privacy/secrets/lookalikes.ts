/** What a reader of pixels takes for one another, besides upper and lower case. */
const LOOKALIKES = ['o0', 'il1|!'];

/** The source of a case-blind pattern for a literal as it may be misread, split by a space or wrapped. */
export function loosely(literal: string): string {
  const parts = [...literal.toLowerCase()].map((character) => {
    if ('_-. '.includes(character)) return '[_.-]{0,2}';
    return `[${LOOKALIKES.find((group) => group.includes(character)) ?? character}]`;
  });
  return parts.join('\\s?');
}

/** For each ASCII code, a number from 1 to 36 that lookalikes share, or 0 for what is neither letter nor digit. */
export const SHAPE_OF: Uint8Array = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code).toLowerCase();
  const usual = LOOKALIKES.find((group) => group.includes(character))?.[0] ?? character;
  return /[a-z0-9]/.test(usual) ? Number.parseInt(usual, 36) + 1 : 0;
});
