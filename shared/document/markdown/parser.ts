import MarkdownIt from 'markdown-it';
import type { Token } from 'markdown-it';
import { once } from '../../base/once';

/** Where the inline parser stood when it made a token. markdown-it itself gives positions only for blocks. */
export interface InlineOffsets {
  readonly at: number;
  readonly limit: number;
}

export const inlineOffsets = new WeakMap<Token, InlineOffsets>();

/** The one markdown-it that reads notes. Its inline rules are run on demand, for one block at a time. */
export const parser = once(() => {
  const markdown = new MarkdownIt({ html: true });
  markdown.disable(['emphasis', 'strikethrough', 'entity', 'newline']);
  markdown.normalizeLink = (target) => target;
  markdown.inline.State = class extends markdown.inline.State {
    override push(...args: [type: string, tag: string, nesting: 1 | 0 | -1]): Token {
      const token = super.push(...args);
      inlineOffsets.set(token, { at: this.pos, limit: this.posMax });
      return token;
    }
  };
  return markdown;
});
