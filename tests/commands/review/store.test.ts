import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { built, obsx } from '../../helpers/cli';
import {
  AUTH,
  counts,
  guided,
  holds,
  linesOf,
  pressing,
  queue,
  quote,
  record,
  refutes,
  storeFiles,
} from '../../helpers/review';

const prune = (repo) => obsx(repo, ['--json', 'review', '--prune', '--allow-write']);

/** Does some work on a branch and on main, and merges the two as a host would. */
async function onTwoBranches(repo, theirs, ours) {
  repo.commit('Before');
  repo.git('switch', '-qc', 'theirs');
  await theirs();
  repo.commit('Theirs');
  repo.git('switch', '-q', 'main');
  await ours();
  repo.commit('Ours');
  repo.git('merge', '-q', 'theirs');
}

test('branches merge without a conflict, and of verdicts that did not see each other, false wins', async () => {
  const repo = guided();
  await record(repo, holds(3));
  await onTwoBranches(
    repo,
    () => record(repo, refutes(3)),
    () => record(repo, holds(3), holds(5)),
  );
  expect(await counts(repo)).toEqual({ false: 1, holds: 1, unreviewed: 1 });
  await record(repo, holds(3));
  expect(await counts(repo)).toEqual({ holds: 2, unreviewed: 1 });
});

test('verdicts outlast a rebase', async () => {
  const repo = guided();
  repo.git('switch', '-qc', 'work');
  await record(repo, holds(3));
  repo.commit('Review');
  repo.git('switch', '-q', 'main');
  repo.commit('Comment', { 'src/auth.ts': `// A comment\n${AUTH}` });
  repo.git('rebase', '-q', 'main', 'work');
  expect(await counts(repo)).toEqual({ holds: 1, unreviewed: 2 });
});

test('clearing keeps the verdict of a block that has moved into a file which is not yet added to git', async () => {
  const repo = guided();
  await record(repo, holds(3));
  const block = 'Sessions last half an hour.\n';
  repo.write({ 'AGENTS.md': repo.read('AGENTS.md').replace(block, ''), '.cursor/rules/sessions.mdc': block });
  expect((await prune(repo)).data).toMatchObject({ cleared: 0, kept: 1 });
});

test('several agents can record at once', async () => {
  const repo = guided();
  const args = ['review', '--record', '-', '--allow-write'];
  const runs = await Promise.all(
    [1, 3, 5, 5].map((line) => built(repo, args, { input: linesOf([holds(line)]) })),
  );
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
  expect(await counts(repo)).toEqual({ holds: 3 });
});

test('--prune clears superseded verdicts and those of blocks that are gone, and changes no state', async () => {
  const repo = guided({ 'docs/a.md': 'Soon gone.\n' });
  await record(repo, holds(1), holds(3), refutes(5), holds(1, quote(), 'docs/a.md'));
  await record(repo, holds(3, quote('= 30')));
  repo.git('mv', 'AGENTS.md', 'CLAUDE.md');
  repo.commit('Edit', { 'docs/a.md': null, 'CLAUDE.md': repo.read('CLAUDE.md').replace('three', 'four') });
  const before = await counts(repo);
  expect(before).toEqual({ holds: 2, reopened: 1 });
  expect((await obsx(repo, ['review', '--prune'])).stdout).toBe(
    'Would clear 2 verdicts, and keep 3. Add --allow-write.\n',
  );
  expect((await prune(repo)).data).toMatchObject({ cleared: 2, kept: 3 });
  expect(await counts(repo)).toEqual(before);
  repo.commit('Clear');
  await prune(repo);
  expect([storeFiles(repo).length, await counts(repo)]).toEqual([1, before]);
  expect(repo.read(storeFiles(repo)[0])).not.toContain('AGENTS.md');
  expect((await prune(repo)).data.changes).toEqual([]);
});

test('two branches that both clear the store merge, and lose nothing', async () => {
  const repo = guided({ 'AGENTS.md': Array.from({ length: 20 }, (_, n) => `- Claim ${n}`).join('\n') });
  await record(repo, refutes(1), ...Array.from({ length: 19 }, (_, n) => holds(n + 2)));
  const change = (row) => () => record(repo, row).then(() => prune(repo));
  await onTwoBranches(repo, change(holds(1)), change(refutes(2)));
  expect(await pressing(repo)).toEqual(['AGENTS.md:2 false']);
  expect((await prune(repo)).data.kept).toBe(20);
  expect(await counts(repo)).toEqual({ holds: 19, false: 1 });
});

test('between conflict markers only false counts, and nothing recorded is lost', async () => {
  const repo = guided({ 'docs/a.md': 'Other.\n' });
  await record(repo, holds(1), holds(3), refutes(5));
  const [file] = storeFiles(repo);
  const whole = repo.read(file);
  const [first, second, third] = whole.trim().split('\n');
  repo.write({ [file]: [first, '<<<<<<< HEAD', second, '=======', third, '>>>>>>> theirs'].join('\n') });
  expect(await counts(repo, 'AGENTS.md')).toEqual({ holds: 1, false: 1, unreviewed: 1 });
  expect((await queue(repo)).unchecked).toEqual([
    {
      path: 'AGENTS.md',
      reason: `${file}:2 is a conflict marker`,
      hint: expect.stringContaining('keep the lines of both'),
    },
  ]);
  expect((await obsx(repo, ['review'])).stdout).toContain('is a conflict marker');
  expect((await prune(repo)).error.message).toContain('nothing was cleared');
  await record(repo, holds(1, quote(), 'docs/a.md'));
  expect(repo.read(file)).toContain('<<<<<<<');
  repo.write({ [file]: whole.replaceAll('\n', '\r\n') });
  expect(await counts(repo)).toEqual({ holds: 3, false: 1 });
});

