import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unifiedDiff } from '../../shared/vault/diff';
import { diffLines } from './diff-lines';

test('pairs a changed line with the one that it replaced', () => {
  expect(diffLines(unifiedDiff('a', 'one\ntwo', 'one\n2'))).toEqual([
    { kind: 'context', text: 'one', number: 1 },
    { kind: 'removed', text: 'two', number: 2, counterpart: '2' },
    { kind: 'added', text: '2', number: 2, counterpart: 'two' },
  ]);
});

test('keeps a remark, and the start of a hunk that was cut short', () => {
  expect(
    diffLines('--- a/x\n+++ b/x\n@@ -1,9 +1,9 @@\n-a\n(8 more lines)\n').map(({ kind, text }) => [
      kind,
      text,
    ]),
  ).toEqual([
    ['removed', 'a'],
    ['gap', '(8 more lines)'],
  ]);
});

test('every number points at its line, also where lines look like diff syntax', () => {
  const file = fc.array(fc.constantFrom('', 'a', 'b', '-- a/x', '++ b/x', '@@ -1 +1 @@', '\\'), {
    maxLength: 30,
  });
  const text = (lines) => lines.map((line) => `${line}\n`).join('');
  fc.assert(
    fc.property(file, file, (before, after) => {
      const lines = diffLines(unifiedDiff('x', text(before), text(after))).filter(
        ({ kind }) => kind !== 'gap',
      );
      for (const { kind, text, number } of lines)
        expect((kind === 'removed' ? before : after)[number - 1]).toBe(text);
      const count = (wanted) => lines.filter(({ kind }) => kind === wanted).length;
      expect(count('added') - count('removed')).toBe(after.length - before.length);
    }),
  );
});
