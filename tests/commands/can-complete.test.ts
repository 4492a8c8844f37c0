import { expect, test } from 'vitest';
import { creation, findings, states, text, write } from '../helpers/cli';
import { frontmatter, items, verdicts as allVerdicts } from '../helpers/notes';
import { Folder, GitRepo, project } from '../helpers/repo';

const done = (source_commit, more = {}) => ({ status: 'done', source_commit, ...more });
const byPr = (source_pr) => done(undefined, { source_pr });
/** These tests are about whether a commit has landed, and not about what ties it to its item. */
const verdicts = (found) =>
  Object.fromEntries(
    Object.entries(allVerdicts(found)).map(([id, said]) => [id, said.replace(' evidence_untied', '')]),
  );
const REFUTED = 'unproven evidence_refuted';
const UNCONFIRMED = 'unknown evidence_unconfirmed';

/** Commits each set of files on a new branch, and returns to main. */
function branch(repo, name, ...changes) {
  repo.git('switch', '-qc', name);
  const shas = changes.map((files, index) => repo.commit(`${name} ${index}`, files));
  repo.git('switch', '-q', 'main');
  return shas;
}

function squash(repo, name, message) {
  repo.git('merge', '--squash', name);
  return repo.commit(message);
}

test.each([
  ...['', 'null', '""', '[]'].map((typed) => [typed, 'missing', 'completion requires repo evidence']),
  ['TODO', 'refuted', 'TODO'],
  ['a'.repeat(40), 'refuted', 'not found'],
])('source_commit: %s is refused on every surface', async (typed, evidence, cause) => {
  const { vault } = project();
  vault.write(items({ closed: done(typed), open: { source_commit: typed } }));
  const before = vault.read('Backlog/open.md');
  expect((await states(vault)).closed).toBe('unproven');
  const asked = await creation(vault, 'can-complete', 'open');
  expect([asked.code, asked.data]).toMatchObject([
    1,
    { allowed: false, evidence, reason: expect.stringContaining(cause) },
  ]);
  for (const args of [
    ['update', 'open', '--status', 'Shipped'],
    ['add', '--title', 'T', '--project', 'p', '--status', 'done'],
  ]) {
    const { code, error } = await creation(vault, 'backlog', ...args, '--allow-write');
    expect([code, error]).toMatchObject([
      1,
      { type: 'CompletionRefused', exit_code: 1, hint: expect.stringContaining('archived') },
    ]);
  }
  expect(vault.read('Backlog/open.md')).toBe(before);
});

test('a commit counts once it has landed: itself, rebased or squashed', async () => {
  const lines = (top, bottom) => `${top}\n${'same\n'.repeat(3)}${bottom}\n`;
  const { repo, vault, first } = project({ 'a.ts': lines(1, 1) });
  const [merged] = branch(repo, 'merged', { 'm.ts': '1' });
  const [rebased] = branch(repo, 'rebased', { 'a.ts': lines(1, 2) });
  const [early, late] = branch(repo, 'squashed', { 's.ts': '1' }, { 's.ts': '2', 't.ts': '1' });
  const [open] = branch(repo, 'open', { 'a.ts': lines(1, 3) });
  const [empty] = branch(repo, 'empty', {});
  repo.commit('Meanwhile', { 'a.ts': lines('0\n0', 1) });
  repo.commit('Nothing');
  repo.git('merge', '--no-ff', '-m', 'Merge', 'merged');
  repo.git('cherry-pick', rebased);
  const squashed = squash(repo, 'squashed', 'Squash');
  repo.git('switch', '-q', 'open');
  vault.write(
    items({
      url: done(`https://example.com/acme/erp/commit/${first}`),
      merged: done(merged.slice(0, 8)),
      rebased: done(rebased),
      early: done(early),
      late: done(late),
      open: done(open),
      empty: done(empty),
      claimed: done(open, { status: 'pr_merged' }),
      tree: done(repo.git('rev-parse', 'HEAD^{tree}')),
      next: {},
    }),
  );
  expect(verdicts(await findings(vault))).toEqual({
    ...Object.fromEntries(['url', 'merged', 'rebased', 'early', 'late', 'next'].map((id) => [id, 'fresh'])),
    open: 'unknown evidence_unmerged',
    empty: 'unknown evidence_unmerged',
    claimed: 'unproven evidence_unmerged',
    tree: REFUTED,
  });
  await write(vault, 'backlog', 'update', 'next', '--status', 'done', '--source-commit', 'squashed');
  expect(frontmatter(vault, 'Backlog/next.md')).toMatchObject({
    source_commit: squashed,
    source_repo: 'erp',
  });
});