test.each([
  [(row) => JSON.stringify(row).slice(0, 60), 'is not a verdict'],
  [() => 'null', 'is not a verdict'],
  [(row) => JSON.stringify({ ...row, version: 2 }), 'later release'],
  [(row) => JSON.stringify({ ...row, evidence: [] }), 'is not a verdict'],
  [
    (row) => JSON.stringify({ ...row, evidence: [{ ...row.evidence[0], path: '../secret' }] }),
    'is not a verdict',
  ],
  [
    (row) => JSON.stringify({ ...row, evidence: [{ ...row.evidence[0], blob: 'disk:../secret' }] }),
    'is not a verdict',
  ],
  [
    (row) => JSON.stringify({ ...row, evidence: [{ grep: '(a*)*\\1', in: '.', files: [] }] }),
    'back-reference',
  ],
  [(row) => JSON.stringify({ ...row, evidence: [{ glob: '*a'.repeat(40), paths: [] }] }), 'wildcards'],
  [(row) => JSON.stringify({ ...row, repo: 'elsewhere' }), 'no repo named elsewhere'],
  [() => ' '.repeat(11_000_000), 'over 10 MiB'],
])('a stored line that cannot be trusted reviews nothing, and is named: %#', async (damage, reason) => {
  const repo = guided();
  await record(repo, holds(3));
  const [file] = storeFiles(repo);
  await record(repo, holds(5));
  repo.write({ [file]: damage(JSON.parse(repo.read(file))) });
  const { coverage, unchecked } = await queue(repo);
  expect(coverage).toMatchObject({ holds: 1, unreviewed: 2 });
  expect(unchecked).toMatchObject([{ path: 'AGENTS.md', reason: expect.stringContaining(reason) }]);
});

test('the hashes in a store never change, since verdicts are found by them', async () => {
  const repo = guided();
  await record(repo, holds(3, [quote(), { grep: 'RETRIES', in: 'src' }]));
  const { evidence, blocks } = JSON.parse(repo.read(storeFiles(repo)[0]));
  expect([evidence[0].hash, evidence[1].files[0].lines, blocks[0].words, blocks[0].sample])
    .toMatchInlineSnapshot(`
    [
      "aa6755bc5cccaa68b9ce",
      [
        "d5ff52ac",
      ],
      "d06771999f72",
      "21352a6db781de7",
    ]
  `);
});

test('a sparse checkout hides no verdict, and --prune clears none in it', async () => {
  const repo = guided({ 'docs/a.md': 'One.\n' });
  await record(repo, refutes(3), refutes(1, quote(), 'docs/a.md'));
  repo.commit('Review');
  for (const folders of [['src'], ['docs'], ['.obsx']]) {
    repo.git('sparse-checkout', 'set', ...folders);
    expect(await pressing(repo)).toEqual(['AGENTS.md:3 false', 'docs/a.md:1 false']);
    expect((await prune(repo)).error.message).toContain('sparse checkout');
  }
  repo.git('sparse-checkout', 'disable');
  expect((await prune(repo)).data).toMatchObject({ cleared: 0, kept: 2 });
});

test('a block that one branch found false is reopened, although another repaired it and carried holds over', async () => {
  const repo = guided({ 'AGENTS.md': '# Guide\n\nSee `src/auth.ts` for the length.\n' });
  await record(repo, holds(3));
  await onTwoBranches(
    repo,
    () => record(repo, refutes(3)),
    () => {
      repo.git('mv', 'src/auth.ts', 'src/login.ts');
      return obsx(repo, ['repair', '--allow-write']);
    },
  );
  await prune(repo);
  expect(await pressing(repo)).toEqual(['AGENTS.md:3 evidence_changed']);
  await record(repo, holds(3, quote('= 30', 'src/login.ts')));
  expect(await counts(repo)).toEqual({ holds: 1, unreviewed: 1 });
});

test('verdicts follow a file that leaves a symlink in its place', async () => {
  const repo = guided();
  await record(repo, holds(3), refutes(5));
  repo.git('mv', 'AGENTS.md', 'CLAUDE.md');
  symlinkSync('CLAUDE.md', repo.at('AGENTS.md'));
  expect(await pressing(repo)).toEqual(['CLAUDE.md:5 false']);
  expect((await prune(repo)).data).toMatchObject({ cleared: 0, kept: 2 });
  expect(await counts(repo)).toEqual({ holds: 1, false: 1, unreviewed: 1 });
});

test('a false wording that was taken back does not reopen a later verdict', async () => {
  const repo = guided();
  const text = repo.read('AGENTS.md');
  await record(repo, holds(3));
  await record(repo.write({ 'AGENTS.md': text.replace('half an', 'an') }), refutes(3));
  const later = ['--now', '2030-01-01', 'review', '--record', '-', '--allow-write'];
  await obsx(repo.write({ 'AGENTS.md': text }), later, { input: linesOf([holds(3)]) });
  expect(await counts(repo)).toEqual({ holds: 1, unreviewed: 2 });
});
