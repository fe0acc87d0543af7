import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ByteReader, ByteWriter } from '../../../src/domain/codec/bytes.ts';
import { DamagedPictureError } from '../../../src/domain/codec/damaged-picture.ts';

it('numbers of either sign come back in order', () => {
  const pairs = fc.array(fc.tuple(fc.nat(2 ** 28 - 1), fc.integer({ min: -(2 ** 27), max: 2 ** 27 - 1 })), {
    size: 'medium',
  });
  const comeBack = (values) => {
    const out = new ByteWriter();
    for (const [number, signed] of values) {
      out.number(number);
      out.signed(signed);
    }
    const input = new ByteReader(out.finish());
    expect(values.map(() => [input.number(), input.signed()])).toEqual(values);
    expect(input.remaining).toBe(0);
  };
  fc.assert(fc.property(pairs, comeBack), { seed: 20261225 });
});

it('a number of more than four bytes is refused', () => {
  expect(() => new ByteReader(Uint8Array.of(128, 128, 128, 128, 1)).number()).toThrow(DamagedPictureError);
});

it('a section cannot read into what follows it', () => {
  const section = new ByteReader(Uint8Array.of(1, 2, 3)).section(1);
  expect(section.byte()).toBe(1);
  expect(() => section.byte()).toThrow(DamagedPictureError);
});