test('after a squash and a fresh clone, only the PR proves the work', async () => {
  const { repo } = project();
  const [lost] = branch(repo, 'fix', { 'fix.ts': '1' });
  squash(repo, 'fix', 'Fix (#42)');
  repo.git('branch', '-D', 'fix');
  const clone = repo.clone().write(
    items({
      with: done(lost, { source_pr: '#42' }),
      without: done(lost),
      other: done(lost, { source_pr: 4 }),
    }),
  );
  expect(verdicts(await findings(clone))).toEqual({ with: 'fresh', without: REFUTED, other: REFUTED });
  expect((await creation(clone, 'can-complete', 'without')).data.hint).toContain('git fetch');
});

test('a revert refutes the work until it is applied again', async () => {
  const { repo, vault } = project();
  const revert = (...args) => (repo.git('revert', '--no-edit', ...args), repo.head);
  const [undone, restored, picked] = ['a', 'b', 'c'].map((name) =>
    repo.commit(`Add ${name}`, { [name]: name }),
  );
  revert(undone);
  revert(revert(restored));
  revert(picked);
  repo.git('cherry-pick', picked);
  const [inMerge] = branch(repo, 'merged', { d: 'd' });
  repo.git('merge', '--no-ff', '-m', 'Merge pull request #1 from acme/merged', 'merged');
  revert('-m', '1', 'HEAD');
  const [inSquash] = branch(repo, 'squashed', { e: 'e' }, { f: 'f' });
  squash(repo, 'squashed', 'Add e (#2)');
  repo.commit('Revert "Add e (#2)" (#3)', { e: null, f: null });
  const shas = { undone, restored, picked, inMerge, inSquash };
  vault.write(
    items({
      ...Object.fromEntries(Object.entries(shas).map(([id, sha]) => [id, done(sha)])),
      1: byPr(1),
      2: byPr(2),
      3: byPr(3),
    }),
  );
  expect(verdicts(await findings(vault))).toEqual({
    ...Object.fromEntries(['undone', 'inMerge', 'inSquash', 1, 2].map((id) => [id, REFUTED])),
    ...Object.fromEntries(['restored', 'picked', 3].map((id) => [id, 'fresh'])),
  });
});

test('a merge that was reverted and merged again from a new branch stands', async () => {
  const { repo, vault } = project();
  const [one, two] = branch(repo, 'fix', { a: '1' }, { b: '1' });
  repo.git('merge', '--no-ff', '-m', 'Merge pull request #1 from acme/fix', 'fix');
  repo.git('revert', '--no-edit', '-m', '1', 'HEAD');
  repo.commit('Reland the fix (#2)', { a: '1', b: '1' });
  vault.write(items({ one: done(one), two: done(two), pr: byPr(1) }));
  expect(await states(vault)).toEqual({ one: 'fresh', two: 'fresh', pr: 'fresh' });
});

test("each host's merge message verifies its PR, and nothing else does", async () => {
  const { repo, vault } = project();
  repo.git('remote', 'add', 'origin', 'https://example.com/acme/erp.git');
  [
    'Merge pull request #11 from acme/fix',
    'Fix (#12)',
    "Merge branch 'a' into 'main'\n\nSee merge request acme/erp!13",
    'Merged in fix (pull request #14)',
    'Pull request #15: Fix',
    'Merged PR 16: Fix',
    "Merge pull request 'Fix' (#17) from fix into main",
    'Prepare for #18',
  ].forEach((message, index) => repo.commit(message, { 'a.ts': `${index}` }));
  repo.git('switch', '-qc', 'side');
  repo.commit('Not landed (#19)', { 'a.ts': 'side' });
  const verified = [
    '11',
    '#12',
    '!13',
    'PR #14',
    'acme/erp#15',
    'https://example.com/acme/erp/pull/16',
    '17',
  ];
  const unconfirmed = ['1', '18', '19', 'acme/shop#11'];
  vault.write(items(Object.fromEntries([...verified, ...unconfirmed].map((pr, id) => [id, byPr(pr)]))));
  expect(Object.values(verdicts(await findings(vault)))).toEqual([
    ...verified.map(() => 'fresh'),
    ...unconfirmed.map(() => UNCONFIRMED),
  ]);
});

