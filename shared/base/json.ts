import { applyEdits, getNodeValue, modify, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { JSONPath, ParseError } from 'jsonc-parser';
import { lineAt, lineEndOf, oneLine } from './text';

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
  InvalidSymbol: 'keys and texts need straight double quotes',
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
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  // The library's objects have no prototype. The clone gives them the ordinary one.
  if (!first) return tree && structuredClone<unknown>(getNodeValue(tree));
  const cause = CAUSES[printParseErrorCode(first.error)] ?? 'this is not valid JSON';
  const found = oneLine(text.slice(first.offset, first.offset + first.length), 40);
  throw new JsonError(found ? `${cause} (at ${found})` : cause, lineAt(text, first.offset));
}

/**
 * Sets one value in a JSON text, or removes it when the value is undefined. Comments elsewhere, the indentation
 * and the line ends are kept. In a path, the index -1 adds an item to the end of a list.
 */
export function editJson(source: string, path: JSONPath, value: unknown): string {
  const mark = source.startsWith('\uFEFF') ? '\uFEFF' : '';
  const text = source.slice(mark.length).trim() === '' ? '{}\n' : source.slice(mark.length);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length, eol: lineEndOf(text) };
  return mark + applyEdits(text, modify(text, path, value, { formattingOptions }));
}
