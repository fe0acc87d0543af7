import { type Branch, hasRole, outermost } from './branch.ts';
import { lineUnder } from './words.ts';

export interface Table {
  readonly headers: readonly string[];
  /** Each has its cells in the order of the headers. */
  readonly rows: readonly (readonly Branch[])[];
}

export const isTable = hasRole('table', 'grid', 'treegrid', 'tree');
const isHeader = hasRole('columnheader');
const isCell = hasRole('cell', 'gridcell', 'rowheader');

/** GTK has no node for a row: its cells follow one another, and a row is those at one height. */
function rowsByHeight(cells: readonly Branch[]): Branch[][] {
  const rows = new Map<number, Branch[]>();
  for (const cell of cells) {
    if (!cell.box || !cell.onScreen) continue;
    const row = rows.get(cell.box.y) ?? [];
    row.push(cell);
    rows.set(cell.box.y, row);
  }
  return [...rows.values()];
}

function isBelow({ box }: Branch, header: Branch | undefined): boolean {
  if (!header?.box || !box) return header !== undefined;
  return box.x < header.box.x + header.box.width && header.box.x < box.x + box.width;
}

/** Leaves out a row whose cells are not each below their header, as when one spans two columns. */
export function tableOf(table: Branch): Table {
  const headers = outermost(table, isHeader, isCell).filter(({ onScreen }) => onScreen);
  const marked = outermost(table, hasRole('row'));
  const rows =
    marked.length > 0
      ? marked.map((row) => row.children.filter((cell) => isCell(cell) && cell.onScreen))
      : rowsByHeight(outermost(table, isCell));
  return {
    headers: headers.map((header) => lineUnder(header) || header.text),
    rows: rows.filter((cells) => cells.every((cell, column) => isBelow(cell, headers[column]))),
  };
}
