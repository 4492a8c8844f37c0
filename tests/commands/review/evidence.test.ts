import { expect, test } from 'vitest';
import { AUTH, counts, guided, holds, pressing, queue, quote, record } from '../../helpers/review';

const TOOLS = {
  'src/tools/a.ts': 'export function a() {}\n',
  'src/tools/b.ts': 'export function b() {}\nlet x;\n',
};
const GLOB = { glob: 'src/tools/*' };
const GREP = { grep: '^ *export function [[:alpha:]]+\\(', in: 'src/tools' };
const auth = (text) => ({ 'src/auth.ts': text });

test.each([
  ['a quote whose value changes', quote(), auth(AUTH.replace('30', '45')), true],
  ['a quote whose number grows a digit', quote('= 30'), auth(AUTH.replace('30', '300')), true],
  ['a quote whose number grows a fraction', quote('= 30'), auth(AUTH.replace('30', '30.5')), true],
  ['a quote whose name grows a prefix', quote(), auth(AUTH.replace('SESSION', 'MAX_SESSION')), true],
  ['a quote whose name grows a hyphen', quote('export const'), auth('export const-enum'), true],
  ['a quote that stands less often', quote('export const'), auth('export const A = 1;'), true],
  ['a quote whose file is deleted', quote(), auth(null), true],
  ['a quote that stands more often', quote(), auth(AUTH + AUTH), false],
  ['a quote that is laid out anew', quote(), auth('// A\r\nconst SESSION_MINUTES=\r\n\t30;'), false],
  ['a quote of two lines', quote('= 30;\nexport const RETRIES'), auth(`\n${AUTH}`), false],
  ['a quote whose file is renamed', quote(), { ...auth(null), 'lib/login.ts': `${AUTH}let a;\n` }, false],
  [
    'a quote that changes in a renamed file',
    quote('= 3;'),
    { ...auth(null), 'lib/auth.ts': AUTH.replace('= 3;', '= 4;') },
    true,
  ],
  ['a glob with one more file', GLOB, { 'src/tools/c.ts': '' }, true],
  ['a glob with one more folder', GLOB, { 'src/tools/c/d.ts': '' }, true],
  ['a glob with one file less', GLOB, { 'src/tools/a.ts': null }, true],
  ['a glob whose files are edited', GLOB, { 'src/tools/a.ts': '' }, false],
  [
    'a glob of folders with one more file',
    { glob: 'src/*/' },
    { 'src/c.ts': '', 'src/tools/c.ts': '' },
    false,
  ],
  ['a glob of folders with one more', { glob: './src/*/' }, { 'src/c/d.ts': '' }, true],
  ['a glob with parentheses', { glob: 'app/(auth)/*.{ts,tsx}' }, { 'app/(auth)/page.tsx': '' }, true],
  ['a glob of one file', { glob: 'src/auth.ts' }, auth(null), true],
  ['a glob with one more ignored file', GLOB, { '.gitignore': '*.log', 'src/tools/a.log': '' }, false],
  ['a glob over the store and the reviewed file', { glob: '**' }, { '.obsx/reviews/a.txt': '' }, false],
  ['a search with one more line', GREP, { 'src/tools/c.ts': 'export function c() {}\n' }, true],
  ['a search with one line twice', GREP, { 'src/tools/c.ts': TOOLS['src/tools/a.ts'] }, true],
  ['a search with another line', GREP, { 'src/tools/a.ts': 'export function z() {}\n' }, true],
  [
    'a search whose line is spaced anew',
    GREP,
    { 'src/tools/a.ts': '\n  export function a( ) { }\r\n' },
    false,
  ],
  ['a search whose other lines change', GREP, { 'src/tools/b.ts': 'export function b() {}\n' }, false],
  [
    'a search whose folder is renamed',
    GREP,
    { 'src/tools': null, 'lib/a.ts': TOOLS['src/tools/a.ts'], 'lib/b.ts': TOOLS['src/tools/b.ts'] },
    false,
  ],
  [
    'a search for nothing that finds something',
    { grep: '\\<redis\\>|memcache', in: '**/*.ts' },
    { 'a.ts': 'use redis' },
    true,
  ],
  [
    'a search that would find the reviewed file and the store',
    { grep: 'Sessions', in: '.' },
    { 'b.ts': '' },
    false,
  ],
])('%s', async (_name, evidence, files, isChanged) => {
  const repo = guided(TOOLS);
  await record(repo, holds(3, evidence));
  repo.commit('Review');
  const expected = { [isChanged ? 'reopened' : 'holds']: 1, unreviewed: 2 };
  repo.write(files);
  expect(await counts(repo, 'AGENTS.md')).toEqual(expected);
  const sha = repo.commit('Change');
  repo.commit(
    'Go on',
    repo.has('src/tools/b.ts') ? { 'src/tools/b.ts': `${repo.read('src/tools/b.ts')}\n` } : {},
  );
  const [first] = (await queue(repo, 'AGENTS.md')).blocks;
  if (isChanged) expect(first.hints[0]).toContain(`Its evidence changed in ${sha.slice(0, 7)} (Change)`);
  else expect(first.why).toBe('new');
});