test('the default branch is the one that origin names, remote or local', async () => {
  const { repo } = project();
  const [onMain] = branch(repo, 'develop', {}).map(() => repo.commit('Hotfix', { hot: '1' }));
  repo.git('switch', '-q', 'develop');
  const pushed = repo.commit('Pushed', { a: '1' });
  const clone = repo.clone();
  const local = clone.commit('Local', { b: '1' });
  clone.write(items({ onMain: done(onMain), pushed: done(pushed), local: done(local) }));
  expect(await states(clone)).toEqual({ onMain: 'unknown', pushed: 'fresh', local: 'fresh' });
});

test('neither a commit of notes nor the baseline is proof', async () => {
  const repo = new GitRepo();
  const code = repo.commit('Start', { 'a.ts': '1' });
  const { id, path } = await write(
    repo.configure({}),
    'backlog',
    'add',
    '--title',
    'T',
    '--project',
    'p',
    '--source-commit',
    'HEAD',
  );
  const notesOnly = repo.commit('Plan');
  const ask = async (...flags) => (await creation(repo, 'can-complete', id, ...flags)).data;
  expect(await ask()).toMatchObject({ allowed: true, evidence: 'unconfirmed' });
  expect(await ask('--source-commit', notesOnly)).toMatchObject({ allowed: true, evidence: 'unconfirmed' });
  expect((await write(repo, 'backlog', 'update', id, '--status', 'done')).warnings).toEqual([
    expect.stringContaining('baseline'),
  ]);
  expect(await states(repo)).toEqual({ [id]: 'unknown' });

  expect(await states(repo.configure({ requireVerifiedEvidence: true }))).toEqual({ [id]: 'unproven' });
  expect(await text(repo, 'can-complete', id)).toMatch(/^Refused/);
  expect(
    (
      await write(
        repo,
        'backlog',
        'update',
        id,
        '--status',
        'done',
        '--source-commit',
        'HEAD~1',
        '--because',
        'It is',
      )
    ).warnings,
  ).toEqual([]);
  expect(frontmatter(repo, path).source_commit).toBe(code);
  expect(frontmatter(repo, path)).not.toHaveProperty('baseline_commit');
  expect(await states(repo)).toEqual({ [id]: 'fresh' });
});

test('without a repo, evidence is a warning', async () => {
  const vault = new Folder().write(items({ a: {} }));
  const { warnings } = await write(
    vault,
    'backlog',
    'update',
    'a',
    '--status',
    'pr_merged',
    '--source-commit',
    '0012345',
  );
  expect(warnings).toEqual([expect.stringContaining('unconfirmed')]);
  expect(verdicts(await findings(vault))).toEqual({ a: `${UNCONFIRMED} repo_unavailable` });
});

test('an old claim blocks no other edit, and good evidence cannot be swapped for bad', async () => {
  const { vault, first } = project();
  vault.write(items({ claimed: done(), proven: done(first) }));
  expect((await write(vault, 'backlog', 'update', 'claimed', '--priority', 'P1')).changes).not.toEqual([]);
  for (const commit of ['', 'banana', '--output=x', 'b'.repeat(40)]) {
    expect(
      (await creation(vault, 'backlog', 'update', 'proven', '--source-commit', commit, '--allow-write')).error
        .type,
    ).toBe('CompletionRefused');
  }
  expect((await creation(vault, 'can-complete', 'proven', '--status', 'ready')).code).toBe(2);
});

test('a small change has not landed because the same lines were added elsewhere in its file', async () => {
  const lines = Array.from({ length: 40 }, (_, index) => `line ${index}`);
  const guarded = (at) => ({ 'a.txt': `${lines.toSpliced(at, 0, 'auth()').join('\n')}\n` });
  const { repo, vault } = project({ 'a.txt': `${lines.join('\n')}\n` });
  const [work] = branch(repo, 'guard', guarded(3));
  repo.commit('Guard another place', guarded(35));
  vault.write(items({ a: done(work) }));
  expect(verdicts(await findings(vault)).a).toBe('unknown evidence_unmerged');
  squash(repo, 'guard', 'Squashed (#3)');
  expect((await states(vault)).a).toBe('fresh');
});

test('work that was reverted on its branch is not in the squash', async () => {
  const { repo, vault } = project();
  const [undone] = branch(repo, 'feature', { 'b.txt': 'b' });
  repo.git('switch', '-q', 'feature');
  repo.git('revert', '--no-edit', undone);
  const kept = repo.commit('Other work', { 'c.txt': 'c' });
  repo.git('switch', '-q', 'main');
  squash(repo, 'feature', 'Feature (#6)');
  vault.write(items({ undone: done(undone), kept: done(kept) }));
  expect(await states(vault)).toEqual({ undone: 'unknown', kept: 'fresh' });
});

