import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  modify,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import type { JSONPath, Node, ParseError } from 'jsonc-parser';
import { isJsonObject } from './objects';
import { lineAt, lineEndOf, oneLine } from './text';

export { isJsonObject };

/** A mistake in a JSON text. Its message starts with the line, as in "line 3: a comma is missing". */
export class JsonError extends Error {
  constructor(
    cause: string,
    readonly line: number,
  ) {
    super(`line ${line}: ${cause}`);
  }
}

const BACKSLASH = 'a backslash starts an escape, so write a path as "C:/Users" or "C:\\\\Users"';
const CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not JSON, whose keys and texts need straight double quotes',
  PropertyNameExpected: 'a key in double quotes is missing',
  ValueExpected: 'a value is missing',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more text after the last closing bracket',
  UnexpectedEndOfComment: 'a comment is not closed',
  UnexpectedEndOfString: 'a closing quote is missing',
  InvalidUnicode: BACKSLASH,
  InvalidEscapeCharacter: BACKSLASH,
};

/**
 * Reads JSON as people edit it: with comments, trailing commas and a byte order mark. An empty text gives
 * undefined. Any other mistake throws a `JsonError`.
 */
export function parseJson(source: string): unknown {
  const text = source.replace(/^\uFEFF/, '');
  const undecoded = text.search(/[\0\uFFFD]/);
  if (undecoded !== -1)
    throw new JsonError('the file is not UTF-8; save it as UTF-8', lineAt(text, undecoded));
  if (text === '') return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return parseLeniently(text);
  }
}

function parseLeniently(text: string): unknown {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  // The library's objects have no prototype. The clone gives them the ordinary one.
  if (!first) return tree && structuredClone<unknown>(getNodeValue(tree));
  const cause = CAUSES[printParseErrorCode(first.error)] ?? 'this is not valid JSON';
  const found = oneLine(text.slice(first.offset, first.offset + first.length), 40);
  throw new JsonError(found ? `${cause} (at ${found})` : cause, lineAt(text, first.offset));
}

/** Removes a key or an item with its comma. The library's own removal also takes the comments on either side. */
function removeNode(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const { offset = 0, length = 0, children = [] } = node.parent ?? {};
  const commas: number[] = [];
  visit(text, { onSeparator: (separator, at) => void (separator === ',' && commas.push(at)) });
  const endOf = (one: Node): number => one.offset + one.length;
  const previous = children[children.indexOf(node) - 1];
  const comma =
    commas.find((at) => at >= endOf(node) && at < offset + length) ??
    (previous && commas.find((at) => at >= endOf(previous)));

  const without = (start: number, end: number): string =>
    comma !== undefined && comma >= start && comma < end
      ? text.slice(start, comma) + text.slice(comma + 1, end)
      : text.slice(start, end);
  const [before, after] = [without(0, node.offset), without(endOf(node), text.length)];
  const lineStart = before.lastIndexOf('\n') + 1;
  const isAloneOnItsLine = before.slice(lineStart).trim() === '' && /^[ \t]*\r?\n/.test(after);
  return isAloneOnItsLine
    ? before.slice(0, lineStart) + after.slice(after.indexOf('\n') + 1)
    : before + after;
}

/**
 * Sets one value in a JSON text, or removes it when the value is undefined. Comments elsewhere, the indentation
 * and the line ends are kept. In a path, the index -1 adds an item to the end of a list.
 */
export function editJson(source: string, path: JSONPath, value: unknown): string {
  const mark = source.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = source.slice(mark.length).trim() === '' ? '{}\n' : source.slice(mark.length);
  const tree = parseTree(text);
  if (value === undefined) {
    const node = tree && findNodeAtLocation(tree, path);
    return node ? mark + removeNode(text, node) : source;
  }
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length, eol: lineEndOf(text) };
  // A key added at the end would come between the last value and a comment beside it, so it goes first.
  const last = tree && findNodeAtLocation(tree, path.slice(0, -1))?.children?.at(-1);
  const hasComment = !!last && /^[ \t,]*\/[/*]/.test(text.slice(last.offset + last.length));
  const getInsertionIndex = (keys: string[]): number => (hasComment ? 0 : keys.length);
  return mark + applyEdits(text, modify(text, path, value, { formattingOptions, getInsertionIndex }));
}

/** Turns the value `before` at a path into `after`, touching only what differs, so that comments inside it stay too. */
export function updateJson(text: string, path: JSONPath, before: unknown, after: unknown): string {
  if (JSON.stringify(before) === JSON.stringify(after)) return text;
  if (isJsonObject(before) && isJsonObject(after)) {
    const keys = Object.keys({ ...before, ...after });
    return keys.reduce((edited, key) => updateJson(edited, [...path, key], before[key], after[key]), text);
  }
  const isExtended =
    Array.isArray(before) && Array.isArray(after) && before.every((item, index) => item === after[index]);
  if (!isExtended) return editJson(text, path, after);
  return after
    .slice(before.length)
    .reduce<string>((edited, item) => editJson(edited, [...path, -1], item), text);
}
