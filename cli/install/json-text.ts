import { isCollection, isMap, parseDocument } from 'yaml';
import type { ParsedNode } from 'yaml';
import { lineEndOf } from '../../shared/base/text';

// Edits of JSON text that leave every other byte alone, so that a removal exactly undoes an addition.

export type JsonPath = readonly (string | number)[];

interface Span {
  readonly key: string | number;
  readonly start: number;
  readonly end: number;
}

/** JSON is YAML, whose parser knows where each value stands. */
function layoutOf(text: string, path: JsonPath): { open: number; close: number; members: Span[] } {
  const flat = text.replace(/[\uFEFF\t\r\n]/g, ' ');
  const node = parseDocument(flat).getIn(path, true) as ParsedNode | undefined;
  if (!isCollection(node)) throw new Error(`${path.join('.')} is no object or list`);
  const members = isMap<ParsedNode, ParsedNode>(node)
    ? node.items.map(({ key, value }) => ({
        key: String(key),
        start: key.range[0],
        end: (value ?? key).range[1],
      }))
    : (node.items as ParsedNode[]).map(({ range }, key) => ({ key, start: range[0], end: range[1] }));
  return { open: node.range[0], close: node.range[1] - 1, members };
}

/** Adds a last member to the list at a path, or with a `key` to the object there. */
export function append(text: string, path: JsonPath, value: unknown, key?: string): string {
  const { open, close, members } = layoutOf(text, path);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const margin = lineEndOf(text) + step.repeat(path.length);
  const member = `\n${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const added = member.replaceAll('\n', margin + step);
  const end = members.at(-1)?.end;
  return end === undefined
    ? text.slice(0, open + 1) + added + margin + text.slice(close)
    : `${text.slice(0, end)},${added}${text.slice(end)}`;
}

export function remove(text: string, path: JsonPath): string {
  const { open, close, members } = layoutOf(text, path.slice(0, -1));
  const at = members.findIndex(({ key }) => key === path.at(-1));
  const [previous, member, next] = [members[at - 1], members[at], members[at + 1]];
  if (!member) return text;
  if (previous) return text.slice(0, previous.end) + text.slice(member.end);
  return next
    ? text.slice(0, member.start) + text.slice(next.start)
    : text.slice(0, open + 1) + text.slice(close);
}
