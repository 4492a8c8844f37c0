import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadOutliner } from './languages';

const AROUND = {
  ts: (body) => `function f() {\n${body}\n}`,
  py: (body) => `def f():\n${body.replace(/^/gm, '  ')}\n`,
  go: (body) => `package p\nfunc f() {\n${body}\n}`,
  rs: (body) => `fn f() {\n${body}\n}`,
  java: (body) => `class C { void f() {\n${body}\n} }`,
};
AROUND.js = AROUND.tsx = AROUND.ts;

const canonical = async (language, text, name = 'f') =>
  (await loadOutliner(`a.${language}`))(text).find(name).canonical;
const ofBody = (language, body) => canonical(language, AROUND[language](body));

describe('the stored form', () => {
  // Users' pins hash these texts: a change here makes every pinned note stale.
  it.each([
    [
      'ts',
      "export async function f(a: A | B) { return (a + 0XF) * g('x',) }",
      'export async function f ( a : « A | B » ) { return « « a + 0xf » * g ( "x" ) » ; }',
    ],
    [
      'tsx',
      "const f = x => <a b='c'>\n  hi {x}\n</a>",
      'const f = « ( x ) => < a b = "c" > "hi " { x } </ a > »',
    ],
    [
      'js',
      "class f { 'a' = 1.50; m() { new B; `a${b}` } }",
      'class f { a = 1.5 ; m ( ) { « new B ( ) » ; `a${ b }` ; } ; }',
    ],
    [
      'py',
      "@d\ndef f(a):\n  'Doc.'\n  if not a: return 1, f'x{a}'",
      '@ d def f ( a ) : { if « not a » : { return ( 1 , "x" { a } "" ) ; } ; }',
    ],
    [
      'go',
      'package p\nfunc (c *C) f() int { x := -1; return x + 2 }',
      'func ( c * C ) f ( ) int { x := « - 1 » ; return « x + 2 » ; }',
    ],
    ['go', 'package p\nconst (\n e T = iota\n f\n)', 'const f T = iota #1'],
    [
      'rs',
      '#[inline]\npub fn f() -> u8 { match a { 1 => { b + 1 } _ => g("x"), } }',
      '# [ inline ] pub fn f ( ) -> u8 { match a { 1 => « b + 1 » ; _ => g ( "x" ) ; } }',
    ],
    [
      'java',
      'class C { @A public int f() { return (int) a + 1; } }',
      '@ A public int f ( ) { return « « ( int ) a » + 1 » ; }',
    ],
    [
      'md',
      '# F\nSee *a*\n[b](c).\n- `d`\n```js\n e\n```',
      '<h1>\nF\n</h1>\nSee <em>a</em> <a c>b</a>.\n<ul>\n<li>\n`d`\n</li>\n</ul>\n<pre js> e</pre>',
    ],
  ])('of %s: %j', async (language, text, expected) => {
    expect(await canonical(language, text)).toBe(expected);
  });
});

it.each([
  ['ts', `g('a', 'it\\'s');`, `g(\n"a", // why\n"it's",\n)`],
  ['ts', 'g(); [a].map(x => x);', 'g()\n;[a].map((x) => x)'],
  ['ts', 'x = { a: 1, 2: 3 }', `x = { 'a': 1, "2": 3, }`],
  ['ts', 'return a && (b && c) || d', 'return (\n(a && b && c) ||\nd\n)'],
  ['ts', 'type T = A | (B & C) | { a: 1, b: 2 }', 'type T =\n| A\n| B & C\n| {\na: 1\nb: 2;\n};'],
  ['ts', 'g(0XAB, 1.50E+3, .5, 5., /a/ig, new A)', 'g(0xab, 1.5e3, 0.5, 5.0, /a/gi, new A())'],
  ['ts', 'x = `a${b+1}`', 'x = `a${\nb + 1\n}`'],
  ['js', 'class A { a = 1\n m() {}; }', 'class A { a = 1; /** Doc. */ m() {} }'],
  ['js', 'for (let i=0;i<1;i++) {};', 'for (let i = 0; i < 1; i++) {}'],
  [
    'tsx',
    `x = <a b='c'>one two <i>3</i> {y}</a>`,
    'x = (<a b="c">\n one\n two{" "}\n <i>3</i>{" "}\n {y}\n {/* why */}\n</a>)',
  ],
  ['py', `g('a', U'it\\'s', B'\\xAB', 0XF, 1.)`, `g(\n"a",  # why\n"it's", b"\\xab", 0xF, 1.0,\n)`],
  ['py', 'return a + \\\n  b', '"""Doc."""\nreturn (\n  a\n  + b\n)'],
  ['py', 'for (a, b) in c: x = 1,; y = 2', 'for a, b in c:\n  x = (1,)\n  y = 2'],
  ['py', 'with a as b, c: pass', 'with (\n  a as b,\n  c,\n):\n  pass'],
  ['py', 'with a as b: pass', 'with (\n  a as b\n):\n  pass'],
  ['py', 'from a import b\nclass A(): pass', 'from a import (\n  b,\n)\nclass A:\n  pass'],
  ['py', `x = 'a' f'b{c}'`, 'x = f"ab{c}"'],
  ['py', 'x: list[a] | b | None = 1', 'x: (\n  list[a]\n  | b\n  | None\n) = 1'],
  ['go', 'if (a) { g(0XF,b); h() }', 'if a { // why\n\tg(\n0xF,\nb,\n)\n\th()\n}'],
  ['go', 'for ;a; { x = func() (int) {} }', 'for a {\nx = func() int {}\n}'],
  ['go', 'type T struct { a int; b int }', 'type T struct {\na int\nb int\n}'],
  ['rs', 'g(a, S { b }, vec![1, h(2)]);', 'g(\na, // why\nS { b, },\nvec![1, h(2,),],\n);'],
  ['rs', 'match a { 1 | 2 => b, _ => return }', 'match a {\n| 1 | 2 => { b }\n_ => { return; }\n}'],
  ['rs', 'a.map(|x| x + 1)', '/* why */ a\n.map(|x| {\nx + 1\n})'],
  ['java', 'int[] a={1,}; g(x->(x+1));', '/** Why. */ int[] a = { 1 };\ng((x) -> x + 1);'],
  ['java', 's = """\n  a\n   b""";', 's =\n    """\n    a\n     b""";'],
])('%s: %j is %j', async (language, one, other) => {
  expect(await ofBody(language, other)).toBe(await ofBody(language, one));
});

