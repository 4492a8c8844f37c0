import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differingPieces, differingRanges } from './pieces';

const piecesOf = (text) =>
  text
    .split(/\r?\n\r?\n/)
    .map((piece) => piece.trim())
    .filter(Boolean);
const left = (runs) => runs.flatMap((run) => piecesOf(run.toString()));

test('only the pieces that changed are left, however far apart they are', () => {
  const pieces = Array.from({ length: 3000 }, (_, index) => `function number${index}() {}`);
  const edited = pieces.with(3, 'first()').toSpliced(2000, 1).toSpliced(2900, 0, 'last()');
  const { lost, gained } = differingPieces(
    Buffer.from(pieces.join('\n\n')),
    Buffer.from(edited.join('\n\n')),
  );
  expect(left(lost)).toEqual(expect.arrayContaining([pieces[3], pieces[2000]]));
  expect(left(gained)).toEqual(expect.arrayContaining(['first()', 'last()']));
  expect(left([...lost, ...gained]).length).toBeLessThan(12);
});

test('a piece that only one version has is never taken away, nor cut', () => {
  const lines = fc.array(fc.constantFrom('', '', 'a', 'b', 'ab', 'c'.repeat(40)), { maxLength: 30 });
  const edit = fc.tuple(fc.nat(30), fc.nat(4), fc.array(fc.constantFrom('', 'a', 'd'), { maxLength: 4 }));
  const end = fc.constantFrom('\n', '\n', '\r\n');
  const property = fc.property(
    lines,
    fc.array(edit, { maxLength: 4 }),
    end,
    end,
    (old, edits, oldEnd, newEnd) => {
      const now = edits.reduce((all, [at, count, added]) => all.toSpliced(at, count, ...added), old);
      const [before, after] = [old.join(oldEnd), now.join(newEnd)];
      const { lost, gained } = differingPieces(Buffer.from(before), Buffer.from(after));
      expect([...piecesOf(before), ...left(gained)].sort()).toEqual(
        [...piecesOf(after), ...left(lost)].sort(),
      );
    },
  );
  fc.assert(property, { seed: 25, numRuns: 3000 });
});

test('every word that the newer version brought lies in one of its differing ranges', () => {
  const lines = fc.array(fc.constantFrom('', '', 'a', 'b', 'ab', 'c'.repeat(40)), { maxLength: 30 });
  const edit = fc.tuple(fc.nat(30), fc.nat(4), fc.array(fc.constantFrom('', 'a', 'NEW'), { maxLength: 4 }));
  const property = fc.property(lines, fc.array(edit, { maxLength: 4 }), (old, edits) => {
    const now = edits.reduce((all, [at, count, added]) => all.toSpliced(at, count, ...added), old).join('\n');
    const ranges = differingRanges(Buffer.from(old.join('\n')), Buffer.from(now));
    for (const { index } of now.matchAll(/NEW/g))
      expect(ranges.some(([start, end]) => start <= index && index + 3 <= end)).toBe(true);
    expect(ranges).toEqual(ranges.toSorted(([a], [b]) => a - b));
  });
  fc.assert(property, { seed: 26, numRuns: 3000 });
});
