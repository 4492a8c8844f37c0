import { symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { obsx } from '../../helpers/cli';
import { Folder } from '../../helpers/repo';
import {
  AUTH,
  counts,
  GUIDE,
  guided,
  holds,
  linesOf,
  queue,
  quote,
  record,
  refutes,
  storeFiles,
  tryRecord,
} from '../../helpers/review';

test('any line of a block names it, as does its id, and end_line names a run', async () => {
  const repo = guided({ 'AGENTS.md': 'One\ntwo.\n\n- A\n- B\n- C\n\nD\n\nE\n' });
  const { blocks } = await queue(repo);
  const { recorded } = await record(
    repo,
    holds(2),
    { path: 'AGENTS.md', line: 4, end_line: 6, verdict: 'no_claim' },
    { id: blocks[4].id, verdict: 'Cannot tell' },
    { ...refutes(1), id: blocks[5].id },
  );
  expect(recorded.map(({ line, verdict }) => `${line} ${verdict}`).join()).toBe(
    '1 holds,4 no_claim,5 no_claim,6 no_claim,8 cannot_tell,10 false',
  );
  expect(await counts(repo)).toEqual({ holds: 1, no_claim: 3, cannot_tell: 1, false: 1 });
});

test('an id guards against an edit in between, and follows a move', async () => {
  const repo = guided();
  const [, first, second] = (await queue(repo)).blocks.map(({ id, line, end_line }) => ({
    ...holds(line),
    id,
    end_line,
  }));
  repo.write({ 'AGENTS.md': `New.\n\n${GUIDE.replace('half an', 'an')}` });
  const { recorded, rejected } = (await tryRecord(repo, [first, second, { ...second, end_line: 7 }])).data;
  expect(recorded).toMatchObject([{ line: 7 }]);
  expect(rejected.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('run obsx review for its new id'),
    expect.stringContaining('has moved to line 7'),
  ]);
});

const grep = (pattern, range = 'src') => holds(3, { grep: pattern, in: range });

