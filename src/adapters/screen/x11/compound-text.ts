const ESCAPE = '\x1b';

/** Escape sequences of the X Compound Text standard, and the encodings that they switch to. */
const ENCODINGS: readonly (readonly [sequence: string, encoding: string])[] = [
  ['%G', 'utf-8'],
  ['$(A', 'gbk'],
  ['$)A', 'gbk'],
  ['$(B', 'euc-jp'],
  ['$)B', 'euc-jp'],
  ['$(C', 'euc-kr'],
  ['$)C', 'euc-kr'],
  ['-B', 'iso-8859-2'],
  ['-F', 'iso-8859-7'],
  ['-L', 'iso-8859-5'],
  ['-b', 'iso-8859-15'],
];

/** Decodes the titles of programs, xterm among them, that set only `WM_NAME`. */
export function decodeCompoundText(data: Buffer): string {
  const [first = '', ...segments] = data.toString('latin1').split(ESCAPE);
  const decoded = segments.map((segment) => {
    const [sequence = ''] = /^[ -/]*[0-~]/.exec(segment) ?? [];
    const bytes = Buffer.from(segment.slice(sequence.length), 'latin1');
    const encoding = ENCODINGS.find(([known]) => known === sequence)?.[1];
    if (!encoding) return bytes.toString('latin1');
    // Two-byte sets come without the high bit that their EUC forms have.
    return new TextDecoder(encoding).decode(
      sequence.startsWith('$(') ? bytes.map((byte) => byte | 0x80) : bytes,
    );
  });
  return first + decoded.join('');
}
