import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import { readSync } from 'node:fs';
import { Fault } from '../../domain/fault.ts';
import { writeAll } from './files.ts';

/** docs/storage.md specifies this format. */
const MAGIC = Buffer.from('AFIMvault\x01', 'latin1');
const SALT_BYTES = 32;
const HEADER_BYTES = MAGIC.length + 1 + SALT_BYTES;
const CIPHER = 'aes-256-gcm';
const TAG_BYTES = 16;
/** scrypt's N is 2 to this. With r = 8 and p = 1 it takes 128 MB, which is what OWASP recommends. */
const COST = 17;
/** A damaged header must not ask for more memory than a machine has. */
const HIGHEST_COST = 20;
export const CHUNK_BYTES = 1024 * 1024;

const KINDS = ['begin', 'name', 'data', 'end'] as const;
export interface Chunk {
  readonly kind: (typeof KINDS)[number];
  readonly bytes: Uint8Array;
}

export interface VaultKey {
  readonly header: Buffer;
  readonly key: Buffer;
}

function damaged(how: string): Fault {
  return new Fault(
    'unavailable',
    `history.vault is damaged (${how}). Nothing was changed. Restore a copy of that file, and try again.`,
  );
}

function keyFor(header: Buffer, passphrase: string): VaultKey {
  const N = 2 ** header.readUInt8(MAGIC.length);
  // Normalised, since one keyboard writes an accent as one character and another as two.
  const key = scryptSync(passphrase.normalize('NFKC'), header.subarray(-SALT_BYTES), 32, {
    N,
    r: 8,
    p: 1,
    maxmem: 2048 * N,
  });
  return { header, key };
}

export function newVaultKey(passphrase: string): VaultKey {
  return keyFor(Buffer.concat([MAGIC, Uint8Array.of(COST), randomBytes(SALT_BYTES)]), passphrase);
}

function readAt(file: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  if (readSync(file, bytes, 0, length, position) < length) throw damaged('it is cut short');
  return bytes;
}

export function keyOfVault(file: number, passphrase: string): VaultKey {
  const header = readAt(file, 0, HEADER_BYTES);
  const [version, cost] = [header.readUInt8(MAGIC.length - 1), header.readUInt8(MAGIC.length)];
  if (!MAGIC.subarray(0, -1).equals(header.subarray(0, MAGIC.length - 1))) throw damaged('it is not a vault');
  if (version > 1)
    throw new Fault(
      'unavailable',
      'This vault was locked by a newer version. Upgrade Afterimage. Nothing was changed.',
    );
  if (cost < 1 || cost > HIGHEST_COST) throw damaged('its header is wrong');
  return keyFor(header, passphrase);
}

/** A chunk's number is its nonce, so none can be dropped, repeated or moved. Each vault has a key of its own. */
function nonceOf(number: number): Buffer {
  const nonce = Buffer.alloc(12);
  nonce.writeUInt32LE(number);
  return nonce;
}

export function writeVault(file: number, { header, key }: VaultKey, chunks: Iterable<Chunk>): void {
  let number = 0;
  const write = ({ kind, bytes }: Chunk): void => {
    const cipher = createCipheriv(CIPHER, key, nonceOf(number++)).setAAD(header);
    const length = Buffer.alloc(4);
    length.writeUInt32LE(1 + bytes.length);
    const parts = [
      length,
      cipher.update(Uint8Array.of(KINDS.indexOf(kind))),
      cipher.update(bytes),
      cipher.final(),
    ];
    writeAll(file, Buffer.concat([...parts, cipher.getAuthTag()]));
  };
  writeAll(file, header);
  write({ kind: 'begin', bytes: new Uint8Array() });
  for (const chunk of chunks) write(chunk);
  write({ kind: 'end', bytes: new Uint8Array() });
}

/** Gives each chunk only once it has proved genuine, and throws if the last is missing. */
export function* readVault(file: number, { header, key }: VaultKey): Generator<Chunk> {
  for (let number = 0, position = HEADER_BYTES; ; number++) {
    const length = readAt(file, position, 4).readUInt32LE();
    if (length < 1 || length > 1 + CHUNK_BYTES) throw damaged(`part ${number} has a wrong length`);
    const sealed = readAt(file, position + 4, length + TAG_BYTES);
    position += 4 + sealed.length;
    const decipher = createDecipheriv(CIPHER, key, nonceOf(number))
      .setAAD(header)
      .setAuthTag(sealed.subarray(length));
    const plain = decipher.update(sealed.subarray(0, length));
    try {
      decipher.final();
    } catch {
      if (number > 0) throw damaged(`part ${number} was altered`);
      throw new Fault('unauthorized', 'That is not the passphrase. The vault stays locked.');
    }
    const kind = KINDS[plain.readUInt8()];
    if (kind === undefined) throw damaged(`part ${number} is of no known kind`);
    if (kind === 'end') return;
    yield { kind, bytes: plain.subarray(1) };
  }
}
