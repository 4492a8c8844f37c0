import { describe, expect, test } from 'vitest';
import { creation, runFix, states, text, write } from '../helpers/cli';
import { code, item, repoWithBacklog } from '../helpers/history';
import { frontmatter } from '../helpers/notes';

const done = (fields = {}) => item('task-1', { status: 'done', ...fields });
const CI = ['freshness-audit', '--since', 'main', '--fail-on', 'unproven,conflicting,invalid,gone'];

function pullRequest() {
  const repo = repoWithBacklog({ ...item('task-1'), ...item('task-2') });
  repo.git('switch', '-qc', 'topic');
  return repo;
}

describe('a change that does the work and closes the item', () => {
  test.each([
    ['in one commit', [['Add the login form', () => ({ ...code(), ...done() })]]],
    [
      'with the number of its own pull request',
      [['Add the form', () => ({ ...code(), ...done({ source_pr: 7 }) })]],
    ],
    [
      'in a commit that names it, and one that closes it',
      [
        ['task-1: add the form', code],
        ['Close it', done],
      ],
    ],
  ])('passes %s', async (_how, commits) => {
    const repo = pullRequest();
    const [sha] = commits.map(([message, files]) => repo.commit(message, files()));
    const { code: exit, data } = await creation(repo, ...CI);
    expect([exit, data.unproven, data.unknown]).toEqual([0, [], []]);
    expect(data.since.closed_with_work).toMatchObject([{ id: 'task-1', source_commit: sha }]);
    expect(await text(repo, ...CI)).toContain(`Closed together with the work: task-1 (${sha.slice(0, 7)})`);
  });

  test.each([
    ['squash', ['merge', '--squash', 'topic']],
    ['merge', ['merge', '--no-ff', '--no-commit', 'topic']],
  ])(
    'is unproven until find-evidence records it on its branch, and fresh after a %s',
    async (_style, merge) => {
      const repo = pullRequest();
      const sha = repo.commit('Add the login form', { ...code(), ...done() });
      expect((await states(repo))['task-1']).toBe('unproven');
      await write(repo, 'find-evidence');
      expect(frontmatter(repo, 'Backlog/task-1.md')).toMatchObject({
        source_commit: sha,
        source_branch: 'topic',
      });
      repo.commit('Record the commit');
      expect([(await states(repo))['task-1'], (await creation(repo, ...CI)).code]).toEqual(['unknown', 0]);
      repo.git('switch', '-q', 'main');
      repo.git(...merge);
      repo.commit('The form');
      repo.git('branch', '-D', 'topic');
      expect((await states(repo.clone()))['task-1']).toBe('fresh');
    },
  );

  test('passes in a commit that also files many items, if it is like the one that it closes', async () => {
    const repo = repoWithBacklog(item('task-1'));
    for (let n = 0; n < 7; n++) repo.commit(`Stone ids, part ${n}`, { 'src/stone.ts': `${n}` });
    repo.git('switch', '-qc', 'topic');
    const closed = (id, title) => item(id, { status: 'done', title }, 'See `src/stone.ts`.\n');
    repo.commit('Unique stone ids', {
      'src/stone.ts': 'unique',
      'src/stone.test.ts': '1',
      ...closed('task-2', 'Deduplicate implicit stone ids'),
      ...closed('task-3', 'Cache the stones'),
      ...Object.assign({}, ...[4, 5, 6, 7].map((n) => item(`task-${n}`))),
    });
    expect((await creation(repo, ...CI)).data).toMatchObject({
      since: { closed_with_work: [{ id: 'task-2' }] },
      unproven: [{ id: 'task-3' }],
    });
  });

  test('is not recorded where the gate refuses what has not landed, and still passes', async () => {
    const repo = pullRequest().configure({ requireVerifiedEvidence: true });
    repo.commit('Add the login form', { ...code(), ...done() });
    expect((await write(repo, 'find-evidence')).not_found[0].reason).toMatch(/has not landed/);
    expect((await creation(repo, ...CI)).code).toBe(0);
  });
});

describe('a change that only closes the item', () => {
  test.each([
    ['with no evidence', {}],
    ['with a made-up pull request', { source_pr: 99999 }],
    ['with a made-up commit', { source_commit: '1234abc' }],
  ])('fails %s, and its fix turns it green', async (_how, fields) => {
    const repo = pullRequest();
    repo.commit('Close it', done(fields));
    const { code: exit, data } = await creation(repo, ...CI);
    expect([exit, data.unproven.map(({ id }) => id)]).toEqual([1, ['task-1']]);
    await runFix(repo, data.unproven[0].fix.match(/no code: obsx (.*)/)[1].replace(/^/, 'obsx creation '));
    repo.commit('Archive it');
    expect((await creation(repo, ...CI)).code).toBe(0);
  });

  test('is told to run find-evidence where the work has landed before', async () => {
    const repo = repoWithBacklog(item('task-1'));
    repo.commit('task-1: add the form', code());
    repo.git('switch', '-qc', 'topic');
    repo.commit('Close it', done({ source_pr: 99999 }));
    await runFix(repo, (await creation(repo, ...CI)).data.unproven[0].fix);
    repo.commit('Record the commit');
    expect((await creation(repo, ...CI)).code).toBe(0);
  });

  test('is told of a commit that may be the work, but gets no command that records it', async () => {
    const about = (fields) => item('task-1', fields, 'Add swimlanes to `src/board.ts`.\n');
    const repo = repoWithBacklog(about({}));
    const sha = repo.commit('Filter by milestone', { 'src/board.ts': '1' });
    repo.git('switch', '-qc', 'topic');
    repo.commit('Close it', about({ status: 'done' }));
    expect((await creation(repo, ...CI)).data.unproven[0].fix).toMatch(
      new RegExp(`perhaps ${sha.slice(0, 7)} .* --source-commit SHA `),
    );
  });

  test('passes with a pull request that has landed, or with a commit of its branch', async () => {
    const repo = repoWithBacklog({ ...item('task-1'), ...item('task-2') });
    repo.commit('Add the form (#5)', code());
    repo.git('switch', '-qc', 'topic');
    const sha = repo.commit('More', code());
    repo.commit('Close them', {
      ...done({ source_pr: 5 }),
      ...item('task-2', { status: 'done', source_commit: sha, source_pr: 6 }),
    });
    expect((await creation(repo, ...CI)).code).toBe(0);
  });

  test('is not excused by work that was reverted', async () => {
    const repo = pullRequest();
    repo.git('revert', '--no-edit', repo.commit('task-1: add the form', code()));
    repo.commit('Close it', done());
    expect((await creation(repo, ...CI)).code).toBe(1);
  });
});
