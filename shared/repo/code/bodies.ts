import type { DeclarationReader } from './declarations';

/** A declaration is read from this many lines, as its parameters may stand below its name. */
const HEAD_LINES = 12;
const MAX_BODY_LINES = 2000;
const MAX_LINE_LENGTH = 300;
/** Strings stand first, so that the marks of a comment inside one open nothing. */
const STRING_OR_COMMENT =
  /("{3})[^]*?\1|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(\/\*[^]*?\*\/|(?<!\S)(?:\/\/|# ).*)/g;
/** A formatter may change brackets, quotes, commas and semicolons, so only words and operators are compared. */
const TOKEN = /[\p{L}\d_$]+|[-+*/%<>=!&|^?~]/gu;

/** Whether a line declares a name, as opposed to using it. */
export function declaresAt(
  reader: DeclarationReader,
  lines: readonly string[],
  index: number,
  name: string,
): boolean {
  const line = lines[index] ?? '';
  const at = line.indexOf(name);
  if (at === -1 || line.length > MAX_LINE_LENGTH || /=|[:(] *["']$/.test(line.slice(0, at))) return false;
  const declared = (from: number): number =>
    reader
      .read('', Buffer.from(lines.slice(from, index + HEAD_LINES).join('\n')))
      .filter((one) => one.name === name).length;
  return declared(index) > declared(index + 1);
}

/** The declaration on a line, with the lines that are indented below it or that close its brackets. */
export function declarationAt(lines: readonly string[], index: number): string {
  const margin = lines[index]?.search(/\S/) ?? 0;
  const below = lines.slice(index + 1, index + MAX_BODY_LINES);
  const end = below.findIndex((line) => {
    const indent = line.search(/\S/);
    return indent !== -1 && (indent < margin || (indent === margin && !/[)\]{}]/.test(line.charAt(indent))));
  });
  return [lines[index], ...below.slice(0, end === -1 ? undefined : end)].join('\n');
}

/** A blank line before a line that starts at the margin with a word, or before comments that lead to such a line. */
const BEFORE_STATEMENT = /(?<=\n\n)(?=(?:(?:\/[/*]| \*|#).*\n){0,200}[A-Za-z@])/;

/**
 * Cuts code into runs of whole top-level statements, in any language and without a parser. It makes no cut inside
 * braces or a string of several lines, so where it is in doubt, a run is longer than it need be.
 */
export function topStatementsOf(code: string): string[] {
  const runs: string[] = [];
  const openStrings = new Set<string>();
  let depth = 0;
  for (const piece of code.split(BEFORE_STATEMENT)) {
    if (depth === 0 && openStrings.size === 0) runs.push(piece);
    else runs[runs.length - 1] += piece;
    for (const mark of piece.match(/[{}`]|"""|'''/g) ?? []) {
      if (mark === '{' || mark === '}') depth += mark === '{' ? 1 : -1;
      else if (!openStrings.delete(mark)) openStrings.add(mark);
    }
  }
  return runs;
}

/** The words and operators of some code, without its comments. */
export function tokensOf(code: string): string[] {
  const withoutComments = code.replace(STRING_OR_COMMENT, (all, docstring?: string, comment?: string) =>
    (docstring ?? comment) ? ' ' : all,
  );
  return withoutComments.match(TOKEN) ?? [];
}

/** What follows a declaration's name, its parameters and its type: a function's body, a type's members or a value. */
export function bodyOf(declaration: string, name: string): string {
  let depth = 0;
  const rest = declaration.slice(declaration.indexOf(name) + name.length);
  for (const { index, 0: mark } of rest.matchAll(
    /[(){\n]|=>|:(?= .*,?$)|=(?! *(?:async )?(?:function)? *\()/g,
  )) {
    if (mark === '(' || mark === ')') depth += mark === '(' ? 1 : -1;
    else if (depth === 0 && (mark !== ':' || !/[{=]/.test(rest))) return rest.slice(index + mark.length);
  }
  return '';
}
