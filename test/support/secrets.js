/** Made-up secrets, built at run time so that nothing in the repository looks like a live one. */

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const DIGITS = '0123456789';
const HEX = `${DIGITS}abcdef`;
const BASE62 = UPPER + UPPER.toLowerCase() + DIGITS;
const BASE64 = `${BASE62}+/`;
const URL_SAFE = `${BASE62}-_`;

export class Maker {
  #state;

  constructor(seed) {
    this.#state = seed >>> 0;
  }

  below(limit) {
    this.#state = (this.#state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) % limit;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  run(length, alphabet = BASE62) {
    return Array.from({ length }, () => this.pick(alphabet)).join('');
  }

  hex(length) {
    return this.run(length, HEX);
  }

  digits(length) {
    return this.run(length, DIGITS);
  }

  card(issuer = this.pick(['4', '4', '51', '55', '2221', '37', '6011', '3530'])) {
    const start = issuer + this.digits((issuer === '37' ? 14 : 15) - issuer.length);
    const doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
    const sum = [...start]
      .reverse()
      .reduce((total, digit, at) => total + (at % 2 ? +digit : doubled[digit]), 0);
    return start + ((10 - (sum % 10)) % 10);
  }

  /** `text` is what shows, and `secret` the part of it that must not be kept. */
  secret(kind) {
    const [before, secret, after = ''] = SECRETS[kind](this);
    return { kind, before, secret, after, text: before + secret + after };
  }

  lookalike(kind) {
    return LOOKALIKES[kind](this);
  }
}

export function grouped(card, separator = ' ') {
  const groups =
    card.length === 15 ? [card.slice(0, 4), card.slice(4, 10), card.slice(10)] : card.match(/.{1,4}/g);
  return groups.join(separator);
}

const json64 = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
const armour = (word, name) => `-----${word} ${name} KEY-----`;
const rows = (make, count, width) => Array.from({ length: count }, () => make.run(width, BASE64)).join('\n');

const TOKENS = {
  anthropic: (make) => ['sk-ant-api03-', `${make.run(93, URL_SAFE)}AA`],
  openai: (make) => ['sk-proj-', make.run(156, URL_SAFE)],
  'openai, old': (make) => ['sk-', make.run(48)],
  github: (make) => ['ghp_', make.run(36)],
  'github, fine-grained': (make) => ['github_pat_', `${make.run(22)}_${make.run(59)}`],
  gitlab: (make) => ['glpat-', make.run(20, URL_SAFE)],
  'aws id': (make) => ['AKIA', make.run(16, `${UPPER}234567`)],
  google: (make) => ['AIza', `Sy${make.run(33, URL_SAFE)}`],
  slack: (make) => ['xoxb-', `${make.digits(12)}-${make.digits(13)}-${make.run(24)}`],
  stripe: (make) => ['sk_live_', make.run(make.pick([24, 99]))],
  npm: (make) => ['npm_', make.run(36)],
  pypi: (make) => ['pypi-AgEIcHlwaS5vcmc', make.run(150, URL_SAFE)],
  'hugging face': (make) => ['hf_', make.run(34, BASE62.slice(0, 52))],
  jwt: (make) => [
    `${json64({ alg: 'HS256', typ: 'JWT' })}.`,
    `${json64({ sub: make.hex(12), iat: Number(make.digits(10)) })}.${make.run(43, URL_SAFE)}`,
  ],
  afterimage: (make) => ['sp-', make.hex(32)],
};

const SECRETS = {
  ...TOKENS,
  'aws secret': (make) => ['aws_secret_access_key = ', make.run(40, BASE64)],
  bearer: (make) => ['curl -H "Authorization: Bearer ', make.run(40), '"'],
  'page link': (make) => ['http://127.0.0.1:3030/#code=', make.run(32, URL_SAFE)],
  assignment: (make) => [
    make.pick(['API_KEY=', 'export SERVICE_TOKEN=', 'client_secret: ', 'apiKey = ']),
    make.pick([make.hex(32), make.run(32)]),
  ],
  password: (make) => ['DB_PASSWORD=', make.run(14, `${BASE62}!#%`)],
  'url password': (make) => ['postgres://admin:', make.run(16), '@db.example.com:5432/shop'],
  card: (make) => ['', grouped(make.card(), make.pick([' ', '-', '']))],
  pem: (make) => [
    `${armour('BEGIN', 'RSA PRIVATE')}\n`,
    `${rows(make, 4, 64)}\n${make.run(22, BASE64)}==`,
    `\n${armour('END', 'RSA PRIVATE')}`,
  ],
  'openssh, header gone': (make) => ['', rows(make, 3, 70)],
};

/** What looks like a secret and is none. */
const LOOKALIKES = {
  commit: (make) => `commit ${make.hex(40)}`,
  'short commit': (make) => `${make.hex(7)} Fix the token parser`,
  uuid: (make) => `request ${[8, 4, 4, 4, 12].map((length) => make.hex(length)).join('-')}`,
  order: (make) => `Order ${make.digits(3)}-${make.digits(7)}-${make.digits(7)}`,
  'long order': (make) => `Order number: ${make.digits(16)}`,
  parcel: (make) => `${grouped(`9400${make.digits(18)}`)} is on its way`,
  courier: (make) => `1Z${make.run(6, UPPER + DIGITS)}${make.digits(10)}`,
  timestamp: (make) =>
    `2026-03-1${make.digits(1)}T09:4${make.digits(1)}:07.${make.digits(3)}Z 17${make.digits(11)}`,
  version: (make) =>
    `v${make.digits(1)}.${make.digits(2)}.${make.digits(1)} 131.0.${make.digits(4)}.${make.digits(3)}`,
  integrity: (make) => `"integrity": "sha512-${make.run(86, BASE64)}==",`,
  digest: (make) => `image@sha256:${make.hex(64)}`,
};

export const TOKEN_KINDS = Object.keys(TOKENS);
export const SECRET_KINDS = Object.keys(SECRETS);
export const LOOKALIKE_KINDS = Object.keys(LOOKALIKES);

const plain = (text) =>
  text
    .toLowerCase()
    .replace(/o/g, '0')
    .replace(/[il|]/g, '1')
    .replace(/[^a-z\d]/g, '');

/** A run of eight of the secret's letters and digits that the text has, however they are spaced or misread. */
export function leak(text, secret) {
  const [within, wanted] = [plain(text), plain(secret)];
  for (let at = 0; at + 8 <= wanted.length; at++)
    if (within.includes(wanted.slice(at, at + 8))) return wanted.slice(at, at + 8);
  return undefined;
}
