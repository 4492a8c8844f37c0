import { describe, expect, test } from 'vitest';
import { creation, findings, write } from '../helpers/cli';
import { code, item, repoWithBacklog } from '../helpers/history';
import { frontmatter } from '../helpers/notes';
import { project } from '../helpers/repo';

const NOTE = 'Backlog/task-1.md';
const close = (place, sha = 'HEAD', id = 'task-1') =>
  creation(place, 'backlog', 'update', id, '--status', 'done', '--source-commit', sha, '--allow-write');
const finding = async (place) => (await findings(place))['task-1'];

/** Works in two commits on a branch, closes the item and commits the note, while main moves on. */
async function closedOnBranch() {
  const repo = repoWithBacklog(item('task-1'));
  repo.git('switch', '-qc', 'topic');
  repo.commit('Begin', { 'src/form.ts': 'one\n' });
  const work = repo.commit('Finish', { 'src/form.ts': 'one\ntwo\n' });
  await close(repo);
  repo.commit('Close it');
  repo.git('switch', '-q', 'main');
  repo.commit('Meanwhile', code());
  return { repo, work };
}

const merge = (message) => (repo) => repo.git('merge', '--no-ff', '-m', message, 'topic');
const squash = (message) => (repo) => (repo.git('merge', '--squash', 'topic'), repo.commit(message));
const rebase = (repo) => (repo.git('rebase', '-q', 'main', 'topic'), repo.git('switch', '-q', 'main'));
const fastForward = (repo) => repo.git('merge', '-q', '--ff-only', 'topic');

function freshClone(repo) {
  repo.git('branch', '-qD', 'topic');
  return repo.clone();
}

test.each([
  ['GitHub merge', [merge('Merge pull request #7 from ana/topic')]],
  ['GitHub or Gitea squash', [squash('A form (#7)')]],
  ['GitHub rebase and merge, or any other that leaves no trace', [rebase, fastForward]],
  ['GitHub merge with the title', [merge('A form (#7)')]],
  ['GitLab merge', [merge("Merge branch 'topic' into 'main'\n\nSee merge request acme/erp!7")]],
  ['GitLab squash', [squash('A form')]],
  [
    'GitLab squash with a merge commit',
    [
      (repo) => (
        repo.git('switch', '-qc', 'squashed'),
        squash('A form')(repo),
        repo.git('switch', '-q', 'main')
      ),
      (repo) => repo.git('branch', '-M', 'squashed', 'topic'),
      merge("Merge branch 'topic' into 'main'\n\nSee merge request acme/erp!7"),
    ],
  ],
  ['Bitbucket Cloud merge', [merge('Merged in topic (pull request #7)')]],
  ['Bitbucket Cloud squash', [squash('Merged in topic (pull request #7)')]],
  ['Bitbucket Data Center merge', [merge('Pull request #7: A form\n\nMerge in ACME/erp from topic to main')]],
  ['Azure DevOps squash', [squash('Merged PR 7: A form')]],
  ['Azure DevOps rebase with a merge commit', [rebase, merge('Merged PR 7: A form')]],
  ['Gitea merge', [merge("Merge pull request 'A form' (#7) from topic into main")]],
])('a completion survives a %s, in a fresh clone', async (_style, steps) => {
  const { repo, work } = await closedOnBranch();
  for (const step of steps) step(repo);
  const clone = freshClone(repo);
  expect(frontmatter(clone, NOTE)).toMatchObject({ source_commit: work, source_branch: 'topic' });
  expect(await finding(clone)).toMatchObject({
    state: 'fresh',
    authority_level: 'repo_grounded',
    reasons: [],
  });
});