test.each([
  ['{"path": "AGENTS.md", "line": 3,', 'is not JSON'],
  ['3', 'no JSON object'],
  [{ path: 'AGENTS.md', verdict: 'no_claim' }, 'names no block'],
  [{ ...holds(3), line: -1 }, '"line" must be a line number'],
  [{ ...holds(3), end_line: 1 }, 'lies before'],
  [{ ...holds(3), verdict: 'true' }, 'give one of holds, false'],
  [{ ...holds(3), evidence: [] }, 'holds needs "evidence"'],
  [{ ...refutes(3), evidence: undefined }, 'false needs "evidence"'],
  [{ ...refutes(3), why: ' ' }, 'false needs "why"'],
  [{ ...refutes(3), why: 'x'.repeat(5000) }, 'shorten it'],
  [holds(3, { path: 'src/auth.ts' }), 'evidence 1 must be'],
  [holds(3, quote(' \n')), 'evidence 1 must be'],
  [holds(3, Array(51).fill(quote())), 'over 50 pieces'],
  [holds(2), 'line 2 is in no block; the nearest starts on line 3'],
  [holds(1, quote(), 'MISSING.md'), 'is no Markdown file'],
  [holds(1, quote(), '../outside.md'), 'is no Markdown file'],
  [holds(1, quote(), 'src/auth.ts'), 'is no Markdown file'],
  [
    holds(3, quote('SESSION_MINUTES = 45')),
    'is not in that file (line 1 has: export const SESSION_MINUTES = 30;)',
  ],
  [holds(3, quote('SESSION_MINUTES = 3')), 'inside a word or a number'],
  [holds(3, quote('x'.repeat(5_000_000))), 'over 2000 characters'],
  [holds(3, quote('= 30', 'auth.ts')), 'Did you mean src/auth.ts?'],
  [holds(3, quote('Sessions', './AGENTS.md')), 'the reviewed file itself'],
  [holds(3, quote('Sessions', 'CLAUDE.md')), 'the reviewed file itself'],
  [holds(3, quote('secret', '.env')), 'is ignored by git'],
  [holds(3, quote('core', '.git/config')), 'lies in .git'],
  [holds(3, quote('secret', '../outside.md')), 'outside the repo'],
  [holds(3, quote('secret', 'src/../../outside.md')), 'outside the repo'],
  [holds(3, quote('secret', 'up/outside.md')), 'out of the repo through a symlink'],
  [holds(3, quote('secret', 'link.txt')), 'out of the repo through a symlink'],
  [grep('secret', 'link.txt'), 'out of the repo through a symlink'],
  [holds(3, quote('a', 'src/none.ts')), 'names no file of the repo'],
  [holds(3, { glob: '../*' }), 'outside the repo'],
  [holds(3, { glob: 'dist/*' }), 'is ignored by git'],
  [holds(3, { glob: 'AGENTS.md' }), 'can never change'],
  [holds(3, { glob: `${'*a'.repeat(30)}b` }), 'wildcards'],
  [holds(3, { glob: '*?*?*?*?*?*b' }), 'wildcards'],
  [grep('a', 'lib'), 'covers no file'],
  [grep('a', 'dist'), 'is ignored by git'],
  [grep('a', 'AGENTS.md'), 'only the reviewed file'],
  [grep('a', '..'), 'outside the repo'],
  [grep('(a'), 'is no regular expression (missing closing )'],
  [grep('\\d+'), 'write [0-9]'],
  [grep('(?=a)'), 'grep -E does not know'],
  [grep('(a*)*\\1b'), 'can backtrack'],
  [grep('(a{1,30}){1,30}b', 'long.txt'), 'too slow'],
  [grep('.', 'many.txt'), 'over 500 lines'],
])('row %# is rejected with its reason, and the others are kept', async (row, reason) => {
  const repo = guided({
    '.gitignore': '.env\ndist/\n',
    'long.txt': `${'a'.repeat(100_000)}!`,
    'many.txt': 'a\n'.repeat(501),
  });
  repo.write({ '.env': 'secret', 'dist/a.js': 'a', '../outside.md': 'secret' });
  for (const [target, link] of [
    ['AGENTS.md', 'CLAUDE.md'],
    ['..', 'up'],
    ['../outside.md', 'link.txt'],
  ])
    symlinkSync(target, repo.at(link));
  const { code, data } = await tryRecord(repo, [row, holds(5)]);
  expect([code, data.recorded.length]).toEqual([1, 1]);
  expect(data.rejected).toMatchObject([{ row: 1, reason: expect.stringContaining(reason) }]);
  expect(await counts(repo, 'AGENTS.md')).toEqual({ holds: 1, unreviewed: 2 });
});

test.each([
  quote('= 30', 'auth-link.ts'),
  quote('= 30', 'lib/auth.ts'),
  { grep: 'MINUTES', in: 'auth-link.ts' },
  { grep: 'MINUTES', in: 'lib/' },
  { glob: 'lib/*.ts' },
])('evidence through a symlink is watched where the link leads: %j', async (evidence) => {
  const repo = guided();
  symlinkSync('src/auth.ts', repo.at('auth-link.ts'));
  symlinkSync('src', repo.at('lib'));
  await record(repo, holds(3, evidence));
  expect(await counts(repo)).toMatchObject({ holds: 1 });
  repo.write({ 'src/auth.ts': 'export const SESSION_MINUTES = 45;\n', 'src/new.ts': '' });
  expect(await counts(repo)).toMatchObject({ reopened: 1 });
});

test('a quote that ends with the dot of a version watches only the part before it', async () => {
  const manifest = (version) => ({ 'package.json': `{ "dependencies": { "ajv": "^${version}" } }\n` });
  const repo = guided(manifest('8.17.1'));
  const rows = ['"ajv": "^8', '17.1', '"ajv": "^8.'].map((text) => holds(3, quote(text, 'package.json')));
  const { recorded, rejected } = (await tryRecord(repo, rows)).data;
  expect(recorded).toMatchObject([{ row: 3 }]);
  expect(rejected.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('end with the dot after it'),
    expect.stringContaining('starts or ends inside a word or a number'),
  ]);
  for (const [version, state] of [
    ['8.20.0', 'holds'],
    ['9.0.0', 'reopened'],
    ['80.1.0', 'reopened'],
  ]) {
    repo.write(manifest(version));
    expect(await counts(repo)).toMatchObject({ [state]: 1 });
  }
});

