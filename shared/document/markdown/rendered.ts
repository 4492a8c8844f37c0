import MarkdownIt from 'markdown-it';
import type { Token } from 'markdown-it';
import { once } from '../../base/once';
import type { Markdown } from './parse';

/** The parser of structure leaves emphasis and entities as they were typed, so this is another. */
const renderer = once(() => new MarkdownIt({ html: true }));

/** A comment of MDX, or a component whose attributes HTML does not allow. */
const JSX = /\{\/\*.*?\*\/\}|<[A-Z][\w.]*\s[^<>]*=\{[^<>]*>/g;

function wordsOf({ type, content }: Token): string {
  if (type === 'softbreak' || type === 'hardbreak') return '\n';
  return type === 'text' || type === 'text_special' || type === 'code_inline' ? content : '';
}

/** Gives what a reader sees of some words of a page: no marks, tags, comments, images or targets of links. */
export function renderedTextIn({ text, blocks }: Markdown): (source: string) => string {
  const references = once(() => {
    const definitions = blocks.filter(({ kind }) => kind === 'definition');
    const found = {};
    renderer().parse(definitions.map(({ start, end }) => text.slice(start, end).trim()).join('\n\n'), found);
    return found;
  });
  return (source) => {
    if (!/[`*_~[<&\\{]/.test(source)) return source;
    const outsideCode = source.replace(/`[^`]*`|[^`]+/g, (part) =>
      part.startsWith('`') ? part : part.replace(JSX, ''),
    );
    const [inline] = renderer().parseInline(outsideCode, source.includes('[') ? references() : {});
    return (inline?.children ?? []).map(wordsOf).join('');
  };
}
