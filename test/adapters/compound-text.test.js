import { expect, test } from 'vitest';
import { decodeCompoundText } from '../../src/adapters/screen/x11/compound-text.ts';

test('titles in Latin-1, Chinese, Japanese and embedded UTF-8 are decoded', () => {
  const title = 'caf\xe9 \x1b$(ASC;\'\x1b(B - \x1b$(B$"\x1b(B \x1b%G\xe2\x9c\x93\x1b%@!';
  expect(decodeCompoundText(Buffer.from(title, 'latin1'))).toBe('café 用户 - あ ✓!');
});