const EVERYWHERE = [
  ['x = a + b;', 'x = a - b;'],
  ['x = a;', 'x = b;'],
  ['x = 10;', 'x = 1;'],
  ['x = "a b";', 'x = "a  b";'],
  ['x = " ";', 'x = "";'],
  ['x = "a // b";', 'x = "a // c";'],
  ['x = (a + b) * c;', 'x = a + b * c;'],
  ['x = a - (b - c);', 'x = a - b - c;'],
  ['x = (-a).b;', 'x = -a.b;'],
];

it.each([
  ...Object.keys(AROUND).flatMap((language) => EVERYWHERE.map((pair) => [language, ...pair])),
  ['ts', 'return\nx', 'return x'],
  ['ts', 'x = [a,,]', 'x = [a,]'],
  ['ts', 'x = [,]', 'x = []'],
  ['ts', 'g((a, b))', 'g(a, b)'],
  ['ts', '(a?.b).c', 'a?.b.c'],
  ['ts', 'new (g())()', 'new g()()'],
  ['ts', '(await a).b', 'await a.b'],
  ['ts', 'if (a); b', 'if (a) b'],
  ['ts', 'for (;a;) {}', 'for (a;;) {}'],
  ['ts', 'let x: (A | B)[]', 'let x: A | B[]'],
  ['ts', 'let x: (typeof a)["b"] | (() => A)[]', 'let x: (typeof a)["b"] | (() => A[])'],
  ['ts', 'x = `a ${b}`', 'x = `a${b}`'],
  ['js', 'x = () => ({})', 'x = () => {}'],
  ['js', 'x = () => ({ a })', 'x = () => { a }'],
  ['js', 'x = /a b/', 'x = /a  b/'],
  ['tsx', 'x = <a>b <i /></a>', 'x = <a>b\n<i /></a>'],
  ['py', 'if a:\n  b()\n  c()', 'if a:\n  b()\nc()'],
  ['py', 'x = (1,)', 'x = (1)'],
  ['py', 'x[1,]', 'x[1]'],
  ['py', 'a, = b', 'a = b'],
  ['py', 'x = 1.0', 'x = 1'],
  ['py', 'x = r"\\n"', 'x = "\\n"'],
  ['py', 'x = b"a"', 'x = "a"'],
  ['py', 'x = f"{a}"', 'x = "{a}"'],
  ['py', 'x = f"{a: 4}"', 'x = f"{a:4}"'],
  ['py', 'assert (a, b)', 'assert a, b'],
  ['py', 'x = (a or b) and c', 'x = a or b and c'],
  ['go', 'return\nx', 'return x'],
  ['go', 'x = (*p).a', 'x = *p.a'],
  ['rs', 'g()', 'g();'],
  ['rs', 'x = |a| { g() };', 'x = |a| { g(); };'],
  ['rs', 'x = (1,);', 'x = (1);'],
  ['rs', 'm!(a, (1,));', 'm!(a, (1));'],
  ['rs', '(a.b)();', 'a.b();'],
  ['rs', 'macro_rules! m { ($($a:tt),*) => {} }', 'macro_rules! m { ($($a:tt);*) => {} }'],
  ['java', 'x = ((A) b).c;', 'x = (A) b.c;'],
  ['java', "x = ' ';", "x = '\t';"],
  ['java', 's = """\n a\n  b""";', 's = """\n a\n b""";'],
])('%s: %j is not %j', async (language, one, other) => {
  expect(await ofBody(language, other)).not.toBe(await ofBody(language, one));
});

describe.each(Object.keys(AROUND))('any arithmetic in %s', (language) => {
  const PRECEDENCE = { '+': 1, '-': 1, '*': 2, '/': 2 };
  const { sum } = fc.letrec((tie) => ({
    sum: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('1', '2'),
      fc.tuple(tie('sum'), fc.constantFrom('+', '-', '*', '/'), tie('sum')),
    ),
  }));
  const gap = fc.constantFrom('', '  ', '\n', language === 'py' ? ' # why\n' : ' /* why */ ');
  const tight = (tree, least = 0) => {
    if (typeof tree === 'string') return tree;
    const rank = PRECEDENCE[tree[1]];
    const text = tight(tree[0], rank) + tree[1] + tight(tree[2], rank + 1);
    return rank < least ? `(${text})` : text;
  };
  const loose = (tree, space) =>
    `(${space}${typeof tree === 'string' ? tree : loose(tree[0], space) + tree[1] + space + loose(tree[2], space)})`;

  it('has one form for each tree, whatever the layout', () =>
    fc.assert(
      fc.asyncProperty(sum, sum, gap, async (one, other, space) => {
        const expected = await ofBody(language, `x = ${tight(one)};`);
        expect(await ofBody(language, `x = ${loose(one, space)};`)).toBe(expected);
        expect((await ofBody(language, `x = ${tight(other)};`)) === expected).toBe(
          tight(one) === tight(other),
        );
      }),
      { numRuns: 40 },
    ));
});
