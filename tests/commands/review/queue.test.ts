import { expect, test } from 'vitest';
import { obsx } from '../../helpers/cli';
import { AUTH, counts, guided, holds, pressing, queue, quote, record, refutes } from '../../helpers/review';

test('a block is a paragraph, a list item, a table row, a fence or a heading', async () => {
  const text = [
    '---\ntitle: Guide\n---\n# Guide',
    'One paragraph\non two lines.',
    '- An item\n  - and one inside it',
    '| A | B |\n|---|---|\n| 1 | 2 |',
    '```sh\nmake\n\n```',
    '<!-- a comment -->',
    '<details>',
    '<a name="end"></a>\n<a id="last" />',
    '[home]: https://example.com',
  ].join('\n\n');
  const { blocks, coverage } = await queue(guided({ 'AGENTS.md': text }));
  expect(blocks.map(({ line, end_line, text }) => [line, end_line, text])).toEqual([
    [4, 4, '# Guide'],
    [6, 7, 'One paragraph\non two lines.'],
    [9, 9, '- An item'],
    [10, 10, '  - and one inside it'],
    [12, 13, '| A | B |\n|---|---|'],
    [14, 14, '| 1 | 2 |'],
    [16, 19, '```sh\nmake\n\n```'],
  ]);
  expect(blocks[5].context.map(({ line }) => line)).toEqual([4, 12]);
  expect(blocks[0]).toMatchObject({
    id: expect.stringMatching(/^\w{10}$/),
    path: 'AGENTS.md',
    why: 'new',
    hints: [],
  });
  expect(coverage).toEqual({
    blocks: 7,
    holds: 0,
    false: 0,
    no_claim: 0,
    cannot_tell: 0,
    reopened: 0,
    unreviewed: 7,
  });
});

test('an anchor with words, and a badge, are blocks, since each can be wrong', async () => {
  const lines = ['<a name="a">Node 20</a>', '<a name="b"></a> Node 22', '![Node 18](node-18.svg)'];
  const { blocks } = await queue(guided({ 'AGENTS.md': lines.join('\n\n') }));
  expect(blocks.map(({ text }) => text)).toEqual(lines);
});

test('the queue needs no vault, writes nothing, exits 0, and covers what check covers', async () => {
  const repo = guided({ 'CHANGELOG.md': '# 1.0\n\nAll new.\n', 'docs/a.md': 'One.\n' });
  const { code, stdout } = await obsx(repo, ['review', '--allow-write']);
  expect([code, repo.isClean, repo.has('.obsx')]).toEqual([0, true, false]);
  for (const part of [
    'How to judge',
    'obsx review --record - --allow-write',
    '| Sessions last half',
    '## docs/a.md',
  ])
    expect(stdout).toContain(part);
  expect(stdout).not.toContain('CHANGELOG');
  expect((await queue(repo, 'docs')).blocks.map(({ text }) => text)).toEqual(['One.']);
  expect(await queue(repo, '--limit', '2')).toMatchObject({
    left: 2,
    blocks: { length: 2 },
    coverage: { blocks: 4 },
  });
});

test('a few reopened blocks get shorter rules than a block that is read for the first time', async () => {
  const repo = guided();
  await record(repo, holds(3));
  repo.write({ 'src/auth.ts': AUTH.replace('30', '45') });
  const [short, whole] = [await obsx(repo, ['review', '--limit', '1']), await obsx(repo, ['review'])];
  expect(short.stdout).toMatch(/- holds: [^]*- false: [^]*"quote"[^]*--record -[^]*\+export const SESSION/);
  expect(short.stdout).not.toContain('Where it is close');
  expect(whole.stdout).toContain('Where it is close');
});

test('hints say where references point, and which names no code has', async () => {
  const repo = guided({ 'AGENTS.md': 'Set `SESSION_MINUTES` in `auth.ts`, or call `renewSession`.\n' });
  expect((await queue(repo)).blocks[0].hints).toEqual([
    'No code has renewSession',
    'auth.ts is src/auth.ts; SESSION_MINUTES is in src/auth.ts',
  ]);
});

