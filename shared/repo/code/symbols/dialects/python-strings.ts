import { unwrapped } from '../canonical';
import type { Piece } from '../dialect';
import { quoted, unescapeQuotes } from '../literals';
import type { Syntax } from '../syntax';

const stringsOf = (node: Syntax): Syntax[] => (node.is('concatenated_string') ? node.parts : [node]);
const prefixOf = (string: Syntax | undefined): string => string?.children[0]?.text.toLowerCase() ?? '';

/** A statement that is only a string does nothing, wherever it stands. */
export function isDocstring(statement: Syntax): boolean {
  const [only, ...others] = statement.children;
  if (!statement.is('expression_statement') || !only || others.length > 0) return false;
  return stringsOf(unwrapped(only)).every((string) => string.is('string') && !string.has('interpolation'));
}

/** Spells a string the same way whatever its quotes and the case of its prefix, and `"a" "b"` the same as `"ab"`. */
export function stringPieces(node: Syntax): Piece[] {
  const strings = stringsOf(node);
  const pieces: Piece[] = [/[bt]/.exec(prefixOf(strings[0]))?.[0] ?? ''];
  let text = '';
  for (const string of strings) {
    let from = string.children[0]?.end ?? string.start;
    for (const hole of string.children.filter((child) => child.is('interpolation'))) {
      pieces.push(quoted(text + plainText(node.source.slice(from, hole.start), prefixOf(string))));
      pieces.push(...interpolation(hole));
      text = '';
      from = hole.end;
    }
    // The grammar counts the backslashes that end a raw string as part of its closing quote.
    const quoteLength = prefixOf(string).replace(/^\w*/, '').length;
    text += plainText(node.source.slice(from, string.end - quoteLength), prefixOf(string));
  }
  return [...pieces, quoted(text)];
}

function plainText(content: string, prefix: string): string {
  const text = /[ft]/.test(prefix) ? content.replace(/([{}])\1/g, '$1') : content;
  if (prefix.includes('r')) return text.replaceAll('\\', '\\\\');
  const escapes = prefix.includes('b') ? /\\(x\w\w|.)/gs : /\\(x\w\w|u\w{4}|U\w{8}|N\{.*?\}|.)/gs;
  return unescapeQuotes(text).replace(
    escapes,
    (_, body: string) => `\\${body.charAt(0)}${body.slice(1).toLowerCase()}`,
  );
}

/** Spaces count in a format such as `{a: >4}`, and in `{a = }`, which prints them. */
function interpolation(hole: Syntax): Piece[] {
  if (hole.has('=')) return [hole.text];
  return hole.children.map((child) =>
    child.is('format_specifier') ? quoted(hole.source.slice(child.start, hole.end - 1)) : child,
  );
}