test('matches are not counted for a glob that is the path of a file', async () => {
  const globs = ['./src/auth.ts', 'src/au*.ts', 'src/none.ts'].map((glob) => ({ glob }));
  const { stdout } = await obsx(guided(), ['review', '--record', '-'], { input: linesOf([holds(3, globs)]) });
  expect(stdout.match(/^the glob .*/gm)).toEqual([
    'the glob src/au*.ts matches 1',
    'the glob src/none.ts matches nothing',
  ]);
});

test('a pattern is echoed whole, with its spaces', async () => {
  const repo = guided();
  const pattern = `^    (${'a_long_name|'.repeat(10)}b):  `;
  const input = linesOf([grep(pattern, 'src'), grep(pattern, 'lib')]);
  const { stdout } = await obsx(repo, ['review', '--record', '-', '--allow-write'], { input });
  expect(stdout).toContain(`/${pattern}/ in src matches nothing`);
  expect(stdout).toContain(`/${pattern}/ in lib covers no file`);
  repo.write({ 'src/new.yml': '    b:  1\n' });
  expect((await obsx(repo, ['check', '--all'])).stdout).toContain(`/${pattern}/ in src has 1 new match`);
});

test('a reader is told of evidence that watches far more than its block lists or counts', async () => {
  const names = Array.from({ length: 14 }, (_, n) => `m${'x'.repeat(n)}`);
  const repo = guided({
    ...Object.fromEntries(names.map((name) => [`mods/${name}.py`, 'def run(): pass\n'])),
    'AGENTS.md': `Most modules are small.\n\nThere are 14 modules.\n\nThe modules:\n\n- ${names.join('\n- ')}\n`,
  });
  const evidence = [{ glob: 'mods/*.py' }, { grep: '^def', in: 'mods' }];
  const { warnings } = await record(repo, ...[1, 3, 5].map((line) => holds(line, evidence)));
  expect(warnings).toEqual([
    expect.stringContaining('AGENTS.md:1 neither lists nor counts the 14 matches of the glob mods/*.py'),
    expect.stringContaining('AGENTS.md:1 neither lists nor counts the 14 matches of the search'),
  ]);
});

test('a pattern on which other engines backtrack is simply run, and nothing goes to a shell', async () => {
  const repo = guided({ 'src/long.txt': `${'a'.repeat(50_000)}!` });
  const { recorded } = await record(
    repo,
    grep('^(a+)+$'),
    holds(5, { grep: '`touch ran`; --open-files-in-pager', in: '.' }),
  );
  expect([recorded.map(({ matches }) => matches[0].count), repo.has('ran')]).toEqual([[0, 0], false]);
});

test('a block with a certain broken reference cannot hold, but can be false', async () => {
  const repo = guided({ 'AGENTS.md': 'Start in `src/old.ts`.\n', 'src/old.ts': 'let old;\n' });
  repo.commit('Remove', { 'src/old.ts': null });
  const { recorded, rejected } = (await tryRecord(repo, [holds(1), refutes(1)])).data;
  expect([recorded.length, rejected[0].reason]).toEqual([
    1,
    expect.stringContaining('cannot hold: src/old.ts'),
  ]);
});

test('a false or reopened block takes no verdict without evidence', async () => {
  const repo = guided();
  await record(repo, holds(3), refutes(5, quote('RETRIES')));
  repo.write({ 'src/auth.ts': AUTH.replace('30', '45') });
  const rows = ['no_claim', 'cannot_tell'].flatMap((verdict) =>
    [3, 5].map((line) => ({ path: 'AGENTS.md', line, verdict })),
  );
  expect((await tryRecord(repo, rows)).data.rejected.length).toBe(4);
  await record(repo, { ...holds(5, quote('RETRIES')), verdict: 'no_claim' });
  expect(await counts(repo)).toEqual({ reopened: 1, no_claim: 1, unreviewed: 1 });
});

