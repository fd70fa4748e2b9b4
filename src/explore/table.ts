import { printable } from '../redact/index.ts';

/** Aligned as kubectl does it. */
export function formatTable(rows: readonly (readonly string[])[]): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replace(/\s+/g, ' ')));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const line = (row: string[]) =>
    row.map((cell, column) => cell.padEnd(Math.max(6, (widths[column] ?? 0) + 3))).join('');
  return cells.map((row) => `${line(row).trimEnd()}\n`).join('');
}
