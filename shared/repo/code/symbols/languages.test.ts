import { expect, it } from 'vitest';
import { loadOutliner } from './languages';

it.each([
  ['a.ts', 'function f() {}'],
  ['a.MTS', 'function f() {}'],
  ['a.cts', 'function f() {}'],
  ['a.tsx', 'const f = () => <b />'],
  ['a.js', 'function f() {}'],
  ['a.mjs', 'function f() {}'],
  ['a.cjs', 'exports.f = 1'],
  ['a.Jsx', 'const f = () => <b />'],
  ['a.PY', 'def f(): pass'],
  ['a.go', 'package a\nfunc f() {}'],
  ['a.rs', 'fn f() {}'],
  ['A.java', 'class f {}'],
  ['a.MD', '# f'],
])('outlines %s', async (path, text) => {
  const outline = (await loadOutliner(`src/${path}`))(text);
  expect(outline.names).toEqual(['f']);
  expect(outline.find('f')).not.toBeNull();
  expect(outline.find('g')).toBeNull();
});

it.each(['a.rb', 'Makefile', 'ts', 'a.ts/b', 'a.ts.bak'])('has no outliner for %s', async (path) => {
  expect(await loadOutliner(path)).toBeNull();
});

it('loads a language once', async () => {
  expect(await loadOutliner('a.ts')).toBe(await loadOutliner('b.mts'));
});
