import MarkdownIt from 'markdown-it';
import type { Token } from 'markdown-it';
import { once } from '../../base/once';
import { addSiteSyntax } from './site-syntax';

/** Where the inline parser stood when it made a token. markdown-it itself gives positions only for blocks. */
export interface InlineOffsets {
  readonly at: number;
  readonly limit: number;
}

export const inlineOffsets = new WeakMap<Token, InlineOffsets>();

/** A level of a list takes two. markdown-it gives up on the whole rest of a text at 100. */
const MAX_NESTING = 90;

/** The one markdown-it that reads notes. Its inline rules are run on demand, for one block at a time. */
export const parser = once(() => {
  const markdown = new MarkdownIt({ html: true });
  markdown.disable(['emphasis', 'strikethrough', 'entity', 'newline']);
  // The last of the rules reads a paragraph. So what is nested deeper still is read as plain text, and none is lost.
  const paragraph = markdown.block.ruler.getRules('').at(-1);
  markdown.block.ruler.before(
    'table',
    'too_deep',
    (state, ...lines) => state.level >= MAX_NESTING && !!paragraph?.(state, ...lines),
  );
  addSiteSyntax(markdown);
  markdown.normalizeLink = (target) => target;
  // markdown-it's own tokens are slow to make, and a long table has three for each cell.
  markdown.block.State = class extends markdown.block.State {
    override push(type: string, tag: string, nesting: 1 | 0 | -1): Token {
      const level = nesting < 0 ? --this.level : nesting > 0 ? this.level++ : this.level;
      const token = { type, tag, nesting, level, map: null, content: '', info: '', markup: '' } as Token;
      this.tokens.push(token);
      return token;
    }
  };
  markdown.inline.State = class extends markdown.inline.State {
    override push(...args: [type: string, tag: string, nesting: 1 | 0 | -1]): Token {
      const token = super.push(...args);
      inlineOffsets.set(token, { at: this.pos, limit: this.posMax });
      return token;
    }
  };
  return markdown;
});
