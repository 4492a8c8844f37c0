import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractReferences } from './extract';

function findMentions(text) {
  const references = extractReferences(text).references.filter(
    ({ kind, isTentative }) => kind !== 'name' || !isTentative,
  );
  const targets = (...kinds) => [
    ...new Set(references.filter(({ kind }) => kinds.includes(kind)).map(({ target }) => target)),
  ];
  return { paths: targets('path', 'link'), identifiers: targets('name') };
}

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
  ['_all of it is in src/a.ts_', 'src/a.ts'],
  ['src/{e,f}.ts', 'src/f.ts'],
  ['`node\nsrc/a.ts`', 'src/a.ts'],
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
  ['[the parser](mdc:src/a.ts)', 'src/a.ts'],
  ['all of `src/api/*.ts`', 'src/api/'],
  ['make `src/api/<name>.ts`', 'src/api/'],
  ['```\n│  src/a.ts  reads  │\n└──────────┘\n```', 'src/a.ts'],
  ['```mermaid\nA[src/a.ts] --> B\n```', 'src/a.ts'],
  ['#[[file:src/a.ts]]', 'src/a.ts'],
  ['```md\n{{#include ../a.md:intro}}\n```', '../a.md'],
  ['`${CLAUDE_PLUGIN_ROOT}/hooks/a.sh`', 'hooks/a.sh'],
  ['`<repo-root>/src/a.ts`', 'src/a.ts'],
  ['```\nsrc/a.ts ──> b\n└── c.ts\n```', 'src/a.ts'],
])('finds the path in %s', (text, path) => {
  expect(findMentions(text).paths).toContain(path);
});

test.each([
  'https://example.com/src/a.ts',
  'all of src/*.ts',
  'version 1.2.3 of it',
  'install `@shop/types`',
  'a %% src/a.ts\n\nsrc/b.ts %%',
  '```\n~/.config/shop/\n└── a.toml\n```',
])('finds no path in %s', (text) => {
  expect(findMentions(text).paths).toEqual([]);
});

test.each([
  ['`parseOrder`, `max_age`, `MAX_AGE`, `OrderLine`', ['parseOrder', 'max_age', 'MAX_AGE', 'OrderLine']],
  ['`run()` and `cart.total(tax)`', ['run', 'total']],
  ['`true`, `status`, `Order`, `JSON` and plain parseOrder', []],
  ['`src/orderLine.ts`, `order_line.py`', []],
  ['`src/a.ts#parseOrder`', ['parseOrder']],
  ['``oneName`` then plainWord then `twoName`', ['oneName', 'twoName']],
  [`\`${'long '.repeat(99)}\` then plainWord then \`twoName\``, ['twoName']],
  ['`--dep <taskIds>`, `<TaskList>`, `Map<userId>`', ['TaskList', 'userId']],
  ['`SHOP_TOKEN_*`, `*_fill`, `call {tool_name}`, `{{ site.web_port }}`, `OrderLine.swift`', []],
  ['a stray ` tick\n\n`parseOrder`', ['parseOrder']],
  ['`parseOrder(line,\nmaxAge)`', ['parseOrder', 'maxAge']],
  ['```ts\nconst inFence = 1;\n```', []],
])('finds the identifiers in %j', (text, identifiers) => {
  expect(findMentions(text).identifiers).toEqual(identifiers);
});

test("finds no folder in an agent's command", () => {
  expect(findMentions('Type `/project:shop/list`.').paths).not.toContain('shop/list');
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

test('finds in two paragraphs what it finds in each', () => {
  const line = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 30 });
  fc.assert(
    fc.property(line, line, (one, two) => {
      const [both, first, second] = [`a ${one}\n\na ${two}`, `a ${one}`, `a ${two}`].map(findMentions);
      for (const kind of ['paths', 'identifiers'])
        expect(new Set(both[kind])).toEqual(new Set([...first[kind], ...second[kind]]));
    }),
    { numRuns: 500 },
  );
});

// Work that grew with the square of a note's size would not end.
test('gets through 200 kilobytes of any repeated pattern', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 3 }), (unit) => {
      const text = `a${unit.repeat(2e5 / unit.length)}\n\nsrc/a.ts \`parseOrder\``;
      const { paths, identifiers } = findMentions(text);
      expect([paths.at(-1), identifiers.at(-1)]).toEqual(['src/a.ts', 'parseOrder']);
    }),
    { numRuns: 25, endOnFailure: true },
  );
});