test('where rows name one block twice, false wins', async () => {
  const repo = guided();
  await record(repo, refutes(3), { path: 'AGENTS.md', line: 1, end_line: 5, verdict: 'no_claim' }, holds(5));
  expect(await counts(repo)).toEqual({ false: 1, no_claim: 1, holds: 1 });
});

test('a dry run makes the same checks, and writes nothing', async () => {
  const repo = guided();
  const input = linesOf([holds(3, { glob: 'lib/*' }), holds(5, quote('nothing'))]);
  const { code, stdout } = await obsx(repo, ['review', '--record', '-'], { input });
  expect([code, repo.isClean]).toEqual([1, true]);
  expect(stdout).toMatch(
    /lib\/\* matches nothing[^]*rejected row 2 \(AGENTS.md:5\)[^]*Would record 1 block \(1 holds\)/,
  );
});

test('rows may come from a file with a BOM, CRLF and blank lines, or as one JSON list, and from a subfolder', async () => {
  const repo = guided({ 'src/AGENTS.md': 'Other.\n' });
  repo.write({
    'src/a': `\uFEFF${linesOf([holds(1), '', holds(3)]).replaceAll('\n', '\r\n')}`,
    'src/b': JSON.stringify([holds(5)], null, 2),
  });
  for (const file of ['a', 'b']) await obsx(repo.at('src'), ['review', '--record', file, '--allow-write']);
  expect(await counts(repo, 'AGENTS.md')).toEqual({ holds: 3 });
  const { code, stderr } = await obsx(repo, ['review', '--record', 'nothing']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('nothing cannot be read')]);
  expect((await obsx(repo, ['review', '--record', '-', '--prune'])).stderr).toContain(
    '--record cannot be given with --prune',
  );
});

test('the store has no quoted code, the Markdown is not touched, and the folder marks no vault', async () => {
  const repo = guided();
  await record(repo, holds(3), holds(5, { grep: 'RETR', in: 'src' }));
  expect(repo.git('status', '--porcelain')).toBe('?? .obsx/');
  expect(repo.read(storeFiles(repo)[0])).not.toMatch(/SESSION_MINUTES|RETRIES|Sessions/);
  expect((await obsx(repo, ['--json', 'status'])).error.type).toBe('VaultNotFound');
});

test('a store that a symlink leads out of the repo is not written to', async () => {
  const [repo, outside] = [guided(), new Folder()];
  symlinkSync(outside.path, repo.at('.obsx'));
  expect((await tryRecord(repo, [holds(3)])).error.message).toContain('leads outside');
  expect(outside.has('reviews')).toBe(false);
});

test('rows may come from a file in UTF-16, and a store that git ignores is named', async () => {
  const repo = guided({ '.gitignore': '.obsx/\n' });
  writeFileSync(repo.at('rows.txt'), `\uFEFF${JSON.stringify(holds(3))}\r\n`, 'utf16le');
  const { stdout } = await obsx(repo, ['review', '--record', 'rows.txt', '--allow-write']);
  expect(stdout).toContain('git ignores .obsx/reviews/');
  expect(await counts(repo)).toEqual({ holds: 1, unreviewed: 2 });
});

test('the file of rows is no evidence, whether it stays in the repo or goes', async () => {
  const rows = [
    holds(3, [{ grep: 'redis', in: '.' }, { glob: '*' }]),
    holds(5, quote('verdict', 'rows.jsonl')),
  ];
  const repo = guided().write({ 'rows.jsonl': linesOf(rows) });
  const { data } = await obsx(repo, ['--json', 'review', '--record', 'rows.jsonl', '--allow-write']);
  expect(data.rejected).toMatchObject([{ row: 2, reason: expect.stringContaining('from these rows') }]);
  expect(await counts(repo)).toEqual({ holds: 1, unreviewed: 2 });
  repo.write({ 'rows.jsonl': null });
  expect(await counts(repo)).toEqual({ holds: 1, unreviewed: 2 });
});
