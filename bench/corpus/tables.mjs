// Plain tables for the terminal.

export const share = (part, whole) => (whole ? `${part}/${whole} ${Math.round((100 * part) / whole)}%` : '-');

/** Prints objects with the same keys. The first column is set to the left, and the others to the right. */
export function printTable(rows) {
  if (rows.length === 0) return;
  const lines = [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(String))];
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const pad = (cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[column]));
  console.log(`${lines.map((cells) => cells.map(pad).join('  ')).join('\n')}\n`);
}
