import { expect, test } from 'vitest';
import { withoutPersonal } from '../../../src/domain/privacy/contacts.ts';
import { withoutSecrets } from '../../../src/domain/privacy/secrets.ts';
import { grouped, LOOKALIKE_KINDS, leak, Maker, SECRET_KINDS, TOKEN_KINDS } from '../../support/secrets.js';

const ROUNDS = 300;
const MISREADINGS = {
  O: '0',
  0: 'O',
  l: 'I',
  I: 'l',
  1: 'l',
  _: ' ',
  s: 'S',
  S: 's',
  k: 'K',
  x: 'X',
  p: 'P',
};

/** The cases that fail among many seeded ones. */
function failures(attempt) {
  const make = new Maker(11);
  return Array.from({ length: ROUNDS }, () => attempt(make)).filter(Boolean);
}

const leaking = (text, secret) => leak(withoutSecrets(text), secret) && text;

test.each(SECRET_KINDS)('%s: it is removed, and the lines around it stay', (kind) => {
  const failed = failures((make) => {
    const { text, secret } = make.secret(kind);
    const cleaned = withoutSecrets(`the line before\n${text}\nthe line after`);
    const isRight = /^the line before\n[\s\S]*\nthe line after$/.test(cleaned) && !leak(cleaned, secret);
    return !(isRight && withoutSecrets(cleaned) === cleaned) && `${text} -> ${cleaned}`;
  });
  // A short random string is now and then as good as a word.
  expect(failed.length, failed.join('\n')).toBeLessThanOrEqual(ROUNDS / 100);
});

test.each([...TOKEN_KINDS, 'card'])(
  '%s: a misreading, a stray space or a wrap anywhere does not hide it',
  (kind) => {
    const failed = failures((make) => {
      const { text, secret } = make.secret(kind);
      const misread = [...text].map(
        (character) => (make.below(12) === 0 && MISREADINGS[character]) || character,
      );
      misread.splice(1 + make.below(text.length - 1), 0, make.pick([' ', '\n']));
      return leaking(`use ${misread.join('')} from now on`, secret);
    });
    expect(failed.length, failed.join('\n\n')).toBeLessThanOrEqual(ROUNDS / 50);
  },
);

test.each(TOKEN_KINDS)('%s: it is caught while it is typed', (kind) => {
  const failed = failures((make) => {
    const { before, secret } = make.secret(kind);
    return leaking(`$ echo ${before}${secret.slice(0, 8 + make.below(12))}`, secret);
  });
  expect(failed.length, failed.join('\n')).toBeLessThanOrEqual(ROUNDS / 20);
});

test.each(LOOKALIKE_KINDS)('%s: it survives', (kind) => {
  const altered = failures((make) => {
    const text = `${make.lookalike(kind)}\n${make.lookalike(kind)}\n${make.lookalike(kind)}`;
    return withoutPersonal(text) !== text && withoutPersonal(text);
  });
  expect(altered).toEqual([]);
});

test.each([
  'apiKey = process.env.API_KEY',
  'const token = await fetchToken(user);',
  'password: string;',
  'password = form.password.value',
  'Password: ********',
  'API_KEY=your-api-key-here',
  'Authorization: Bearer $TOKEN',
  'postgres://user:$PASSWORD@host/db',
  'http://localhost:3000/users/@me',
  'npm_config_cache hf_hub_download sk-learn task-list',
  'npm install esbuild, ASIA PACIFIC, keys begin with sk-ant-...',
  'max_tokens: 4096',
  'PWD=/home/maria',
  'pi is 3.4111111111111111',
])('%s is no secret', (text) => {
  expect(withoutSecrets(text)).toBe(text);
});

test('a card needs its issuer, its length and its check digit, and may stand in four boxes', () => {
  const card = new Maker(3).card('4');
  const wrong = card.slice(0, 15) + ((Number(card[15]) + 1) % 10);
  expect(withoutSecrets(`${grouped(card)} 12/29 123`)).toBe('[secret] 12/29 123');
  expect(withoutSecrets(`${grouped(card, '\t')}\tPay`)).toBe('[secret]\tPay');
  expect(withoutSecrets(`${grouped(card)} ${grouped(card)}.`)).toBe('[secret] [secret].');
  expect(withoutSecrets(`4 March 2026 ${grouped(card)}`)).toBe('4 March 2026 [secret]');
  expect(withoutSecrets(`Card: ${card.slice(0, 12)}`)).toBe('Card: [secret]');
  expect(withoutSecrets(grouped(card).slice(0, -1))).toBe('[secret]');
  for (const text of [grouped(wrong), new Maker(3).card('9'), `${card}7 units`])
    expect(withoutSecrets(text)).toBe(text);
});

test('a token whose first letter or space is lost, and an address with one slash, are still caught', () => {
  const make = new Maker(9);
  for (const kind of ['afterimage', 'openai, old', 'github', 'aws id'])
    expect(withoutSecrets(`$ cat key\n${make.secret(kind).text.slice(1)}`)).toBe('$ cat key\n[secret]');
  expect(withoutSecrets(`echo${make.secret('afterimage').text}`)).toBe('echo[secret]');
  expect(withoutSecrets('postgres:/admin:hunter2@db')).toBe('postgres:/admin:[secret]@db');
});

test('a private key is caught on one row or behind line numbers, and a certificate is left', () => {
  const { before, secret, after, text } = new Maker(5).secret('pem');
  const numbered = text.split('\n').map((row, at) => `${at + 1}\t${row}`);
  for (const shown of [
    JSON.stringify({ key: text }),
    numbered.join('\n'),
    secret.split('\n').slice(-2).join('\n') + after,
  ])
    expect(leak(withoutSecrets(shown), secret), shown).toBeUndefined();
  const certificate = (before + secret + after).replaceAll('RSA PRIVATE KEY', 'CERTIFICATE');
  expect(withoutSecrets(certificate)).toBe(certificate);
});

test('an AWS secret with no label is known by the id beside it', () => {
  const make = new Maker(5);
  expect(withoutSecrets(`${make.secret('aws id').text}\tactive\t${make.secret('aws secret').secret}`)).toBe(
    '[secret]\tactive\t[secret]',
  );
});

test.each([
  ['<maria.keller+news@mail.example.co.uk>, then', '<[email]>, then'],
  ['maria @example. com wrote', '[email] wrote'],
  ['请联系li@example.cn或13812345678', '请联系[email]或[phone]'],
  ['(415) 555-0132, 415.555.0132 or +49 30 901820', '[phone], [phone] or [phone]'],
  ['020 7946 0958 and Tel: 5550132', '[phone] and Tel: [phone]'],
  ['zod@4.6.7 icon@2x.png maria@laptop:~$ 192.168.100.200 2026-03-04', undefined],
])('the privacy filter on %s', (text, expected = text) => {
  expect(withoutPersonal(text)).toBe(expected);
  expect(withoutSecrets(text)).toBe(text);
});

// Work that grew with the square of this length would take many minutes, and so meet the test's limit.
test.each([
  'sk-',
  'a',
  '4 ',
  '4111\n',
  'token=',
  '://a:',
  'a@',
  '@a.',
  ' ',
  '\n',
  'BEGIN PRIVATE KEY',
  'eyJ',
  'sp-a ',
  '+1',
])('a flood of %j ends', (piece) => {
  expect(withoutPersonal(`${piece.repeat(3e5 / piece.length)}\nthe end`)).toMatch(/end$|\]$/);
});