test.each(['commits A and B.', 'commit A, B', 'commits:\n- A\n- B'])(
  '"This reverts %j" undoes both',
  async (said) => {
    const { repo, vault } = project();
    const [a, b] = ['a', 'b'].map((name) => repo.commit(name, { [name]: name }));
    repo.commit(`Back out\n\nThis reverts ${said.replace('A', a).replace('B', b)}`, { a: null, b: null });
    vault.write(items({ a: done(a), b: done(b) }));
    expect(verdicts(await findings(vault))).toEqual({ a: REFUTED, b: REFUTED });
  },
);

test("another repo for a done note's evidence goes through the gate", async () => {
  const { vault } = project();
  vault.write(items({ a: done('deadbeef1', { source_repo: 'typo' }) }));
  const { error } = await creation(vault, 'backlog', 'update', 'a', '--source-repo', 'erp');
  expect(error.type).toBe('CompletionRefused');
});

test('an open note gets no authority from a PR that cannot be read', async () => {
  const { vault } = project();
  vault.write(items({ a: { source_pr: 'TODO', authority_level: 'repo_grounded' } }));
  expect((await findings(vault)).a).toMatchObject({
    codes: ['bad_field'],
    authority_level: 'agent_reported_unverified',
  });
});

test.each([
  'Revert "feat: add login" (#99)',
  'Revert "feat: add login (#1)" (#99) [skip ci]',
  'revert: add login',
  'Revert commits 0000000, SHA, and 1111111',
  'Back out the form\n\nReverts !1',
])('%j refutes the squash that it undoes', async (message) => {
  const { repo, vault } = project();
  const other = repo.commit('fix: add login again', { b: 'b' });
  const sha = repo.commit('feat: add login (#1) [skip ci]', { a: 'a' });
  repo.commit(message.replace('SHA', sha.slice(0, 9)), { a: null });
  vault.write(items({ commit: done(sha), pr: byPr(1), other: done(other) }));
  expect(await states(vault)).toEqual({ commit: 'unproven', pr: 'unproven', other: 'fresh' });
});

test("neither a submodule's PR nor one of another owner's repo is this repo's", async () => {
  const { repo, vault } = project();
  repo.commit('Fix (#42)', {
    '.gitmodules': '[submodule "lib"]\n\tpath = vendor/lib\n\turl = https://example.com/acme/lib.git\n',
  });
  repo.git('config', 'submodule.lib.url', 'https://example.com/acme/lib.git');
  vault.write(
    items({
      own: byPr('acme/erp#42'),
      lib: byPr('acme/lib#42'),
      namesake: byPr('https://example.com/other/erp/pull/42'),
    }),
  );
  expect((await states(vault)).lib).toBe('unknown');
  repo.git('remote', 'add', 'origin', 'git@example.com:Acme/erp.git');
  expect(await states(vault)).toEqual({ own: 'fresh', lib: 'unknown', namesake: 'unknown' });
});

test('an empty commit is no evidence, and neither is a twin that differs in what matters', async () => {
  const filler = 'same\n'.repeat(9);
  const { repo, vault } = project({ 'a.py': 'if a:\n    b()\n', 'b.txt': `top\n${filler}end\n` });
  const [indented] = branch(repo, 'indented', { 'a.py': 'if a:\n    b()\n    c()\n' });
  repo.commit('indented 0', { 'a.py': 'if a:\n    b()\nc()\n' });
  repo.git('switch', '-qc', 'elsewhere');
  const elsewhere = repo.commit('fix', { 'b.txt': `new\ntop\n${filler}end\n` });
  repo.git('switch', '-q', 'main');
  repo.commit('Add a prefix', { 'b.txt': `top\n${filler}end\nnew\n` });
  vault.write(
    items({ indented: done(indented), elsewhere: done(elsewhere), empty: done(repo.commit('Nothing')) }),
  );
  expect(await states(vault)).toEqual({ indented: 'unknown', elsewhere: 'unknown', empty: 'unknown' });
});

test.each(['trunk', 'production'])(
  'a branch off %s has not landed, though no remote names the default branch',
  async (name) => {
    const { repo, vault, first } = project();
    repo.git('branch', '-m', name);
    repo.git('switch', '-qc', 'topic');
    vault.write(items({ landed: done(first), waiting: done(repo.commit('Work', { a: 'a' })) }));
    expect(await states(vault)).toEqual({ landed: 'fresh', waiting: 'unknown' });
  },
);
