import { describe, expect, test } from 'vitest';
import { creation, findings, text, write } from '../helpers/cli';
import { codeOf } from '../helpers/references';
import { Folder, GitRepo, note } from '../helpers/repo';

const OPEN = note({ status: 'todo' }, '# Work\n');
const BOXES = '# Tasks\n\n- [ ] Build it\n';
const PAGE = '# Page\n';

function repoWith(files) {
  const repo = new GitRepo();
  repo.commit('Start', files);
  return repo;
}

async function kindsAfterInit(place) {
  await write(place, 'init');
  expect((await write(place, 'init')).changes).toEqual([]);
  return Object.fromEntries(Object.values(await findings(place)).map(({ path, kind }) => [path, kind]));
}

const all = (paths, value) => Object.fromEntries(paths.map((path) => [path, value]));

describe('init', () => {
  test.each([
    ['spec-kit', ['specs/001-a/tasks.md'], ['specs/001-a/spec.md'], ['.specify/templates/tasks-template.md']],
    [
      'OpenSpec',
      ['openspec/changes/a/tasks.md'],
      ['openspec/changes/a/proposal.md', 'openspec/specs/a/spec.md'],
      [],
    ],
    ['Kiro', ['.kiro/specs/a/tasks.md'], ['.kiro/specs/a/design.md', '.kiro/steering/tech.md'], []],
    [
      'BMAD',
      ['_bmad-output/implementation-artifacts/1-1-login.md', 'docs/stories/1.2.story.md'],
      ['_bmad-output/planning-artifacts/prd.md', 'docs/guide.md'],
      ['_bmad/bmm/tasks/review.md'],
    ],
    ['beans', ['.beans/a-1.md'], ['CLAUDE.md'], []],
    ['a memory bank', [], ['memory-bank/activeContext.md', 'docs/adr/0001.md'], ['docs/templates/adr.md']],
    ['a folder of tasks', ['work/Tasks/a.md'], ['README.md'], ['src/tasks/README.md']],
  ])('knows %s', async (_name, tasks, documents, others) => {
    const repo = repoWith({ ...all(tasks, BOXES), ...all([...documents, ...others], PAGE) });
    expect(await kindsAfterInit(repo)).toEqual({ ...all(tasks, 'task'), ...all(documents, 'document') });
    expect((await creation(repo, 'freshness-audit')).data.warnings).toEqual([]);
  });

  test("takes the folder and the statuses from TaskNotes' settings, in a vault with no repo", async () => {
    const settings = { tasksFolder: 'My (work)', customStatuses: [{ value: 'fertig', isCompleted: true }] };
    const vault = new Folder().write({
      '.obsidian/plugins/tasknotes/data.json': JSON.stringify(settings),
      'My (work)/a.md': note({ status: 'fertig' }),
      'My (work)/b.md': note({ status: 'Abandoned' }),
      'My (work)/c.md': note({ status: 'Waiting' }),
    });
    const data = await write(vault, 'init');
    expect(data.settings.statuses).toEqual({ done: ['fertig'], dropped: ['abandoned'] });
    expect(data.open_statuses).toEqual([{ word: 'Waiting', count: 1 }]);
    expect(Object.keys(await findings(vault))).toHaveLength(3);
  });

  test('keeps the settings and their comments, and makes no document of an audited note', async () => {
    const repo = repoWith({
      '.obsx/config.json':
        '{\n  // Ours\n  "include": ["docs/plans/*.md", "README.md"],\n  "maxAgeDays": 30\n}\n',
      ...all(['docs/plans/a.md', 'README.md', 'docs/guide.md', 'docs/api/b.md'], PAGE),
      '.beans/a.md': OPEN,
    });
    expect(await kindsAfterInit(repo)).toEqual({
      ...all(['docs/plans/a.md', 'README.md', '.beans/a.md'], 'task'),
      ...all(['docs/guide.md', 'docs/api/b.md'], 'document'),
    });
    expect(repo.read('.obsx/config.json')).toMatch(/\/\/ Ours[^]*"maxAgeDays": 30/);
  });

  test('keeps the default backlog when it finds more tasks, and takes --include', async () => {
    const repo = repoWith(all(['backlog/docs/a.md', '.beans/b.md', 'ideas/c.md'], OPEN));
    const { settings } = (await creation(repo, 'init', '--include', 'ideas/*.md')).data;
    expect(settings).toEqual({ include: ['Backlog/**/*.md', 'ideas/*.md', '.beans/**/*.md'] });
    expect(repo.isClean).toBe(true);
  });

  test('in a vault inside a repo, takes every note for a document, but leaves room for a backlog', async () => {
    const repo = repoWith({
      'notes/.obsidian/app.json': '{}',
      'notes/a.md': PAGE,
      'notes/design/b.md': PAGE,
    });
    expect((await creation(repo, 'init')).data.settings).toEqual({ documents: ['*.md', 'design/**/*.md'] });
  });

  test('ends with the next commands, which do what it says', async () => {
    const repo = repoWith({
      'src/a.ts': codeOf('a'),
      'src/b.ts': codeOf('b'),
      'README.md': 'See `src/a.ts` and `src/b.ts`.\n',
      'tasks/a.md': note({ id: 'ERP-1', status: 'done' }),
    });
    repo.commit('ERP-1: move the code', { 'src/a.ts': null, 'src/b.ts': null, 'lib/a.ts': codeOf('a') });
    expect(await text(repo, 'init')).toMatch(/Next\n(?: {2}.*\n)+ {2}obsx check .*\n$/);
    const { next } = await write(repo, 'init');
    expect(next[1].command).toBe('obsx repair --allow-write');
    expect(next.map(({ operation, count }) => `${operation} ${count}`)).toEqual([
      'find-evidence 1',
      'repair 1',
      'acknowledge 1',
      'check 0',
    ]);
    for (const { operation } of next.slice(0, -1)) await write(repo, operation);
    expect((await creation(repo, 'check')).code).toBe(0);
    expect((await creation(repo, 'freshness-audit', '--fail-on', 'unproven,stale')).code).toBe(0);
  });
});