describe('after a squash', () => {
  test('a new claim with the lost SHA, and an invented SHA beside the record, are refused', async () => {
    const { repo, work } = await closedOnBranch();
    squash('A form')(repo);
    const clone = freshClone(repo);
    const text = clone.read(NOTE);
    expect((await close(clone.write(item('task-2')), work, 'task-2')).error.type).toBe('CompletionRefused');
    clone.write({ 'Backlog/task-2.md': text.replaceAll('task-1', 'task-2') });
    expect((await findings(clone))['task-2'].codes).toEqual(['evidence_refuted']);
    clone.commit('Invent', { ...code(), [NOTE]: text.replace(work, 'a'.repeat(40)) });
    expect((await finding(clone)).codes).toEqual(['evidence_refuted']);
  });

  test('a source_branch that was typed by hand proves nothing', async () => {
    const repo = repoWithBacklog(item('task-1'));
    const claim = { status: 'done', source_commit: 'a'.repeat(40), source_branch: 'topic' };
    repo.commit('A form (#7)', { ...code(), ...item('task-1', claim) });
    expect((await finding(repo)).state).toBe('unproven');
  });

  test('the completion outlasts a conflict, a later move of the note and a new date, until a revert', async () => {
    const { repo } = await closedOnBranch();
    repo.git('merge', '--squash', 'topic');
    const landed = repo.commit('A form (#7)', { 'src/form.ts': 'resolved\n' });
    expect((await finding(repo)).state).toBe('fresh');
    const moved = repo.read(NOTE).replace(/updated: .*/, 'updated: 2026-03-16');
    repo
      .from('2026-03-16T10:00:00Z')
      .commit('Tidy', { ...code(), [NOTE]: null, 'Backlog/done/task-1.md': moved });
    const clone = freshClone(repo);
    expect((await creation(clone, 'can-complete', 'task-1')).data.reason).toContain(
      `landed as ${landed.slice(0, 7)}`,
    );
    clone.commit('Revert "A form" (#9) [skip ci]', { 'src/form.ts': null });
    expect((await finding(clone)).codes).toEqual(['evidence_refuted']);
  });

  test('a squash that has lost the code is no evidence', async () => {
    const { repo } = await closedOnBranch();
    repo.git('merge', '--squash', 'topic');
    repo.commit('A form (#7)', { 'src/form.ts': null });
    expect((await finding(freshClone(repo))).codes).toEqual(['evidence_refuted']);
  });

  test('a clone that cannot tell says so, and refutes nothing', async () => {
    const { repo } = await closedOnBranch();
    squash('A form')(repo);
    repo.git('branch', '-qD', 'topic');
    repo.git('config', 'uploadpack.allowFilter', 'true');
    expect(await finding(repo.clone('--depth', '1'))).toMatchObject({
      state: 'unknown',
      codes: expect.arrayContaining(['shallow_clone']),
    });
    expect((await finding(repo.clone('--filter=blob:none'))).state).toBe('unknown');
  });

  test('a vault outside the repo finds the work by its patch id', async () => {
    const { repo, vault } = project();
    repo.git('switch', '-qc', 'topic');
    repo.commit('Begin', { 'a.ts': 'a' });
    repo.commit('Finish', { 'b.ts': 'b' });
    await close(vault.write(item('task-1')));
    repo.git('switch', '-q', 'main');
    squash('task-1: a form')(repo);
    vault.configure({ repos: { erp: freshClone(repo).path } });
    expect(await finding(vault)).toMatchObject({ state: 'fresh', tie: 'names_id' });
  });
});

test('a rebased branch waits to be merged, and is not refuted', async () => {
  const { repo } = await closedOnBranch();
  rebase(repo);
  const clone = repo.clone();
  clone.git('switch', '-q', 'topic');
  expect((await finding(clone)).codes).toEqual(['evidence_unmerged']);
});

test('a commit that was not pushed yet survives when the note is amended into it', async () => {
  const repo = repoWithBacklog(item('task-1')).clone();
  repo.commit('A form', code());
  await close(repo);
  repo.git('add', '-A');
  repo.git('commit', '-q', '--amend', '--no-edit');
  expect(frontmatter(repo, NOTE)).not.toHaveProperty('source_branch');
  expect((await finding(repo.clone())).state).toBe('fresh');
  expect((await write(repo, 'backlog', 'update', 'task-1', '--status', 'ready')).changes[0].diff).toContain(
    '-source_patch_id',
  );
});
