import { expect } from 'vitest';
import { states } from '../helpers/cli';
import { daysAgo, GitRepo } from '../helpers/repo';
import { backlog, eventually, fakeGit, item, obsidian, test } from './helpers';

const old = { last_verified_at: daysAgo(30) };

test('the first audit with notes to read says what it is doing, and no longer that there is no backlog', async () => {
  const { vault, repo } = backlog(() => ({}));
  vault.write({ 'Tasks/a.md': item('A', old, 'See `src/app.ts`.\n') });
  const app = await obsidian(
    vault,
    fakeGit(vault, `while [ -e '${vault.at('.hold')}' ]; do sleep 0.1; done`),
  );
  expect(await app.status.textContent()).toBe('No backlog');
  vault.write({ '.hold': '' }).configure({ repos: { erp: repo.path }, include: 'Tasks/**' });
  await eventually(() => app.panel.locator('.fg-activity:visible').innerText()).toMatch(
    /^Auditing…\n\w+ing \w+/,
  );
  expect([await app.status.textContent(), await app.panel.locator('.fg-message').count()]).toEqual([
    'Checking…',
    0,
  ]);

  vault.write({ '.hold': null });
  await app.sees('Nothing urgent in 1 note');
  await app.panel.locator('.fg-activity').waitFor({ state: 'hidden' });
});

test('Acknowledge shows its progress in the panel, and takes no cause that the panel had not shown', async () => {
  const { vault, repo } = backlog(() => ({
    a: item('A', old),
    b: item('B', { last_verified_at: daysAgo(4) }, 'See `src/app.ts`.\n'),
  }));
  vault.configure({ repos: { erp: '../erp' }, maxAgeDays: 2 });
  const app = await obsidian(vault);
  repo.write({ 'src/app.ts': null, 'src/other.ts': 'other();\n' });
  await app.panel.getByRole('button', { name: 'Acknowledge', exact: true }).click();
  await app.sees('nothing was written');
  await eventually(() => app.rows('wrong')).toEqual(['Backlog/b.md']);
  await app.panel.locator('.fg-activity').waitFor({ state: 'hidden' });

  await app.call('holdReads');
  await app.command('acknowledge-all');
  await app.panel.getByText('Acknowledging 2 notes…').waitFor();
  await app.call('releaseReads');
  await app.sees('Acknowledged 2 notes');
});

/** What a git that reads earlier commits is asked. */
const isWalk = (args) => args.some((arg) => ['log', 'rev-list', 'diff-tree', 'blame'].includes(arg));

function movedCode() {
  const repo = new GitRepo().configure({});
  const code = 'export function toCsv(rows) {\n  return rows.join();\n}\n';
  repo.commit('Start', {
    'src/csv.ts': code,
    'Backlog/a.md': item('A', { last_verified_at: undefined }, 'See `src/csv.ts`.\n'),
    'Backlog/b.md': item('B', { last_verified_at: undefined }),
  });
  repo.commit('Move the export', { 'src/csv.ts': null, 'lib/csv.ts': code });
  return repo;
}

test('a restart reads no history again, and neither does a refresh after an edit', async () => {
  const repo = movedCode();
  const first = await obsidian(repo);
  expect(first.takeProcesses().filter(isWalk)).not.toEqual([]);
  await first.command('audit');
  await first.sees('2 notes: 1 stale');
  await first.call('unload');

  const app = await obsidian(repo);
  expect(await app.rows('wrong')).toEqual(['Backlog/a.md']);
  repo.write({ 'Backlog/a.md': repo.read('Backlog/a.md').replace('id: A', 'id: Edited') });
  await app.sees('of Edited');
  expect(app.takeProcesses().filter(isWalk)).toEqual([]);
});

test.for(['the first audit', 'a restart'])(
  'after %s, an edit of a stale item reads no commit and no earlier file',
  async (start) => {
    const repo = new GitRepo().from(daysAgo(60)).configure({});
    const csv = (separator) => `export function toCsv(rows) {\n  return rows.join('${separator}');\n}\n`;
    const task = (id, title, days, body) => item(id, { title, last_verified_at: daysAgo(days) }, body);
    const quoting = task('task-1', 'Quote the cells', 50, '`toCsv` in `src/csv.ts` must quote.\n');
    repo.commit('Start', { 'src/csv.ts': csv(','), 'Backlog/draft.md': quoting });
    repo.from(daysAgo(40)).commit('Use tabs', {
      'src/csv.ts': csv('\\t'),
      'Backlog/draft.md': null,
      'Backlog/a.md': quoting,
      'Backlog/b.md': task('task-2', 'Add a header', 30, 'See `src/csv.ts`.\n'),
    });
    repo.from(daysAgo(10)).commit('task-1: quote the cells', { 'src/csv.ts': csv('","') });
    if (start === 'a restart') await states(repo);
    const app = await obsidian(repo);
    app.takeProcesses();
    await app.call('armNextAudit');
    repo.write({ 'Backlog/a.md': `${quoting}\nAlso the last cell.\n` });
    await app.call('awaitNextAudit');
    expect(app.takeProcesses().filter((args) => isWalk(args) || args.includes('--batch'))).toEqual([]);
    await app.open('Backlog/a.md');
    await eventually(() => app.banner.textContent()).toContain('probably done');
  },
);

test('the plugin starts from what the command line has read', async () => {
  const repo = movedCode();
  expect(await states(repo)).toEqual({ A: 'stale', B: 'fresh' });
  const app = await obsidian(repo);
  expect(await app.rows('wrong')).toEqual(['Backlog/a.md']);
  expect(app.takeProcesses().filter(isWalk)).toEqual([]);
});

test('a restart takes the kept results, although Obsidian has written its own files meanwhile', async () => {
  const repo = movedCode();
  const start = async (layout) => {
    repo.write({ '.obsidian/workspace.json': JSON.stringify(layout) });
    const app = await obsidian(repo);
    await app.command('copy-pack');
    await app.notice('context pack').waitFor();
    const hasReusedResults = await app.call('hasReusedResults');
    await app.call('unload');
    return hasReusedResults;
  };
  expect([await start({}), await start({ active: 'Backlog/a.md' })]).toEqual([false, true]);
});

test('a restart shows what has changed meanwhile, also where git does not see it', async () => {
  const repo = movedCode();
  repo.commit('Link the notes', {
    '.gitignore': 'private/\n',
    'private/page.md': '# Setup\n',
    'Backlog/b.md': item('B', {}, 'See [the setup](../private/page.md#setup).\n'),
  });
  const restart = async () => {
    const app = await obsidian(repo);
    await app.command('copy-pack');
    await app.notice('context pack').waitFor();
    const lines = await app.group('wrong').locator('.fg-group-count').textContent();
    await app.call('unload');
    return lines;
  };
  expect(await restart()).toBe('1');
  repo.write({ 'private/page.md': '# Start\n' });
  expect(await restart()).toBe('2');
});