test('a reopened block shows the diff of each piece of evidence', async () => {
  const repo = guided(TOOLS);
  await record(repo, holds(3, [quote(), GLOB, GREP]));
  repo.write({
    ...auth(AUTH.replace('30', '45')),
    'src/tools/a.ts': null,
    'src/tools/c.ts': 'export function c(d) {}',
  });
  expect((await queue(repo)).blocks[0].hints[0].split('\n')).toEqual([
    'Its evidence changed:',
    '@@ src/auth.ts:1',
    '-export const SESSION_MINUTES = 30;',
    '+export const SESSION_MINUTES = 45;',
    ' export const RETRIES = 3;',
    '@@ src/tools/*',
    '-src/tools/a.ts',
    '+src/tools/c.ts',
    `@@ /${GREP.grep}/ in src/tools`,
    '+src/tools/c.ts:1: export function c(d) {}',
    '-src/tools/a.ts:1: export function a() {}',
  ]);
});

test('a block holds again when its evidence comes back', async () => {
  const repo = guided();
  await record(repo, holds(3));
  repo.commit('Change', auth(AUTH.replace('30', '45')));
  expect(await pressing(repo)).toEqual(['AGENTS.md:3 evidence_changed']);
  repo.commit('Revert', auth(`// Back\n${AUTH}`));
  expect(await pressing(repo)).toEqual([]);
});

test('evidence may be in a file that is not committed yet', async () => {
  const repo = guided().write({ 'src/new.ts': 'const PORT = 80;\n' });
  await record(repo, holds(3, [quote('PORT = 80', 'src/new.ts'), { grep: 'PORT', in: 'src' }]));
  repo.commit('Add a port');
  expect(await counts(repo)).toEqual({ holds: 1, unreviewed: 2 });
});

test("verdicts outlast a squash and a shallow clone, where today's text stands in for the diff", async () => {
  const repo = guided(TOOLS);
  repo.git('switch', '-qc', 'work');
  repo.commit('Comment', auth(`// Draft\n${AUTH}`));
  await record(repo, holds(3, [quote(), GREP]), holds(5, quote('RETRIES = 3')));
  repo.commit('Review', { ...auth(null), 'lib/auth.ts': AUTH });
  repo.git('switch', '-q', 'main');
  repo.git('merge', '--squash', 'work');
  repo.commit('Squash');
  expect(await counts(repo.clone('--depth', '1'))).toEqual({ holds: 2, unreviewed: 1 });

  repo.commit('Change', { 'lib/auth.ts': AUTH.replace('30', '45'), 'src/tools/a.ts': '' });
  const { blocks, coverage } = await queue(repo.clone('--depth', '1'));
  expect(coverage).toMatchObject({ holds: 1, reopened: 1 });
  expect(blocks[0].hints[0]).toMatch(/as it is today.*\n export const SESSION_MINUTES = 45;/);
  expect(blocks[0].hints[0]).toContain('-src/tools/a.ts: (1 line, of a version that this clone lacks)');
});

test('searches for one pattern over the same files each count a line once', async () => {
  const repo = guided(TOOLS);
  const ranges = ['src', 'src/tools', 'src/tools/*.ts'];
  const { recorded } = await record(repo, ...ranges.map((one, n) => holds(2 * n + 1, { ...GREP, in: one })));
  expect(recorded.map(({ matches }) => matches[0].count)).toEqual([2, 2, 2]);
  expect(await counts(repo)).toEqual({ holds: 3 });
});
