import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { creation, findings, text, write } from '../helpers/cli';
import { codeOf } from '../helpers/references';
import { daysAgo, Folder, GitRepo, note } from '../helpers/repo';

const item = (id, days, more = {}, body = '') =>
  note({ id, status: 'ready', last_verified_at: daysAgo(days), ...more }, body);

function backlog() {
  const repo = new GitRepo();
  repo.configure({ documents: ['Backlog/docs/**'] }).commit('Start', {
    'src/a.ts': codeOf('a'),
    'Backlog/1.md': item('ERP-1', 1),
    'Backlog/2.md': item('ERP-2', 30),
    'Backlog/3.md': item('ERP-3', 1, { priority: 'P0' }, 'It is in `src/a.ts`.\n'),
    'Backlog/4.md': item('ERP-4', 1, { status: 'done' }),
    'Backlog/5.md': item('ERP-5', 1, { superseded_by: 'ERP-1' }),
    'Backlog/docs/guide.md': '# Guide\n',
  });
  repo.commit('Move', { 'src/a.ts': null, 'lib/a.ts': codeOf('a') });
  return repo;
}

describe('backlog update with several notes', () => {
  test('updates each once, and logs each change', async () => {
    const repo = backlog();
    const { items } = await write(
      repo,
      'backlog',
      'update',
      'ERP-1',
      'ERP-3',
      'Backlog/1.md',
      '--priority',
      'P0',
    );
    expect(items.map(({ id, changed }) => [id, changed])).toEqual([
      ['ERP-1', true],
      ['ERP-3', false],
    ]);
    await write(repo, 'backlog', 'update', 'ERP-1', 'ERP-2', '--status', 'archived');
    expect((await creation(repo, 'status')).data.event_count).toBe(3);
    expect(await write(repo, 'backlog', 'update', 'ERP-3', '--owner', 'me')).toMatchObject({ id: 'ERP-3' });
  });

  test('updates none when the gate refuses one', async () => {
    const repo = backlog();
    const { error } = await creation(
      repo,
      'backlog',
      'update',
      'ERP-1',
      'ERP-2',
      '--status',
      'done',
      '--allow-write',
    );
    expect(error.message).toMatch(/^no note was updated, because of ERP-1/);
    expect(repo.isClean).toBe(true);
  });
});

test('backlog list filters by state, impact and being open, and lists no document', async () => {
  const repo = backlog();
  const list = async (...args) =>
    (await creation(repo, 'backlog', 'list', ...args)).data.items.map(({ id }) => id);
  expect(await list('--open')).toEqual(['ERP-3', 'ERP-1', 'ERP-2']);
  expect(await list('--state', 'Stale,unproven')).toEqual(['ERP-3', 'ERP-2', 'ERP-4']);
  expect(await list('--impact', 'gone')).toEqual(['ERP-3']);
});

test('after the fix for a moved file, neither the note nor the pack has the dead path', async () => {
  const repo = backlog();
  expect(await text(repo, 'context-pack')).toContain('src/a.ts');
  expect((await creation(repo, 'verify', 'ERP-3', '--allow-write')).error.type).toBe('VerifyRefused');
  await write(repo, 'repair', 'ERP-3');
  expect(repo.read('Backlog/3.md') + (await text(repo, 'context-pack'))).not.toContain('src/a.ts');
});

describe('backlog add', () => {
  test.each([
    [['Tasks/**'], 'tasks/erp/'],
    [['Archive/**', 'Tasks/*.md'], 'tasks/'],
    [['.beans/**/*.md'], '.beans/erp/'],
    [['**/*.md'], 'Backlog/erp/'],
  ])('writes where %j audits it', async (include, folder) => {
    const vault = new Folder().configure({ include }).write({ 'tasks/a.md': item('A-1', 1) });
    const { id, path, warnings } = await write(vault, 'backlog', 'add', '--title', 'Fix', '--project', 'erp');
    expect([path, warnings]).toEqual([`${folder}${id}.md`, []]);
    expect((await findings(vault))[id].state).toBe('fresh');
  });

  test('gives the title as an alias, which follows a new title', async () => {
    const vault = new Folder().configure({});
    const { id, path } = await write(vault, 'backlog', 'add', '--title', 'Fix login', '--project', 'erp');
    await write(vault, 'backlog', 'update', id, '--title', 'Fix logout');
    expect(vault.read(path)).toMatch(/^aliases:\W+Fix logout/m);
  });
});

test('audit --label passes over a read-only note, and verify gives repo_grounded back', async () => {
  const repo = new GitRepo();
  const first = repo.commit('Start', { 'src/a.ts': codeOf('a') });
  repo.write({
    'Backlog/1.md': item('ERP-1', 30, { authority_level: 'repo_grounded', source_commit: first }),
    'Backlog/2.md': item('ERP-2', 30),
    'Backlog/3.md': item('ERP-3', 30),
  });
  chmodSync(repo.at('Backlog/2.md'), 0o444);
  const { changes, not_labelled: passedOver } = await write(repo, 'freshness-audit', '--label');
  expect([changes.length, passedOver]).toEqual([2, [expect.stringContaining('Backlog/2.md is read-only')]]);
  await write(repo, 'verify', 'ERP-1');
  expect((await findings(repo))['ERP-1'].authority_level).toBe('repo_grounded');
  expect(repo.read('Backlog/1.md')).not.toContain('authority_before_label');
});
