import { z } from 'zod';
import type { Address } from '../actors/ask.ts';
import type { Directory } from '../actors/directory.ts';
import type { Picture } from '../domain/live/frame-ring.ts';
import type { Protocol } from '../domain/request.ts';
import type { Settings } from '../domain/settings/resolve.ts';
import { type FlatSchema, parseArguments } from './arguments.ts';

export interface Caller {
  /** One connection. */
  readonly id: string;
  readonly transport: 'stdio' | 'rest' | 'cli';
  /** The socket is the user's own, by its permissions. On a port, it takes the key. */
  readonly authenticated: boolean;
  readonly settings: Settings;
}

export type Content =
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'image'; readonly data: string; readonly mimeType: string };

export interface Context {
  readonly caller: Caller;
  readonly actors: Directory;
  /** Sends the operation's event, with the call's signal, trace and progress. */
  ask<P extends Protocol<P>, K extends keyof P & string>(
    address: Address<P>,
    type: K,
    input: P[K]['input'],
    deadlineMs?: number,
  ): Promise<P[K]['output']>;
}

export interface File {
  readonly bytes: Uint8Array;
  readonly headers: Readonly<Record<string, string>>;
}

interface Description {
  /** Also the tool's name. */
  readonly name: string;
  readonly title: string;
  readonly description: string;
  /** `session` changes only the live capture session. `control` is for the user alone, never a tool or a route. */
  readonly effect: 'read' | 'session' | 'control';
  /** Offered over MCP, with these defaults in place of the input's own, and without these arguments. */
  readonly tool?: {
    readonly defaults?: Readonly<Record<string, unknown>>;
    readonly hide?: readonly string[];
  };
  /** `open` routes need no key. `:name` in the path is an argument. */
  readonly route?: { readonly method: 'GET'; readonly path: string; readonly open?: boolean };
  /** It may send the screen to a service that the caller chose. */
  readonly reachesOut?: boolean;
}

/** All that there is to say about one thing that a caller can ask. Tools, routes and commands derive from it. */
interface Declaration<Input extends z.ZodObject, Output> extends Description {
  readonly input: Input;
  /** The answer as JSON. Absent where the answer is only ever presented, or is a file. */
  readonly output?: z.ZodType<Output>;
  run(input: z.output<Input>, context: Context): Promise<Output>;
  /** How the answer reads to a model or in a terminal. By default, as JSON. */
  present?(output: Output, input: z.output<Input>): Content[];
  file?(output: Output): File;
}

export interface Answer {
  readonly value: unknown;
  present(): Content[];
  readonly file?: File;
}

export interface Operation extends Description {
  readonly schema: FlatSchema;
  perform(given: Readonly<Record<string, unknown>>, context: Context): Promise<Answer>;
}

export function defineOperation<Input extends z.ZodObject, Output>(
  declaration: Declaration<Input, Output>,
): Operation {
  const { input: shape, run, present, file } = declaration;
  const { properties = {}, required } = z.toJSONSchema(shape, { io: 'input' });
  const schema = { type: 'object', properties, required } as const;
  return {
    ...declaration,
    schema,
    async perform(given, context) {
      const input = parseArguments(shape, schema, given);
      const value = await run(input, context);
      return { value, file: file?.(value), present: () => present?.(value, input) ?? [json(value)] };
    },
  };
}

export function text(value: string): Content {
  return { type: 'text', text: value };
}

/** A bigint is written with all its digits, as a number. */
export function json(value: unknown): Content {
  const mark = `bigint-${Math.random()}:`;
  const marked = JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? `${mark}${item}` : item), 2);
  return text(marked.replace(new RegExp(`"${mark}(\\d+)"`, 'g'), '$1'));
}

export function image({ bytes, mimeType }: Picture): Content {
  return { type: 'image', data: Buffer.from(bytes).toString('base64'), mimeType };
}
