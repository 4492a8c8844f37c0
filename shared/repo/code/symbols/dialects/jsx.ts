import type { Piece } from '../dialect';
import { quoted } from '../literals';
import type { Syntax } from '../syntax';

export function jsxAttributeText(content: string): string {
  return quoted(content.replaceAll('&quot;', '"').replaceAll('&apos;', "'"));
}

/** Spells an element with its text as a browser shows it, however the code wraps it or spaces it with `{" "}`. */
export function jsxElement(node: Syntax): Piece[] {
  const pieces: Piece[] = [];
  let text = '';
  let from = node.start;
  for (const part of node.parts.filter((child) => !child.is('jsx_text', 'html_character_reference'))) {
    text += shownText(node.source.slice(from, part.start));
    from = part.end;
    const blank = blankIn(part);
    if (blank === undefined) {
      pieces.push(text && quoted(text.replace(/ +/g, ' ')), part);
      text = '';
    } else text += blank;
  }
  return pieces;
}

/** White space that holds a line break vanishes at either end, and is one space between words. */
function shownText(source: string): string {
  return source.replace(/[ \t\n]+/g, (space, at: number) =>
    space.includes('\n') && (at === 0 || at + space.length === source.length) ? '' : ' ',
  );
}

/** What `{" "}`, or braces round a comment, add to the text. */
function blankIn(node: Syntax): string | undefined {
  if (!node.is('jsx_expression')) return undefined;
  const [inner] = node.parts;
  if (!inner) return '';
  return inner.is('string') && inner.text.slice(1, -1) === ' ' ? ' ' : undefined;
}
