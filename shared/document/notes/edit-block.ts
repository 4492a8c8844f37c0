import { bracketedList, dashedListLines, splitComment } from './edit-list';
import { findEntry, splitEntries, Unreadable } from './frontmatter';
import { quoted, scalar } from './yaml-writer';
import type { Value } from './yaml-writer';

/** The lines of a key with a new value. A list keeps the style of the old one, and its comments. */
function entryLines(key: string, oldValue: string, value: Value): string[] {
  const [first = '', ...rest] = oldValue.split(/\r?\n/);
  const [, comment] = splitComment(key, first);
  if (typeof value !== 'object') return [`${key} ${scalar(value)}${comment}`];
  const margin = /^ */.exec(key)?.[0] ?? '';
  const bracketed = bracketedList(value, oldValue, margin);
  if (bracketed !== null) return (key + bracketed).split('\n');
  if (value.length === 0 || /^\s*\[(?![[\]])/.test(first)) {
    return [`${key} [${value.map(quoted).join(', ')}]${comment}`];
  }
  return [key + comment, ...dashedListLines(value, rest, margin)];
}

/** Refuses to replace a value that has a YAML anchor in use. Its alias would break, or quietly take another value. */
function assertNoAlias(field: string, oldValue: string, rest: string): void {
  const aliases = new Set(rest.match(/(?<=[\s[{,]\*)[^\s[\]{},]+/g));
  if (oldValue.match(/(?<=[\s[{,]&)[^\s[\]{},]+/g)?.some((anchor) => aliases.has(anchor)))
    throw new Unreadable(`another key is an alias of ${field}`, null);
}

/** Sets one key of ordinary `key: value` frontmatter, or removes it when the value is null. */
export function editBlock(yaml: string, field: string, value: Value | null, eol: string): string {
  const entries = splitEntries(yaml);
  const entry = findEntry(entries, field);
  const margin = /^ */.exec(yaml.slice(entries[0]?.start ?? yaml.length))?.[0] ?? '';
  const { start = yaml.length, valueStart = start, end = start } = entry ?? {};
  const key = entry ? yaml.slice(start, valueStart) : `${margin}${field}:`;
  const lineEnd = /\r?\n$/.exec(yaml.slice(Math.max(start, end - 2), end))?.[0] ?? eol;
  assertNoAlias(field, yaml.slice(valueStart, end), yaml.slice(end));
  const lines = value === null ? [] : entryLines(key, yaml.slice(valueStart, end), value);
  return yaml.slice(0, start) + lines.map((line) => line + lineEnd).join('') + yaml.slice(end);
}
