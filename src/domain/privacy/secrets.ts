import { type Finding, without } from './finding.ts';
import { findAssigned } from './secrets/assignments.ts';
import { findCards } from './secrets/cards.ts';
import { findPrivateKeys } from './secrets/private-keys.ts';
import { findTokens } from './secrets/tokens.ts';
import { findUrlPasswords } from './secrets/url-passwords.ts';

/**
 * The secrets that show by their shape alone, in time linear in the text. They may overlap. A tab stands for a
 * wide gap within a row, such as that between two boxes of a form.
 */
export function findSecrets(text: string): Finding[] {
  return [findTokens, findAssigned, findUrlPasswords, findPrivateKeys, findCards].flatMap((find) =>
    find(text),
  );
}

export function withoutSecrets(text: string): string {
  return without(text, findSecrets(text));
}
