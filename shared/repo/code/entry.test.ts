import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatEntry, parseEntry } from './entry';

test.each([
  ['src/a.ts', { target: 'src/a.ts', symbol: null, lines: null, isLink: false }],
  ['./src/', { target: 'src' }],
  ['src\\win\\a.ts', { target: 'src/win/a.ts' }],
  ['src/**/*.{ts,tsx}', { target: 'src/**/*.{ts,tsx}' }],
  ['src/a.ts#Cart.total', { target: 'src/a.ts', symbol: 'Cart.total' }],
  ['src/a.ts#Cart#total', { target: 'src/a.ts', symbol: 'Cart#total' }],
  ['src/a.ts # total', { target: 'src/a.ts', symbol: 'total' }],
  ['src/a.ts#', { target: 'src/a.ts', symbol: null }],
  ['C#/Main.cs', { target: 'C#/Main.cs', symbol: null }],
  ['docs/plan.md#Meeting at 10:30', { target: 'docs/plan.md', symbol: 'Meeting at 10:30', lines: null }],
  ['src/a.ts:10-20', { target: 'src/a.ts', lines: { from: 10, to: 20 } }],
  ['src/a.ts:10 - 20', { target: 'src/a.ts', lines: { from: 10, to: 20 } }],
  ['src/a.ts:L10-L20', { target: 'src/a.ts', lines: { from: 10, to: 20 } }],
  ['src/a.ts#L10-L20', { target: 'src/a.ts', symbol: null, lines: { from: 10, to: 20 } }],
  ['src/a.ts:7', { target: 'src/a.ts', lines: { from: 7, to: 7 } }],
  ['src/a.ts:7:15', { target: 'src/a.ts', lines: { from: 7, to: 7 } }],
  ['[[Plan#Scope|the plan]]', { target: 'Plan', symbol: 'Scope', isLink: true }],
])('reads %s', (typed, expected) => {
  expect(parseEntry(typed)).toMatchObject({ typed, ...expected });
});

const name = fc.stringMatching(/^[a-zé_][\w-]{0,6}(\.[a-z]{1,3})?$/);
const target = fc.array(name, { minLength: 1, maxLength: 4 }).map((parts) => parts.join('/'));
const lines = fc
  .tuple(fc.nat(9999), fc.nat(50))
  .map(([from, more]) => ({ from: from + 1, to: from + 1 + more }));

test('reads back what it writes', () => {
  const entries = fc.oneof(
    fc.record({ target, symbol: fc.option(name), isLink: fc.boolean() }),
    fc.record({ target, lines }),
  );
  fc.assert(
    fc.property(entries, (parts) => {
      const entry = { symbol: null, lines: null, isLink: false, ...parts };
      expect(parseEntry(formatEntry(entry))).toMatchObject(entry);
    }),
  );
});

test('takes any text, and never finds both a symbol and a range', () => {
  const pieces = fc.constantFrom(
    '[[',
    ']]',
    '#',
    ':',
    'L',
    '1',
    '-',
    '/',
    '\\',
    './',
    'a',
    ' ',
    '|',
    '\n',
    '𝒳',
  );
  fc.assert(
    fc.property(fc.string({ unit: pieces }), (typed) => {
      const entry = parseEntry(typed);
      expect(entry.typed).toBe(typed);
      expect(entry.symbol === null || entry.lines === null).toBe(true);
    }),
    { numRuns: 1000 },
  );
});

// Work that grew with the square of these lengths would not end.
test.each(['[', ':1', '#', '#/', './', ' ', '-', '[[a#', '1'])('reads a million of %j', (piece) => {
  for (const typed of [piece.repeat(1e6), `[[${piece.repeat(1e6)}`, `a:1${piece.repeat(1e6)}x`])
    expect(parseEntry(typed).target.length).toBeLessThanOrEqual(typed.length);
});