test('hints name a path that leads to no file, and a name that only data has', async () => {
  const repo = guided({ 'AGENTS.md': 'Call `find_all` of `lib/find.ts`.\n', 'graph.yaml': 'find_all: 1\n' });
  expect((await queue(repo)).blocks[0].hints).toEqual([
    'no file is at lib/find.ts; find_all is only in tests or data: graph.yaml',
  ]);
});

test('hints pass over what a sample makes up, and over what points to many places', async () => {
  const repo = guided({
    ...Object.fromEntries(
      ['a', 'b', 'c'].map((name) => [`src/${name}/util_file.ts`, `commonName(${name});\n`]),
    ),
    'AGENTS.md':
      'See `src/auth.ts`, `util_file.ts` and `commonName`.\n\n```js\nconst myClient = openClient("path/to/a.ts", "src/b.ts");\n```\n',
  });
  expect((await queue(repo)).blocks.map(({ hints }) => hints)).toEqual([
    [],
    ['No code has openClient', 'no file is at src/b.ts'],
  ]);
});

test('hints pass over the names that any sample of the text gives, and keep its settings and calls', async () => {
  const samples = [
    'const useCart = make({ addItem: (item) => item, maxItems: 3 });',
    'useCart();',
    'with open(path) as log_file:\n  row_count = read_rows(log_file)\n  print(row_count)',
    'max_rows = 3',
  ];
  const repo = guided({ 'AGENTS.md': samples.map((code) => `~~~\n${code}\n~~~\n`).join('\n') });
  expect((await queue(repo)).blocks.map(({ hints }) => hints)).toEqual([
    ['No code has maxItems'],
    [],
    ['No code has read_rows'],
    ['No code has max_rows'],
  ]);
});

test("the frontmatter's description is a block, however YAML quotes or folds it", async () => {
  const skill = (description) => `---\nname: login\ndescription: ${description}\nmodel: any\n---\n\nText.\n`;
  const repo = guided({ 'AGENTS.md': skill('Sessions last half an hour.') });
  expect((await queue(repo)).blocks.map(({ line, text }) => [line, text])).toEqual([
    [3, 'description: Sessions last half an hour.'],
    [7, 'Text.'],
  ]);
  await record(repo, holds(3));
  for (const spelling of ['"Sessions last half an hour."', '>-\n  Sessions last\n  half an hour.']) {
    repo.write({ 'AGENTS.md': `\uFEFF${skill(spelling).replaceAll('\n', '\r\n')}` });
    expect(await counts(repo)).toEqual({ holds: 1, unreviewed: 1 });
  }
  repo.write({ 'src/auth.ts': AUTH.replace('30', '45') });
  expect(await pressing(repo)).toEqual(['AGENTS.md:3 evidence_changed']);
  repo.write({ 'AGENTS.md': skill('""') });
  expect(await counts(repo)).toEqual({ unreviewed: 1 });
});

test('a long queue comes in pieces, and goes on where the verdicts end', async () => {
  const text = Array.from({ length: 300 }, (_, n) => `Claim ${n} ${'is long '.repeat(10)}`).join('\n\n');
  const repo = guided({ 'AGENTS.md': text });
  const pieces = [];
  for (;;) {
    const { stdout } = await obsx(repo, ['review']);
    const ids = [...stdout.matchAll(/^\[(\w{10})\] \d/gm)].map(([, id]) => id);
    if (ids.length === 0) break;
    expect(stdout.length).toBeLessThan(30_000);
    pieces.push(ids);
    await record(repo, { id: ids, verdict: 'no_claim' });
  }
  expect([pieces.length, pieces.flat().length]).toEqual([2, 300]);
  expect((await obsx(repo, ['review'])).stdout).toBe(
    'Nothing is left to review. 300 blocks: 300 no_claim.\n',
  );
});

