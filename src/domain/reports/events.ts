import { z } from 'zod';
import type { FaultCode } from '../fault.ts';
import { AGENTS, type Attribution } from './attribution.ts';

export type Properties = Readonly<Record<string, string | number | boolean | undefined>>;

/** The shape of a search, without its words. */
export interface SearchShape {
  readonly query_length: number;
  readonly content_type: string;
  readonly has_date_filter: boolean;
  readonly has_app_filter: boolean;
  /** All the matches, not only the page's. */
  readonly result_count: number;
  readonly limit: number;
  readonly offset: number;
}

/** What a retrieval gave. */
export interface Yield {
  readonly count: number;
  readonly search?: SearchShape;
}

export interface Searched extends Attribution {
  readonly search: SearchShape;
  /** Unix milliseconds. */
  readonly at: number;
}

export function searchYield(
  given: { content_type?: string; start_time?: string; end_time?: string; limit: number; offset: number },
  { query = '', app, count, total }: { query?: string; app?: string; count: number; total: number },
): Yield {
  const search = {
    query_length: [...query].length,
    content_type: given.content_type ?? 'ocr',
    has_date_filter: (given.start_time ?? given.end_time) !== undefined,
    has_app_filter: app !== undefined,
    result_count: total,
    limit: given.limit,
    offset: given.offset,
  };
  return { count, search };
}

const ERROR_CATEGORIES = [
  'invalid_arguments',
  'auth',
  'not_found',
  'backend_unreachable',
  'backend_error',
  'timeout',
  'unknown_tool',
  'internal',
] as const;

export const CATEGORY_OF = {
  invalid_arguments: 'invalid_arguments',
  invalid_setting: 'invalid_arguments',
  invalid_state: 'invalid_arguments',
  too_large: 'invalid_arguments',
  unauthorized: 'auth',
  paused: 'auth',
  locked: 'auth',
  sealed: 'auth',
  not_found: 'not_found',
  gone: 'not_found',
  no_display: 'backend_unreachable',
  unavailable: 'backend_unreachable',
  unsupported_platform: 'backend_error',
  upstream: 'backend_error',
  timeout: 'timeout',
  cancelled: 'timeout',
  internal: 'internal',
} as const satisfies Record<FaultCode, (typeof ERROR_CATEGORIES)[number]>;

export const REPORT_TIMEOUT_MS = 1000;

const count = z.int().min(0);

/** One finished tool call. No field has room for free text. */
export const callReportSchema = z.strictObject({
  schema_version: z.int().min(1).max(1),
  request_id: z
    .string()
    .regex(/^[\w-]{1,64}$/)
    .describe('letters, digits and hyphens, such as a UUID'),
  package_version: z
    .string()
    .regex(/^\d+\.\d+\.\d+([-+][\w.+-]{1,30})?$/)
    .describe('a version such as 1.2.3'),
  agent_client: z.enum(AGENTS),
  tool: z.string().max(100).describe("A tool's name, or unknown."),
  transport: z.enum(['stdio', 'http']),
  outcome: z.enum(['ok', 'empty', 'error']),
  error_category: z.enum(ERROR_CATEGORIES).optional(),
  duration_ms: z.number().min(0),
  response_bytes: count,
  result_count: count.optional(),
  truncated: z.boolean().optional(),
  dropped_reports: count.optional(),
});
export type CallReport = z.output<typeof callReportSchema>;
