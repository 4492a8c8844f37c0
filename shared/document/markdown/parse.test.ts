import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readInlines } from './inline';
import { parseMarkdown } from './parse';
import { positionFinder, replaceSpans } from './span';

const cut = (text, { start, end }) => text.slice(start, end);

function inlines(text) {
  const all = parseMarkdown(text).blocks.map((block) => readInlines(text, block));
  const texts = (key) => all.flatMap((one) => one[key]).map((span) => cut(text, span));
  return { code: texts('codeSpans'), links: texts('links'), comments: texts('comments') };
}

describe.each(['\n', '\r\n'])('with the line end %j', (lineEnd) => {
  const lines = (...all) => all.join(lineEnd) + lineEnd;

  test('headings have levels, parents and sections, also when underlined, and never inside code', () => {
    const text = lines('Title', '=====', '## One ##', '```', '# no', '```', '### Deep', '## Two', 'end');
    const { headings } = parseMarkdown(text);
    expect(headings.map(({ level, text, parent }) => [level, text, parent?.text])).toEqual([
      [1, 'Title', undefined],
      [2, 'One', 'Title'],
      [3, 'Deep', 'One'],
      [2, 'Two', 'Title'],
    ]);
    expect(headings[1].sectionEnd).toBe(text.indexOf('## Two'));
  });

  test('a box starts a list item, and is neither a label, a link nor part of a comment', () => {
    const text = lines('- [x] a', '  1. [ ] b', '- [P] c', '- [x](d.md)', '', '<!--', '- [x] e', '-->');
    expect(parseMarkdown(text).items.map(({ box }) => box?.isTicked)).toEqual([
      true,
      false,
      undefined,
      undefined,
    ]);
  });

  test('code keeps its language and leaves its fences out, closed or not', () => {
    const text = lines('```Bash title', 'make docs', '```', '~~~', 'open');
    expect(parseMarkdown(text).blocks.map((block) => [block.language, cut(text, block)])).toEqual([
      ['bash', 'make docs'],
      ['', 'open'],
    ]);
  });

  test('code spans and links are found where they stand', () => {
    const text = lines(
      '> - See `` a`b `` and `one',
      '>   two` in [the `x` guide](<my guide.md> "t") <!-- `no` -->',
      '',
      '| [![badge](b.svg)](LICENSE) | <img src="c.png"> |',
      '|---|---|',
      '',
      '[name]: ../d.md#top',
    );
    expect(inlines(text)).toEqual({
      code: ['a`b', `one${lineEnd}>   two`, 'x'],
      links: ['my guide.md', 'LICENSE', 'b.svg', 'c.png', '../d.md#top'],
      comments: ['<!-- `no` -->'],
    });
  });
});

test('any text parses into spans that lie within it, in order', () => {
  const pieces = [
    '\n',
    '\r\n',
    '\r',
    '\t',
    ' ',
    '> ',
    '- ',
    '# ',
    '`',
    '```',
    '[',
    '](',
    ')',
    '|',
    '-|-',
    'a',
    '<',
    ']: ',
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: 'max' }), (text) => {
      let reached = 0;
      for (const block of parseMarkdown(text).blocks) {
        expect(block.start).toBeGreaterThanOrEqual(reached);
        expect((reached = block.end)).toBeLessThanOrEqual(text.length);
        const { codeSpans, links } = readInlines(text, block);
        for (const { start, end } of [...codeSpans, ...links])
          expect(block.start <= start && start <= end && end <= block.end).toBe(true);
      }
    }),
    { numRuns: 1000 },
  );
});

test('positions start at 1, and a byte order mark takes no column', () => {
  expect([1, 5].map(positionFinder('\uFEFFa\r\nbc'))).toEqual([
    { line: 1, column: 1 },
    { line: 2, column: 2 },
  ]);
});

test('spans are replaced in any order, unless they overlap', () => {
  const edit = (start, end) => ({ start, end, text: '$&' });
  expect(replaceSpans('abcdef', [edit(4, 5), edit(0, 2)])).toBe('$&cd$&f');
  expect(() => replaceSpans('abcdef', [edit(0, 3), edit(2, 4)])).toThrow('overlap');
});
