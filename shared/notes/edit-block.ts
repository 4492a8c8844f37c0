import { splitEntries, Unreadable } from './frontmatter';
import { listOf } from './properties';
import { canonical } from './vocabulary';
import { loadYaml } from './yaml';
import { quoted, scalar } from './yaml-writer';
import type { Value } from './yaml-writer';

/** Undefined when the text is not valid YAML. */
function tryLoad(yaml: string): unknown {
  try {
    return Object.values(loadYaml(yaml) ?? {})[0];
  } catch {
    return undefined;
  }
}

/** A ` #` starts the comment if the line means the same without what follows. */
function commentOf(key: string, rest: string): string {
  const meaning = (value: string): string | undefined => {
    const loaded = tryLoad(key + value);
    return loaded === undefined ? undefined : JSON.stringify(listOf(loaded));
  };
  const whole = meaning(rest);
  if (whole === undefined) return '';
  for (const mark of [...rest.matchAll(/(?<![ \t])[ \t]+#/g)].slice(0, 20)) {
    if (meaning(rest.slice(0, mark.index)) === whole) return rest.slice(mark.index);
  }
  return '';
}

/** Items that stay keep their own lines, with their quoting and the comments on and above them. */
function listLines(items: readonly string[], oldLines: readonly string[], margin: string): string[] {
  const kept = new Map<string, string[]>();
  let comments: string[] = [];
  for (const line of oldLines) {
    if (/^\s*#/.test(line)) comments.push(line);
    const item = /^ *- /.test(line) ? listOf(tryLoad(`list:\n${line}`))?.[0] : undefined;
    if (item === undefined) continue;
    kept.set(item, [...comments, line]);
    comments = [];
  }
  const indent = /^ *(?=- )/m.exec(oldLines.join('\n'))?.[0] ?? `${margin}  `;
  return items.flatMap((item) => kept.get(item) ?? `${indent}- ${scalar(item)}`);
}

function entryLines(key: string, oldValue: string, value: Value): string[] {
  const [first = '', ...rest] = oldValue.split(/\r?\n/);
  const comment = commentOf(key, first);
  if (typeof value !== 'object') return [`${key} ${scalar(value)}${comment}`];
  if (value.length === 0 || /^\s*\[(?![[\]])/.test(first)) {
    return [`${key} [${value.map(quoted).join(', ')}]${comment}`];
  }
  return [key + comment, ...listLines(value, rest, /^ */.exec(key)?.[0] ?? '')];
}

/** Without its anchor an alias would break, or quietly take the value of an earlier one. */
function assertNoAlias(field: string, oldValue: string, rest: string): void {
  const aliases = new Set(rest.match(/(?<=[\s[{,]\*)[^\s[\]{},]+/g));
  if (oldValue.match(/(?<=[\s[{,]&)[^\s[\]{},]+/g)?.some((anchor) => aliases.has(anchor)))
    throw new Unreadable(`another key is an alias of ${field}`, null);
}

/** Sets or, for null, removes one key of ordinary block-style frontmatter. */
export function editBlock(yaml: string, field: string, value: Value | null, eol: string): string {
  const entries = splitEntries(yaml);
  const entry = entries.find(({ key }) => canonical(key ?? '') === field);
  const margin = /^ */.exec(yaml.slice(entries[0]?.start ?? yaml.length))?.[0] ?? '';
  const { start = yaml.length, valueStart = start, end = start } = entry ?? {};
  const key = entry ? yaml.slice(start, valueStart) : `${margin}${field}:`;
  const lineEnd = /\r?\n$/.exec(yaml.slice(Math.max(start, end - 2), end))?.[0] ?? eol;
  assertNoAlias(field, yaml.slice(valueStart, end), yaml.slice(end));
  const lines = value === null ? [] : entryLines(key, yaml.slice(valueStart, end), value);
  return yaml.slice(0, start) + lines.map((line) => line + lineEnd).join('') + yaml.slice(end);
}
