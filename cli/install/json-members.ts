import { createScanner, findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { JSONPath, Node } from 'jsonc-parser';
import { lineEndOf } from '../../shared/base/text';

// These edits leave every other byte of a JSON text alone, so that a removal exactly undoes an addition.
// `editJson` does not serve for that, because it formats the lines around what it adds or removes.

function containerAt(text: string, path: JSONPath): Node & { readonly children: Node[] } {
  const tree = parseTree(text.replace(/^\uFEFF/, ' '), [], { allowTrailingComma: true });
  const node = tree && findNodeAtLocation(tree, path);
  if (!node?.children) throw new Error(`${path.join('.')} is no object or list`);
  return { ...node, children: node.children };
}

const endOf = ({ offset, length }: Node): number => offset + length;

/** Adds a last member to the list at a path or, given a `key`, to the object there. */
export function appendMember(text: string, path: JSONPath, value: unknown, key?: string): string {
  const container = containerAt(text, path);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const margin = lineEndOf(text) + step.repeat(path.length);
  const member = `\n${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, step)}`;
  const added = member.replaceAll('\n', margin + step);
  const last = container.children.at(-1);
  if (last) return `${text.slice(0, endOf(last))},${added}${text.slice(endOf(last))}`;
  const comments = text.slice(container.offset + 1, endOf(container) - 1).trimEnd();
  return text.slice(0, container.offset + 1) + comments + added + margin + text.slice(endOf(container) - 1);
}

/** The text between two members, without its comma. Comments are kept, and mere spacing is not. */
function commentsIn(gap: string): string {
  const scanner = createScanner(gap, true);
  scanner.scan();
  const comma = scanner.getTokenOffset();
  const rest = gap.slice(0, comma) + gap.slice(comma + 1);
  return rest.trim() === '' ? '' : rest;
}

export function removeMember(text: string, path: JSONPath): string {
  const container = containerAt(text, path.slice(0, -1));
  const { children: members, type } = container;
  const index = members.findIndex(
    ({ children }, at) => (type === 'array' ? at : children?.[0]?.value) === path.at(-1),
  );
  const [previous, member, next] = [members[index - 1], members[index], members[index + 1]];
  if (!member) return text;
  const commentsBetween = (start: number, end: number): string => commentsIn(text.slice(start, end));
  if (previous)
    return (
      text.slice(0, endOf(previous)) +
      commentsBetween(endOf(previous), member.offset) +
      text.slice(endOf(member))
    );
  if (next)
    return (
      text.slice(0, member.offset) + commentsBetween(endOf(member), next.offset) + text.slice(next.offset)
    );
  const [start, end] = [container.offset + 1, endOf(container) - 1];
  return (
    text.slice(0, start) +
    commentsBetween(start, member.offset) +
    commentsBetween(endOf(member), end) +
    text.slice(end)
  );
}