test('a verdict stays with the words when they are moved, wrapped, renumbered or saved with CRLF', async () => {
  const repo = guided({
    'AGENTS.md': '# A\n\nSessions last half an hour.\n\n1. One\n2. Two\n\n|a|b|\n|-|-|\n',
  });
  await record(repo, { ...holds(1), end_line: 9 });
  const text = '\uFEFF| a   | b |\n|--|--|\n\nA\n=\n\n- Two\n- One\n\n> Sessions last\n> half an hour.\n';
  repo.write({ 'AGENTS.md': text.replaceAll('\n', '\r\n') });
  expect(await counts(repo)).toEqual({ holds: 5 });
});

test('a verdict follows a renamed file, and a block that moves to another', async () => {
  const repo = guided({ 'docs/other.md': '# Other\n' });
  await record(repo, holds(3), refutes(5));
  repo.git('mv', 'AGENTS.md', 'CLAUDE.md');
  expect(await counts(repo, 'CLAUDE.md')).toEqual({ holds: 1, false: 1, unreviewed: 1 });
  repo.commit('Move', {
    'CLAUDE.md': '# Guide\n',
    'docs/other.md': '# Other\n\nA failed call is tried three times.\n',
  });
  expect(await pressing(repo)).toEqual(['docs/other.md:3 false']);
});

test('the same words in another file have no verdict, even when the first ones go', async () => {
  const repo = guided({ 'docs/other.md': 'Sessions last half an hour.\n' });
  await record(repo, { ...holds(1), end_line: 5 });
  expect(await counts(repo, 'docs')).toEqual({ unreviewed: 1 });
  repo.write({ 'AGENTS.md': '# Guide\n\nA failed call is tried three times.\n' });
  expect(await counts(repo, 'docs')).toEqual({ unreviewed: 1 });
});

test('identical blocks are told apart by their heading and order', async () => {
  const [web, api] = ['# Web\n\nIt is on.\n', '# API\n\nIt is on.\n\nBetween.\n\nIt is on.\n'];
  const repo = guided({ 'AGENTS.md': `${web}\n${api}` });
  expect(new Set((await queue(repo)).blocks.map(({ id }) => id)).size).toBe(6);
  await record(repo, holds(3), refutes(7), holds(11));
  repo.write({ 'AGENTS.md': `${api}\n${web}` });
  expect(await pressing(repo)).toEqual(['AGENTS.md:3 false']);
  repo.write({ 'AGENTS.md': `${web}\n${api.replace('API', 'Server')}` });
  expect(await pressing(repo)).toEqual(['AGENTS.md:7 false']);
  repo.write({ 'AGENTS.md': `${web}\n${api.replace('on', 'off')}` });
  expect([await pressing(repo), (await counts(repo)).holds]).toEqual([['AGENTS.md:7 evidence_changed'], 2]);
});

test.each([
  ['under a heading that was renamed', (line) => `# Rules\n\n${line}\n\n# More\n\n${line}\n`],
  ['among new neighbours', (line) => `# Guide\n\nOne.\n\n${line}\n\nTwo.\n\n${line}\n`],
])('a copy of a block %s hides neither that it is false nor that it is reopened', async (_, textOf) => {
  for (const verdict of [refutes, holds]) {
    const repo = guided();
    await record(repo, verdict(3));
    repo.write({ 'AGENTS.md': textOf('Sessions last half an hour.') });
    expect((await pressing(repo)).length).toBe(verdict === refutes ? 1 : 0);
    repo.write({ 'src/auth.ts': AUTH.replace('30', '45') });
    expect((await pressing(repo)).length).toBe(1);
  }
});

