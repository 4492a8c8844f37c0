import { expect, test } from 'vitest';
import { shortChange } from './wording';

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
