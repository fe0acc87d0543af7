import { Fault } from './fault.ts';

export const SQL_LIMITS = {
  seconds: 10,
  rows: 10_000,
  bytes: 16 * 1024 * 1024,
  characters: 100_000,
} as const;

export type SqlRow = Record<string, string | number | null>;

const COMMENT_OR_TEXT = /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'|"[^"]*"|`[^`]*`/g;

/** Gives early and clear refusals. It is not what keeps a query read-only: SQLite's authorizer is. */
export function checkSql(query: string): void {
  const code = query
    .replace(COMMENT_OR_TEXT, ' ')
    .replace(/[\s;]+$/, '')
    .trim();
  const refuse = (message: string): never => {
    throw new Fault('invalid_arguments', message);
  };
  if (!/^(select|with|explain)\b/i.test(code))
    refuse('The query must start with SELECT, WITH or EXPLAIN: the history is read-only.');
  if (code.includes(';')) refuse('The query has several statements. Send one at a time.');
  const [, first, second] = [...code.matchAll(/\blimit\s+(\d+)(?:\s*,\s*(\d+))?/gi)].at(-1) ?? [];
  const limit = Number(second ?? first);
  if (!(limit <= SQL_LIMITS.rows))
    refuse(`The query needs a LIMIT of at most ${SQL_LIMITS.rows}. End it with LIMIT 100, for instance.`);
}