test.each([
  ['We removed `src/a.ts` in March.', 'says-removed'],
  ['`src/a.ts` was renamed.', 'says-removed'],
  ['Use the index instead of `src/a.ts`.', 'negated'],
  ['Delete these files:\n\n- one\n- `src/a.ts`', 'under-removal'],
  ['# Plan\n\n## Removed\n\n### Code\n\nsrc/a.ts', 'under-removal'],
  ['~~Read src/a.ts~~', 'struck-out'],
  ['The reply SHALL NOT include `price_one`.', 'negated'],
  ['Say `packageA` depends on another.', 'example'],
  ['Name it after its job (e.g. `src/a.ts`).', 'example'],
  ['Name it after its job (e.g., `src/a.ts`).', 'example'],
  ['Read `src/a.ts` if present.', 'optional'],
  ['例如 `src/a.ts`', 'example'],
  ['## Example\n\nsrc/a.ts has it.', 'under-example'],
  ['Remove the unused helper `parseOrder`.', 'says-removed'],
  ['`parseOrder`, which ran first when an order came in, was removed.', 'says-removed'],
  ['`parseOrder` → `read`', 'says-removed'],
  ['It will no longer show a button or `onSave` logic.', 'says-removed'],
  ['It calls `parseOrder()`, which no longer exists.', 'says-removed'],
  ['```sh\n# ❌ Reads the code\ncat src/a.ts\n```', 'negated'],
  ['```sh\n# Before you commit\nsh src/a.sh\n```', ''],
  ['It replaces the legacy reader in `src/a.ts`.', 'says-removed'],
  ['# Search\n\n## Tool removal\n\nsrc/a.ts', 'under-removal'],
  ['- Added a cache\n  - src/a.ts', 'under-log'],
  ['Created by `src/a.ts`.', ''],
  ['# App\n\n## Day 4 (Jan 16)\n\nsrc/a.ts', 'under-log'],
  ['If `src/a.ts` exists, read it.', 'optional'],
  ['If it fails, read `src/a.ts`.', ''],
  ['Ask once, never a `hasVision` flag.', 'negated'],
  ['`parseOrder` を削除', 'says-removed'],
  ['删除旧的 `parseOrder`', 'says-removed'],
  ['```sh\nrm -rf src/a.ts\n```', 'says-removed'],
  ['## Alternatives considered\n\nsrc/a.ts', 'under-ban'],
  ['# App\n\n## v1.2.0\n\nsrc/a.ts', 'under-log'],
  ['# App\n\n## Ids (verified 2026-03-01)\n\nsrc/a.ts', ''],
  ['# App\n\n## 1.2.3 Parsing\n\nsrc/a.ts', ''],
  ['# Manual\n\n## Implementation Notes\n\nsrc/a.ts has it.', ''],
  ['# Rules\n\n## Before you commit\n\nRead src/a.ts.', ''],
  ['# Manual\n\n## Delete a user\n\nRead src/a.ts.', ''],
  ['To remove a user, call `deleteUser`.', ''],
  ['Remove the cache from `src/a.ts`.', ''],
  ['`tidyUp` runs when a note is deleted.', ''],
  ['It is used to parse `src/a.ts`.', ''],
  ['`parseOrder` → the cart → the bill', ''],
  ['# Task\n\n## Implementation Notes\n\nsrc/a.ts has it.', 'under-log'],
  ['# Task\n\n## 2026-03-01\n\nsrc/a.ts has it.', 'under-log'],
  ['- [x] Read src/a.ts', 'ticked'],
  ['- [ ] Read src/a.ts', ''],
  ['`src/a.ts` hook → deleted', 'says-removed'],
  ['# Plan\n\n## Gaps — DONE\n\nsrc/a.ts', 'under-log'],
  ['`src/a.ts` 目錄已於八月改名。', 'says-removed'],
  ['`src/a.ts` 删除用户。', ''],
  ['# Cache\n\n## Context\n\nsrc/a.ts is slow.\n\n## Decision\n\nCache.', 'under-log'],
  ['# Cache\n\n## Context\n\nsrc/a.ts is slow.', ''],
  ['✅ Use src/a.ts', ''],
  ['- ✅ Fixed src/a.ts', 'past-work'],
  ['| Name | Action |\n|-|-|\n| `parseOrder` | DELETE |', 'says-removed'],
  ['Never edit `src/a.ts` by hand.', ''],
  ['The job removes what `src/a.ts` wrote.', ''],
  ['We removed the cache. Read src/a.ts.', ''],
  ['# Remove the cache\n\nRead src/a.ts.', ''],
])('in %j the wording gives the signal %j', (text, signal) => {
  expect(extractReferences(text).references[0].signals ?? []).toEqual(signal ? [signal] : []);
});

test.each([
  ['`MAX_TRIES` is 3.', ['name', 'value']],
  ['Set `MAX_TRIES` to 3 on a slow line.', ['name']],
])('%j refers to a %j', (text, kinds) => {
  expect(extractReferences(text).references.map(({ kind }) => kind)).toEqual(kinds);
});
