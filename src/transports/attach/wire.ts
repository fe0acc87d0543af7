import type { Readable } from 'node:stream';
import type { Build } from '../../adapters/data-folder/build.ts';

/**
 * The daemon's socket carries one JSON value a line: a hello, a welcome, and then MCP messages or the command
 * line's requests. Releases must understand each other's greetings, so fields are only ever added.
 */
export interface Hello extends Greeting {
  readonly build: Build;
  /** The sender will start a daemon if this one steps down for being older. */
  readonly canReplace: boolean;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
}

export interface Greeting {
  readonly role: 'mcp' | 'cli';
  /** Settings from the command line. */
  readonly flags?: Readonly<Record<string, string>>;
  /** For a client that came over HTTP: whether it had the key. */
  readonly httpAccess?: 'guest' | 'full';
}

export type Welcome =
  | { readonly retiring: true }
  | { readonly retiring: false; readonly build: Build; readonly warnings: readonly string[] };

/** A REST-sized answer to the command line fits. Past it, the peer is broken. */
const LONGEST_LINE = 64 * 1024 * 1024;

/** Calls back with each line that is not blank. A line with no end destroys the stream before it fills memory. */
export function readLines(stream: Readable, onLine: (line: string) => void): void {
  let partial = '';
  stream.setEncoding('utf8');
  stream.on('data', (chunk: string) => {
    const [first = '', ...rest] = chunk.split('\n');
    const lines = [partial + first, ...rest];
    partial = lines.pop() ?? '';
    for (const line of lines) if (line.trim() !== '') onLine(line);
    if (partial.length > LONGEST_LINE) stream.destroy(new Error('a message is over 64 MB'));
  });
}

/** The line's JSON object, or nothing if it is something else. */
export function parseLine(line: string): Record<string, unknown> | undefined {
  try {
    const value = JSON.parse(line);
    return typeof value === 'object' && value !== null && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function toLine(value: unknown): string {
  return `${JSON.stringify(value)}\n`;
}
