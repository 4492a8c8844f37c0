import fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractReferences } from './extract';

function findMentions(text) {
  const { references } = extractReferences(text);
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
  ['We removed `src/a.ts` in March.', 'removal'],
  ['`src/a.ts` was renamed.', 'removal'],
  ['Use the index instead of `src/a.ts`.', 'removal'],
  ['Delete these files:\n\n- one\n- `src/a.ts`', 'removal'],
  ['# Plan\n\n## Removed\n\n### Code\n\nsrc/a.ts', 'removal'],
  ['~~Read src/a.ts~~', 'removal'],
  ['The reply SHALL NOT include `price_one`.', 'ban'],
  ['Say `packageA` depends on another.', 'example'],
  ['Name it after its job (e.g. `src/a.ts`).', 'example'],
  ['Name it after its job (e.g., `src/a.ts`).', 'example'],
  ['Read `src/a.ts` if present.', 'example'],
  ['例如 `src/a.ts`', 'example'],
  ['## Example\n\nsrc/a.ts has it.', 'example'],
  ['Remove the unused helper `parseOrder`.', 'removal'],
  ['`parseOrder`, which ran first when an order came in, was removed.', 'removal'],
  ['`parseOrder` → `read`', 'removal'],
  ['It will no longer show a button or `onSave` logic.', 'removal'],
  ['It calls `parseOrder()`, which no longer exists.', 'removal'],
  ['```js\n// ❌ Reads the code\nread("src/a.ts");\n```', 'ban'],
  ['```sh\n# Before you commit\nsh src/a.sh\n```', undefined],
  ['It replaces the legacy reader in `src/a.ts`.', 'removal'],
  ['# Search\n\n## Tool removal\n\nsrc/a.ts', 'removal'],
  ['- Added a cache\n  - src/a.ts', 'log'],
  ['Created by `src/a.ts`.', undefined],
  ['# App\n\n## Day 4 (Jan 16)\n\nsrc/a.ts', 'log'],
  ['If `src/a.ts` exists, read it.', 'example'],
  ['If it fails, read `src/a.ts`.', undefined],
  ['Ask once, never a `hasVision` flag.', 'removal'],
  ['`parseOrder` を削除', 'removal'],
  ['删除旧的 `parseOrder`', 'removal'],
  ['```sh\nrm -rf src/a.ts\n```', 'removal'],
  ['## Alternatives considered\n\nsrc/a.ts', 'ban'],
  ['# App\n\n## v1.2.0\n\nsrc/a.ts', 'log'],
  ['# App\n\n## Ids (verified 2026-03-01)\n\nsrc/a.ts', undefined],
  ['# App\n\n## 1.2.3 Parsing\n\nsrc/a.ts', undefined],
  ['# Manual\n\n## Implementation Notes\n\nsrc/a.ts has it.', undefined],
  ['# Rules\n\n## Before you commit\n\nRead src/a.ts.', undefined],
  ['# Manual\n\n## Delete a user\n\nRead src/a.ts.', undefined],
  ['To remove a user, call `deleteUser`.', undefined],
  ['Remove the cache from `src/a.ts`.', undefined],
  ['`tidyUp` runs when a note is deleted.', undefined],
  ['It is used to parse `src/a.ts`.', undefined],
  ['`parseOrder` → the cart → the bill', undefined],
  ['# Task\n\n## Implementation Notes\n\nsrc/a.ts has it.', 'log'],
  ['# Task\n\n## 2026-03-01\n\nsrc/a.ts has it.', 'log'],
  ['- [x] Read src/a.ts', 'ticked'],
  ['- [ ] Read src/a.ts', undefined],
  ['`src/a.ts` hook → deleted', 'removal'],
  ['# Plan\n\n## Gaps — DONE\n\nsrc/a.ts', 'log'],
  ['`src/a.ts` 目錄已於八月改名。', 'removal'],
  ['`src/a.ts` 删除用户。', undefined],
  ['`src/a.ts` wurde im März entfernt.', 'removal'],
  ['# Cache\n\n## Context\n\nsrc/a.ts is slow.\n\n## Decision\n\nCache.', 'log'],
  ['# Cache\n\n## Context\n\nsrc/a.ts is slow.', undefined],
  ['✅ Use src/a.ts', undefined],
  ['- ✅ Fixed src/a.ts', 'log'],
  ['| Name | Action |\n|-|-|\n| `parseOrder` | DELETE |', 'removal'],
  ['Never edit `src/a.ts` by hand.', undefined],
  ['The job removes what `src/a.ts` wrote.', undefined],
  ['We removed the cache. Read src/a.ts.', undefined],
  ['# Remove the cache\n\nRead src/a.ts.', undefined],
])('in %j the mention is exempt as %s', (text, exemption) => {
  expect(extractReferences(text).references.map((one) => one.exemption)).toEqual([exemption]);
});

test.each([
  ['`MAX_TRIES` is 3.', ['name', 'value']],
  ['Set `MAX_TRIES` to 3 on a slow line.', ['name']],
])('%j refers to a %j', (text, kinds) => {
  expect(extractReferences(text).references.map(({ kind }) => kind)).toEqual(kinds);
});
