import type { IncomingMessage } from 'node:http';
import { Fault, messageOf } from '../../domain/fault.ts';

/** Deeper than any real request, and shallow enough for every later walk over the value. */
const MAX_DEPTH = 64;

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_DEPTH || Object.values(value).some((item) => isTooDeep(item, depth + 1));
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Fault('invalid_arguments', `The body is not JSON (${messageOf(error)}).`);
  }
}

/** Gives nothing for an empty body. One that says it is too large is refused without being read. */
export async function readJsonBody(request: IncomingMessage, maxBytes: number): Promise<unknown> {
  const tooLarge = (): Fault =>
    new Fault('too_large', `The body is over ${maxBytes / 2 ** 20} MB. Send it in parts.`);
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge();
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  // The decoder also drops a BOM.
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  const value = text.trim() === '' ? undefined : parse(text);
  if (isTooDeep(value, 0))
    throw new Fault('invalid_arguments', `The body is nested over ${MAX_DEPTH} levels deep. Flatten it.`);
  return value;
}
