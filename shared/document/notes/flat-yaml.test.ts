import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadFlatYaml } from './flat-yaml';

const piece = fc.constantFrom(
  ...'ab1 é.:#-"\'\\[]{},&*!|>%@`~/\t\u00a0\u2028',
  'null',
  ': ',
  ' #',
  '[]',
  '...',
);
const text = fc.oneof(
  fc.constantFrom('a', 'b c', '"d"', "'e'", '[]', ''),
  fc.array(piece, { maxLength: 4 }).map((pieces) => `a${pieces.join('')}`),
  fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join('')),
);
const flowList = fc.array(text, { maxLength: 3 }).map((items) => `f: [${items.join(', ')}]\n`);
const start = fc.constantFrom('a: ', 'b: ', 'c: ', 'd:', 'null: ', ' e: ', '- ', '  - ', '  - ', '  ', '');
const line = fc.tuple(start, text, fc.constantFrom('\n', '\r\n', ' \n')).map((parts) => parts.join(''));
const list = fc
  .array(text, { maxLength: 2 })
  .map((items) => `l:\n${items.map((one) => `  - ${one}\n`).join('')}`);

test('whatever the quick reader takes, it reads as the full parser does', () => {
  let taken = 0;
  fc.assert(
    fc.property(fc.array(fc.oneof(line, list, flowList), { minLength: 1, maxLength: 3 }), (lines) => {
      const flat = loadFlatYaml(lines.join(''));
      if (!flat) return;
      taken++;
      expect(flat).toEqual(parse(lines.join(''), { schema: 'failsafe', customTags: ['null'] }));
    }),
    { numRuns: 10_000 },
  );
  expect(taken).toBeGreaterThan(1000);
});
