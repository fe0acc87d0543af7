import { Fault } from '../../domain/fault.ts';

type Row = Record<string, unknown>;

export const FORMATS = ['json', 'csv', 'tsv'];
const MAX_FIELDS = 100;

function isRow(value: unknown): value is Row {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function valueAt(row: unknown, path: string): unknown {
  return path
    .split('.')
    .reduce((value, key) => (isRow(value) && Object.hasOwn(value, key) ? value[key] : undefined), row);
}

/** The row with only these dotted paths, in their order and with their nesting. */
function pruned(row: unknown, paths: readonly string[]): unknown {
  if (paths.includes('')) return row;
  if (!isRow(row)) return undefined;
  const split = paths.map((path) => path.split(/\.(.*)/s));
  const keys = [...new Set(split.map(([key = '']) => key))].filter((key) => Object.hasOwn(row, key));
  const below = (key: string): string[] => split.flatMap(([first, rest = '']) => (first === key ? rest : []));
  return Object.fromEntries(keys.map((key) => [key, pruned(row[key], below(key))]));
}

function pathsOf(row: unknown, prefix = ''): string[] {
  if (!isRow(row)) return row === undefined ? [] : [prefix.slice(0, -1)];
  return Object.entries(row).flatMap(([key, value]) => pathsOf(value, `${prefix}${key}.`));
}

/** A spreadsheet runs a cell that starts like a formula, even a quoted one. An apostrophe keeps it text. */
function cellOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'string') return JSON.stringify(value);
  return /^([\t\r\n]|\s*[=+\-@＝＋－＠])/.test(value) ? `'${value}` : value;
}

const TSV_ESCAPES: Record<string, string> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' };

function toCsv(rows: readonly string[][]): string {
  // Semicolons and tabs too, which spreadsheets in many countries also split on.
  const quoted = (cell: string): string =>
    /[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return rows.map((cells) => `${cells.map(quoted).join(',')}\r\n`).join('');
}

function toTsv(rows: readonly string[][]): string {
  // A spreadsheet would take a leading quote off, and find the formula behind it.
  const escaped = (cell: string): string =>
    cell.replace(/^(?="+\s*[=+\-@])/, "'").replace(/[\\\t\n\r]/g, (sign) => TSV_ESCAPES[sign] ?? sign);
  return rows.map((cells) => `${cells.map(escaped).join('\t')}\n`).join('');
}

export interface Shape {
  readonly format: string;
  readonly fields: readonly string[];
}

export function parseShape(
  { format = '', fields = '' }: Readonly<Record<string, string>>,
  views: readonly string[],
): Shape {
  const formats = [...FORMATS, ...views];
  const shape = {
    format: format.toLowerCase() || 'json',
    fields: fields.split(',').flatMap((field) => field.trim() || []),
  };
  if (!formats.includes(shape.format)) {
    throw new Fault(
      'invalid_arguments',
      `format cannot be ${JSON.stringify(format.slice(0, 60))} here. Give one of ${formats.join(', ')}.`,
    );
  }
  if (shape.fields.length > MAX_FIELDS)
    throw new Fault('invalid_arguments', `fields has over ${MAX_FIELDS} names. Give fewer.`);
  return shape;
}

/** A page of `data` as the caller wants it: JSON with some fields, or a table. */
export function reshape(
  page: unknown,
  { format, fields }: Shape,
): { body: string; headers: Record<string, string> } {
  const data = valueAt(page, 'data');
  const rows: unknown[] = Array.isArray(data) ? data : [];
  if (format === 'json') {
    const narrowed =
      fields.length > 0 && isRow(page) ? { ...page, data: rows.map((row) => pruned(row, fields)) } : page;
    return { body: JSON.stringify(narrowed), headers: { 'Content-Type': 'application/json' } };
  }
  const columns = fields.length > 0 ? fields : [...new Set(rows.flatMap((row) => pathsOf(row)))];
  const table = [columns, ...rows.map((row) => columns.map((path) => valueAt(row, path)))].map((cells) =>
    cells.map(cellOf),
  );
  return {
    body: columns.length === 0 ? '' : format === 'csv' ? toCsv(table) : toTsv(table),
    headers: {
      'Content-Type': `${format === 'csv' ? 'text/csv' : 'text/tab-separated-values'}; charset=utf-8`,
      'X-Total-Is-Capped': String(valueAt(page, 'pagination.total_is_capped') === true),
      'X-Total-Count': String(valueAt(page, 'pagination.total')),
    },
  };
}
