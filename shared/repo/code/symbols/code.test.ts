import { describe, expect, it } from 'vitest';
import { loadOutliner } from './languages';

const outline = async (language, text) => (await loadOutliner(`a.${language}`))(text);

const FILES = {
  ts: [
    `@d export class Cart { items = []; #sum = 0; constructor(private tax: T) { this.id = 1 } total() { const n = 1; const round = () => n } }
     interface I { a: 1; m(): void } type T = 1; enum E { A, B = 2 }
     namespace N { export const { a, b: c = z } = g() }
     const config = { port: 1, db: { open() {} }, list: [{ no: 1 }] } as const; export default 1`,
    'Cart Cart.items Cart.#sum Cart.constructor Cart.tax Cart.id Cart.total Cart.total.round I I.a I.m T E E.A E.B N N.a N.c config config.port config.db config.db.open config.list default',
  ],
  js: [
    'exports.a = 1; module.exports.b = () => {}; A.prototype.m = function () {}; class B { x = 1 }',
    'a b A.m B B.x',
  ],
  py: [
    'A, B = 1, 2\nclass C:\n  x: int\n  def __init__(self):\n    self.y = z = 1\n    def inner(): pass\nif A:\n  async def f(): pass\n',
    'A B C C.x C.__init__ C.y C.__init__.inner f',
  ],
  go: [
    'package p\nconst A = 1\nvar (\n b, c int\n)\ntype S struct { x int }\ntype I interface { M() }\nfunc (s *S[T]) M() { n := 1; g := func() {} }',
    'A b c S S.x I I.M S.M S.M.g',
  ],
  rs: [
    'struct S { x: u8 } impl<T> Tr for &a::S<T> { const C: u8 = 1; fn m() { fn inner() {} } } trait Tr { fn m(); } mod n { enum E { A } }',
    'S S.x S.C S.m S.m.inner Tr Tr.m n n.E n.E.A',
  ],
  java: [
    'class C { int a, b; C() { int no; } class In { void m() {} } enum E { A } record R(int x) {} }',
    'C C.a C.b C.C C.In C.In.m C.E C.E.A C.R C.R.x',
  ],
};

it.each(Object.entries(FILES))('names the symbols of %s', async (language, [text, names]) => {
  expect((await outline(language, text)).names).toEqual(names.split(' '));
});

describe('find', () => {
  it.each(['Cart.total', 'total', 'Cart::total', 'Cart#total', 'Cart.total()', 'Cart.prototype.total'])(
    'takes %s',
    async (name) => {
      const file = await outline('ts', 'namespace N { class Cart { total() {} subtotal() {} } }');
      expect(file.find(name).canonical).toBe('total ( ) { }');
    },
  );

  it('takes only whole names, in their own letter case', async () => {
    const file = await outline('ts', 'class Cart { total() {} }');
    expect(['otal', 'art.total', 'cart', '', '.'].map(file.find)).toEqual([null, null, null, null, null]);
  });

  it('prefers an exact name, and a declaration to its export or a local namesake', async () => {
    const file = await outline(
      'js',
      'class A { f() {} }\nfunction f() {}\nexports.f = f\ng(() => { function f() {} })',
    );
    expect(file.find('f')).toEqual({ startLine: 2, endLine: 2, canonical: 'function f ( ) { }' });
  });

  it('tells a private member from a public one', async () => {
    const file = await outline('js', 'class A { #a = 1; a = 2; #b = 3 }');
    expect(['A.#a', 'A.a', 'A#a', 'b'].map((name) => file.find(name).canonical)).toEqual([
      '#a = 1',
      'a = 2',
      'a = 2',
      '#b = 3',
    ]);
  });

  it('spans decorators, and no comment', async () => {
    const script = await outline('ts', 'class A {\n// é 😀\n@d\nm() {\n}\n}\nconst b = 1\n// why\n;[b].c()');
    expect([script.find('m'), script.find('b')]).toMatchObject([
      { startLine: 3, endLine: 5 },
      { startLine: 7, endLine: 7 },
    ]);
    expect((await outline('py', '\n@d\ndef f():\n  pass\n  # why\n')).find('f')).toMatchObject({
      startLine: 2,
      endLine: 4,
    });
  });
});

const both = (language, ...texts) =>
  Promise.all(texts.map(async (text) => (await outline(language, text)).find('f').canonical));

it.each([
  ['ts', 'const f = 1, g = 2', 'let h\nconst g = 3\nconst f = 1'],
  ['ts', 'class A { get f() {} set f(a) {} }', 'class A { set f(a) {} x = 1; get f() {} }'],
  ['py', 'def f(): pass', 'x = 1\nif x:\n    def f():\n        pass'],
  ['go', 'package p\nvar f = 1', 'package p\nvar (\n g = 2\n f = 1\n)'],
  ['rs', 'impl S { fn f() {} }', 'impl S { fn g() {} }\nimpl S {\n/// Doc.\nfn f() {} }'],
  ['java', 'class C { void f() {} void f(int a) {} }', 'class C { void f(int a) {} int b; void f() {} }'],
  ['ts', 'function f() {}', 'function a() { x = = 1 }\nfunction f() {}\nclass {{'],
  ['py', 'def f(): pass', 'def a():\n  x = = 1\ndef f(): pass\nclass ('],
  ['go', 'package p\nfunc f() {}', 'package p\nfunc a() { x = = 1 }\nfunc f() {}\ntype {'],
  ['rs', 'fn f() {}', 'fn a() { x = = 1 }\nfn f() {}\nimpl {'],
  ['java', 'class C { void f() {} }', 'class C { void a() { x = = 1; } void f() {} }'],
])('%s: f of %j is unchanged in %j', async (language, ...texts) => {
  const [before, after] = await both(language, ...texts);
  expect(after).toBe(before);
});

it.each([
  ['ts', 'const f = 1', 'export const f = 1'],
  ['ts', 'const f = 1', 'let f = 1'],
  ['ts', '@a export class f {}', '@b export class f {}'],
  ['ts', 'class A { @a f() {} }', 'class A { @b f() {} }'],
  ['ts', 'function f(a: A); function f(a) {}', 'function f(a: B); function f(a) {}'],
  ['ts', 'class A { f = 1 } class B { f = 2 }', 'class A { f = 2 } class B { f = 1 }'],
  ['py', 'f = 1\nf = 2', 'f = 2\nf = 1'],
  ['go', 'package p\nconst (\n a = iota\n f\n)', 'package p\nconst (\n a = iota\n b\n f\n)'],
  ['rs', '#[a]\n// why\nfn f() {}', '#[b]\n// why\nfn f() {}'],
  ['java', 'class C { int a, f; }', 'class C { static int a, f; }'],
])('%s: f of %j is changed in %j', async (language, ...texts) => {
  const [before, after] = await both(language, ...texts);
  expect(after).not.toBe(before);
});

it('takes a tree that is deeper than the call stack', async () => {
  const depth = 20_000;
  const file = await outline(
    'js',
    `const f = ${'['.repeat(depth)}${']'.repeat(depth)}, g = ${'1+'.repeat(depth)}1`,
  );
  expect(file.find('f').canonical).toBe(`const f =${' ['.repeat(depth)}${' ]'.repeat(depth)}`);
  expect(file.find('g').canonical).toBe(`const g = ${'« '.repeat(depth)}1${' + 1 »'.repeat(depth)}`);
});
