import { expect, test } from 'vitest';
import { shortChange, withShortPaths, wordsOfBlock } from './wording';

const DEEP = 'packages/core/src/indexing/queries';

test.each([
  ['src/csv.ts', 'src/export/csv.ts', '`src/csv.ts` → `src/export/csv.ts`'],
  [`${DEEP}/old.ts`, `${DEEP}/new.ts`, '`…/old.ts` → `…/new.ts`'],
  [`${DEEP}/a.ts`, 'packages/core/lib/a.ts', '`…/src/indexing/queries/a.ts` → `…/lib/a.ts`'],
  [`${DEEP}/a.ts`, `../../${DEEP}/a.ts`, '`…/queries/a.ts` needs `../../` before it'],
  [`${DEEP}/`, undefined, '`…/indexing/queries/` is gone'],
])('a row shows what became of %s', (text, successor, expected) => {
  expect(shortChange({ text, successor, status: successor ? 'moved' : 'gone' })).toBe(expected);
});

test('a path that has moved is not called gone where no repair can be written', () => {
  expect(shortChange({ text: 'old/', status: 'gone', moved_to: 'lib/new' })).toBe('`old/` has moved');
});

test('a cause keeps the ends of its long paths, and all of a web address', () => {
  const url = 'https://example.com/shop/erp/pull/42';
  expect(withShortPaths(`run changed in ${DEEP}/a.ts; see ${url}`)).toBe(
    `run changed in …/queries/a.ts; see ${url}`,
  );
});

test.each([
  ['## Local development', 'Local development'],
  [
    '> - **Build** with `src/**/*.ts`, as [the `make` guide](docs/make.md) says',
    'Build with `src/**/*.ts`, as the `make` guide says',
  ],
  ['-1 is returned for 2 * 3', '-1 is returned for 2 * 3'],
  ['```bash\nbun install\nbun test\n```', '`bun install bun test`'],
])('the block %j reads %j', (markdown, words) => {
  expect(wordsOfBlock(markdown)).toBe(words);
});
