import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writesOfPatch } from './apply-patch';

const patch = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
const update = (text, ...lines) => writesOfPatch(patch('*** Update File: a.md', ...lines))[0].apply(text);

test.each([
  ['a first hunk without a header', 'a\nb\n', ['-a', '+x'], 'x\nb\n'],
  ['below an anchor', 'a\nb\na\n', ['@@ b', '-a', '+x'], 'a\nb\nx\n'],
  ['at the end', 'a\nb\na\n', ['@@', '-a', '+x', '*** End of File'], 'a\nb\nx\n'],
  ['an addition alone, which is appended', 'a\nb\n', ['@@', '+x', '@@', '-a'], 'b\nx\n'],
  ['other blanks and dashes', '  a – b \r\nc\r\n', ['@@', '-a - b', '+x'], 'x\nc\n'],
  ['a gap after the hunk', 'a\nb\n', ['@@', '-a', '+x', ''], 'x\nb\n'],
  ['lines that are not there', 'a\n', ['@@', '-b'], null],
  ['an anchor that is not there', 'a\n', ['@@ b', '-a'], null],
  ['a file that is not there', null, ['@@', '+a'], null],
])('%s', (_name, before, lines, after) => expect(update(before, ...lines)).toBe(after));

test('names each file that is written, inside a heredoc too', () => {
  const text = patch(
    '*** Delete File: a',
    '*** Add File: b c',
    '+1',
    '*** Update File: d',
    '*** Move to: e',
    '-1',
  );
  const writes = writesOfPatch(`<<'EOF'\n${text}\nEOF\n`);
  expect(writes.map(({ path, from, apply }) => [path, from, apply('1\n2\n')])).toEqual([
    ['b c', 'b c', '1\n'],
    ['e', 'd', '2\n'],
  ]);
});

test('the hunks of any diff lead from one text to the other', () => {
  const fates = fc.array(fc.constantFrom('keep', 'keep', 'keep', 'drop', 'add'), { maxLength: 40 });
  fc.assert(
    fc.property(fates, (all) => {
      const without = (fate) => `top\n${all.map((one, n) => (one === fate ? '' : `line ${n}\n`)).join('')}`;
      const [before, after] = [without('add'), without('drop')];
      const { hunks } = structuredPatch('a', 'a', before, after, '', '', { context: 1 });
      expect(update(before, ...hunks.flatMap(({ lines }) => ['@@', ...lines]))).toBe(after);
    }),
  );
});
