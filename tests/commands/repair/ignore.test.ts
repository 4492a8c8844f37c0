import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { replaceSpans } from '../../../shared/document/markdown/span';
import { ignoreEdit } from '../../../shared/engine/repair/edits';

const COMMENT = '<!-- obsx-ignore -->';
const ignoring = (text, path) => replaceSpans(text, [ignoreEdit(text, text.indexOf('gone'), path)]);

test.each([
  ['One.\n\nSee gone.\n', 'One.\n\n@\nSee gone.\n'],
  ['\uFEFF# Is gone\r\n', '\uFEFF@\r\n# Is gone\r\n'],
  ['---\nid: a\n---\nSee\ngone.\n', '---\nid: a\n---\n@\nSee\ngone.\n'],
  ['> See gone.\n', '> @\n> See gone.\n'],
  ['> [!note]\n> See gone.\n', '> [!note]\n> See gone. @\n'],
  ['- One\n- See gone ^id\n- Three\n', '- One\n- See gone @ ^id\n- Three\n'],
  ['- [ ] See gone 📅 2026-01-01\n', '- [ ] @ See gone 📅 2026-01-01\n'],
  ['1. Run:\n   ```sh\n   gone\n   ```\n', '1. Run:\n   @\n   ```sh\n   gone\n   ```\n'],
  ['| a | b |\n|---|---|\n| c | gone |\n', '| a | b |\n|---|---|\n| @ c | gone |\n'],
  ['a | b\n---|---\nc | gone\n', 'a | b\n---|---\nc @ | gone\n'],
])('the comment that ignores a block of %j', (text, expected) => {
  expect(ignoring(text)).toBe(expected.replace('@', COMMENT));
});

test('in MDX it is a comment of MDX, and the frontmatter has no block to ignore', () => {
  expect(ignoring('See gone.\n', 'a.mdx')).toBe(`{/* ${COMMENT} */}\n\nSee gone.\n`);
  expect(ignoring('- See gone\n', 'a.mdx')).toBe(`- See gone {/* ${COMMENT} */}\n`);
  expect(ignoreEdit('---\nfile: gone\n---\nText\n', 11)).toBeNull();
});

test('no page renders differently for it', () => {
  const markdown = new MarkdownIt({ html: true });
  const shown = (text) =>
    markdown
      .render(text)
      .replace(COMMENT, '')
      .replace(/\s*(<\/?(?!code)\w+[^>]*>)\s*/g, '$1');
  const block = fc.constantFrom(
    'A X\nand more',
    '## X',
    'X\n===',
    '```sh\nX\n```',
    '~~~\nX\n~~~',
    '    X',
    '| a | b |\n|---|---|\n| X | c |',
    'X | b\n---|---\nc | d',
    '<div>\nX\n</div>',
    '[label]: X',
  );
  const container = fc.constantFrom(['', ''], ['- ', '  '], ['10. ', '    '], ['> ', '> '], ['> - ', '>   ']);
  const piece = fc
    .tuple(block, container, fc.constantFrom('\n', '\n\n'))
    .map(([lines, [first, rest], gap]) => first + lines.replaceAll('\n', `\n${rest}`) + gap);
  fc.assert(
    fc.property(piece, piece, piece, (before, own, after) => {
      const text = before + own.replace('X', 'gone') + after;
      expect(shown(ignoring(text)), JSON.stringify(text)).toBe(shown(text));
    }),
    { seed: 1, numRuns: 1500 },
  );
});
