import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findMentions } from './mentions';

test.each([
  ['See src/a.ts.', 'src/a.ts'],
  ['(in `src/a.ts`, line 3)', 'src/a.ts'],
  ['at src/a.ts:10-20 and', 'src/a.ts'],
  ['src/a.ts#Cart.total', 'src/a.ts'],
  ['[the parser](../src/a.ts)', '../src/a.ts'],
  ['**src/a.ts** and', 'src/a.ts'],
  ['_src/a.ts_ and', 'src/a.ts'],
  ['src/my\\_file.py', 'src/my_file.py'],
  ['src\\win\\a.ts', 'src/win/a.ts'],
  ['@src/a.ts', 'src/a.ts'],
  ['app/[id]/(shop)/page.tsx', 'app/[id]/(shop)/page.tsx'],
  ['`docs/User guide.md`', 'docs/User guide.md'],
  ['src/größe.ts', 'src/größe.ts'],
  ['请看src/a.ts和src/b.ts文件', 'src/b.ts'],
  ['src/a.ts를 수정', 'src/a.ts'],
  ['die src/a.ts-Datei', 'src/a.ts'],
  ['[guide](docs/User%20guide.md#top)', 'docs/User guide.md'],
  ['the `Makefile`', 'Makefile'],
  ['files: ["lib/b.go"]', 'lib/b.go'],
  ['edit .github/ci.yml!', '.github/ci.yml'],
])('finds the path in %s', (text, path) => {
  expect(findMentions(text).paths).toContain(path);
});

test.each(['https://example.com/src/a.ts', 'all of src/*.ts', 'version 1.2.3 of it'])(
  'finds no path in %s',
  (text) => {
    expect(findMentions(text).paths).toEqual([]);
  },
);

test.each([
  ['`parseOrder`, `max_age`, `MAX_AGE`, `OrderLine`', ['parseOrder', 'max_age', 'MAX_AGE', 'OrderLine']],
  ['`run()` and `cart.total(tax)`', ['run', 'total']],
  ['`true`, `status`, `Order`, `JSON` and plain parseOrder', []],
  ['`src/orderLine.ts`, `order_line.py`', []],
  ['`src/a.ts#parseOrder`', ['parseOrder']],
  ['``oneName`` then plainWord then `twoName`', ['oneName', 'twoName']],
  [`\`${'long '.repeat(99)}\` then plainWord then \`twoName\``, ['twoName']],
  ['`--dep <taskIds>`, `<TaskList>`, `Map<userId>`', ['TaskList', 'userId']],
  ['a stray ` tick\n`parseOrder`', ['parseOrder']],
  ['```ts\nconst inFence = 1;\n```', []],
])('finds the identifiers in %j', (text, identifiers) => {
  expect(findMentions(text).identifiers).toEqual(identifiers);
});

const word = fc.stringMatching(/^[a-z]{2,8}$/);
const path = fc.array(word, { minLength: 2, maxLength: 4 }).map((parts) => `${parts.join('/')}.ts`);
const identifier = fc.tuple(word, fc.constantFrom('_', 'X'), word).map((parts) => parts.join(''));
const wrapping = fc.constantFrom(
  '%',
  '`%`',
  '(%)',
  '"%",',
  '%.',
  '**%**',
  '[a](%)',
  '<%>',
  '|%|',
  '%:12',
  '[%]',
);
const gap = fc.constantFrom(' ', '\n', '\r\n', '\t', '\n- ', ' and so on ');

test('finds exactly what was put in, however it is punctuated', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(path, wrapping, identifier, gap)), (parts) => {
      const text = parts.map(
        ([one, wrap, name, between]) => `${wrap.replace('%', one)}${between}\`${name}\`${between}`,
      );
      expect(findMentions(text.join(''))).toEqual({
        paths: [...new Set(parts.map(([one]) => one))],
        identifiers: [...new Set(parts.map(([, , name]) => name))],
      });
    }),
  );
});

const PIECES = [
  '`',
  '``',
  '/',
  '\\',
  '.',
  '.a',
  '(',
  ')',
  '[',
  '](',
  '_',
  'a',
  'aB',
  '@',
  '*',
  '#',
  '::',
  ' ',
];

test('finds in two lines what it finds in each', () => {
  const line = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 30 });
  fc.assert(
    fc.property(line, line, (one, two) => {
      const [both, first, second] = [`${one} \n ${two}`, one, two].map(findMentions);
      for (const kind of ['paths', 'identifiers'])
        expect(new Set(both[kind])).toEqual(new Set([...first[kind], ...second[kind]]));
    }),
    { numRuns: 500 },
  );
});

// Work that grew with the square of a note's size would not end.
test('gets through a megabyte of any repeated pattern', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 3 }), (unit) => {
      const text = `${unit.repeat(1e6 / unit.length)}\nsrc/a.ts \`parseOrder\``;
      const { paths, identifiers } = findMentions(text);
      expect([paths.at(-1), identifiers.at(-1)]).toEqual(['src/a.ts', 'parseOrder']);
    }),
    { numRuns: 25, endOnFailure: true },
  );
});
