// What the ledger, the snapshots and a build's replies have in common: rows that quote no text.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A mistake in how the tool was called, which is shown without a stack. */
export class UsageError extends Error {}

export const besideTool = (path) => fileURLToPath(new URL(path, import.meta.url));

export const shortHash = (text) => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** A reference is known by its line and its text, so a label outlives a change of its kind or column. */
export const keyOf = ({ path, line, hash }) => `${path}:${line}:${hash}`;

/** Unlike `localeCompare`, this gives the same order on every machine. */
export const byText = (a = '', b = '') => (a < b ? -1 : Number(a > b));

export const byPlace = (a, b) =>
  byText(a.repo, b.repo) ||
  byText(a.path, b.path) ||
  a.line - b.line ||
  (a.column ?? 0) - (b.column ?? 0) ||
  byText(a.hash, b.hash);

export const oneForEachKey = (rows) => [...new Map(rows.map((row) => [keyOf(row), row])).values()];

export function readRows(file) {
  if (!existsSync(file)) return [];
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

export function writeRows(file, rows) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
}