test('an edited block is unreviewed again, unless it was false or reopened', async () => {
  const repo = guided();
  await record(repo, holds(3), refutes(5, quote('RETRIES = 3')));
  repo.write({ 'AGENTS.md': '# Guide\n\nSessions last thirty minutes.\n\nA failed call is tried twice.\n' });
  expect(await pressing(repo)).toEqual(['AGENTS.md:5 evidence_changed']);
  expect((await queue(repo)).blocks[0].hints).toEqual(['Edited since it was judged false: It is an hour.']);
  repo.write({ 'src/auth.ts': AUTH.replace('30', '45') });
  expect(await counts(repo)).toEqual({ reopened: 2, unreviewed: 1 });
  await record(repo, holds(3, quote('= 45')), holds(5, quote('RETRIES = 3')));
  expect(await counts(repo)).toEqual({ holds: 2, unreviewed: 1 });
});

test('a false block that is deleted reopens no other, and is false again when it comes back', async () => {
  const rows = [
    '- The `a` flag is on.',
    '- The `b` flag is on.',
    '- The `c` flag is on.',
    '- The `d` flag is on.',
  ];
  const repo = guided({ 'AGENTS.md': rows.join('\n') });
  await record(repo, refutes(2));
  repo.write({ 'AGENTS.md': rows.toSpliced(1, 1).join('\n') });
  expect(await counts(repo)).toEqual({ unreviewed: 3 });
  repo.write({ 'AGENTS.md': rows.with(1, '- Something else.').join('\n') });
  await record(repo, holds(2));
  repo.write({ 'AGENTS.md': rows.join('\n') });
  expect(await pressing(repo)).toEqual(['AGENTS.md:2 false']);
});

test('--since gives what the change reopened and edited, and then the five blocks most like its diff', async () => {
  const others = Array.from({ length: 7 }, (_, n) => `The upload limit ${'x'.repeat(n + 3)} applies.`);
  const repo = guided({ 'docs/a.md': ['Nothing related.', ...others, 'See `maxUploadSize`.'].join('\n\n') });
  await record(repo, holds(3), holds(5, quote('RETRIES = 3')));
  repo.commit('Try more often', {
    'src/auth.ts': AUTH.replace('= 3;', '= 5;'),
    'src/up.ts': 'let maxUploadSize;\n',
  });
  expect((await queue(repo, '--since', 'HEAD')).blocks).toEqual([]);
  const base = repo.head;
  repo.commit('Change', {
    'src/auth.ts': 'const SESSION_MINUTES = 60, RETRIES = 5;\n',
    'src/up.ts': 'let uploadLimit;\n',
  });
  repo.write({ 'AGENTS.md': `${repo.read('AGENTS.md')}\nBrand new.\n` });
  const { blocks } = await queue(repo, '--since', base);
  expect(blocks.slice(0, 3).map(({ text, why }) => [text, why])).toEqual([
    ['Sessions last half an hour.', 'evidence_changed'],
    ['Brand new.', 'new'],
    ['See `maxUploadSize`.', 'new'],
  ]);
  expect(blocks.length).toBe(7);
  expect(blocks[2].matched).toContain('maxuploadsize');
  expect(blocks[3].hints[0]).toMatch(/same words: .*upload/);
  expect((await obsx(repo, ['review', '--since', base])).stdout).toMatch(/That is all that the change.*\n$/);
});

test('a piece fits the output of a shell, however long its hints are', async () => {
  const names = (row) => Array.from({ length: 12 }, (_, n) => `a_${row}_${n}`);
  const rows = Array.from({ length: 200 }, (_, row) => names(row));
  const repo = guided({
    [`src/${'long-'.repeat(20)}.ts`]: rows
      .flat()
      .map((name) => `let ${name};`)
      .join('\n'),
    'AGENTS.md': rows.map((row) => `- \`${row.join(' ')}\``).join('\n'),
  });
  const { stdout } = await obsx(repo, ['review']);
  expect(stdout).toContain('more blocks wait');
  expect(stdout.length).toBeLessThan(30_000);
});
