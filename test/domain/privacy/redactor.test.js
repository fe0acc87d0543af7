import fc from 'fast-check';
import { expect, test } from 'vitest';
import { linesWithin } from '../../../src/domain/live/region.ts';
import { createBitmap } from '../../../src/domain/pixels/bitmap.ts';
import { cleanJson } from '../../../src/domain/privacy/clean-notes.ts';
import { movedCovers, whileCovered } from '../../../src/domain/privacy/covers.ts';
import { Redactor } from '../../../src/domain/privacy/redactor.ts';
import { Recollection } from '../../../src/domain/privacy/secrets/recollection.ts';
import { withoutSecrets } from '../../../src/domain/privacy/secrets.ts';
import { leak, Maker, SECRET_KINDS } from '../../support/secrets.js';

const CELL = 10;
const make = new Maker(13);

/** Rows as a terminal shows them. */
function screenOf(...rows) {
  return rows.map((text, row) => ({
    text,
    confidence: 1,
    box: { x: 20, y: 20 * row, width: CELL * [...text].length, height: 14 },
    offsets: [...text].map((_, at) => at * CELL),
  }));
}

const shown = (redactor, ...rows) =>
  redactor.screen(screenOf(...rows), [], 'monitor').lines.map(({ text }) => text);

test('offsets stay valid, and a cover lies on every character that was taken out', () => {
  const around = fc.constantFrom('see', '密钥 😀', '$ echo');
  const property = fc.property(fc.nat(), fc.constantFrom(...SECRET_KINDS), around, (seed, kind, lead) => {
    const given = screenOf(lead, ...`${lead} ${new Maker(seed).secret(kind).text}`.split('\n'));
    const { lines, covers } = new Redactor().screen(given, []);
    for (const [row, { text, offsets, box }] of lines.entries()) {
      expect(offsets).toHaveLength([...text].length);
      expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
      expect(offsets.at(-1)).toBeLessThan(box.width);
      const kept = new Set(
        offsets.filter((offset, at) => [...text][at] === [...given[row].text][offset / CELL]),
      );
      for (const x of given[row].offsets
        .filter((offset) => !kept.has(offset))
        .map((offset) => box.x + offset)) {
        const hides = (cover) =>
          cover.x <= x &&
          cover.x + cover.width >= x + CELL &&
          cover.y <= box.y &&
          cover.y + cover.height >= box.y + box.height;
        expect(covers.some(hides)).toBe(true);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a part of a secret is known once the whole has been seen, in any stream', () => {
  const redactor = new Redactor();
  const { text, secret } = make.secret('github');
  const part = `${secret.slice(14, 30).toUpperCase()} is left`;
  expect(shown(redactor, part)).toEqual([part]);
  redactor.text(text);
  expect(shown(redactor, part)).toEqual(['[secret] is left']);
});

test('a password that is a word is not hunted down elsewhere', () => {
  const redactor = new Redactor();
  expect(redactor.text('DB_PASSWORD=postgresql')).toBe('DB_PASSWORD=[secret]');
  expect(redactor.text('install postgresql')).toBe('install postgresql');
});

test('the recollection is bounded, and keeps the newest', () => {
  const known = new Recollection();
  const secrets = Array.from({ length: 2000 }, () => make.run(60));
  for (const secret of secrets) known.learn(secret);
  expect(known.size).toBeLessThanOrEqual(32_768);
  expect([known.find(secrets[0]).length, known.find(secrets.at(-1)).length]).toEqual([0, 1]);
});

test.each([1, 3, 12, 15])('a card that is typed %i digits a frame is never shown', (step) => {
  const [redactor, card] = [new Redactor(), make.card('4')];
  shown(redactor, 'notes', '$', 'status');
  for (let length = step; length <= 16; length += step)
    for (let frame = 0; frame < 2; frame++)
      expect(
        leak(shown(redactor, 'notes', `$ ${card.slice(0, length)}`, 'status').join(), card),
      ).toBeUndefined();
});

test('typed digits come back once they prove to be no card, and those of a page that loads are never held', () => {
  const redactor = new Redactor();
  shown(redactor, '$');
  expect(shown(redactor, '$ 4128830571')).toEqual(['$ [secret]']);
  expect(shown(redactor, '$ 4128830571', '$')).toEqual(['$ 4128830571', '$']);
  expect(shown(redactor, '$ 412883057122')).toEqual(['$ [secret]']);
  expect(shown(redactor, '$ 412883057122 sent')).toEqual(['$ 412883057122 sent']);
  const page = ['Parcels', 'Monday', '498811220345', 'Tuesday', '520011873361', 'End'];
  expect(shown(redactor, ...page)).toEqual(page);
});

test('a key does not run on into the next window', () => {
  const lines = screenOf(make.secret('github').text.slice(0, 20), 'a81f03c');
  const panes = [0, 20].map((y) => ({ x: 0, y, width: 500, height: 20 }));
  expect(new Redactor().screen(lines, panes).lines[1].text).toBe('a81f03c');
});

test('covers are painted for the work alone, even if it fails, and count as changes when they come or go', async () => {
  const bitmap = createBitmap({ width: 8, height: 8 });
  const [a, b, c] = [-2, 1, 6].map((x) => ({ x, y: 1, width: 4, height: 2 }));
  const work = async () => {
    expect(bitmap.data.filter(Boolean)).toHaveLength(5 * 2 * 4);
    throw new Error('failed');
  };
  await expect(whileCovered(bitmap, [a, b], work)).rejects.toThrow('failed');
  expect(bitmap.data.some(Boolean)).toBe(false);
  expect(movedCovers([a, b], [{ ...b }, c])).toEqual([a, c]);
});

test('a region has the characters that lie in it', () => {
  const [line, ...others] = linesWithin(screenOf('one two three', 'four'), {
    x: 50,
    y: 0,
    width: 50,
    height: 18,
  });
  expect(line).toMatchObject({ text: 'two', offsets: [0, 10, 20], box: { x: 10, width: 30 } });
  expect(others).toEqual([]);
});

test('in JSON, a key gives its value away', () => {
  const given = { password: 'hunter', list: [Number(make.card('4')), 5, 'plain', null] };
  expect(cleanJson(given, withoutSecrets)).toEqual({
    password: '[secret]',
    list: ['[secret]', 5, 'plain', null],
  });
});
