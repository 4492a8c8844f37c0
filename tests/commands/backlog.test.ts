import fc from 'fast-check';
import { expect, test } from 'vitest';
import { creation, states, text, write } from '../helpers/cli';
import { anyText, frontmatter, items, snapshot } from '../helpers/notes';
import { daysAgo, Folder, note, NOW, project } from '../helpers/repo';

const add = (vault, title, ...flags) =>
  write(vault, 'backlog', 'add', '--title', title, '--project', 'erp', ...flags);
const show = async (vault, id) => (await creation(vault, 'backlog', 'show', id)).data;

test('a new item has its defaults, ages like any other, and has an id of its own', async () => {
  const vault = new Folder().configure({});
  const { id, ...rest } = await add(vault, 'Fix login');
  expect(id).toMatch(/^bkl_[0-9A-HJKMNP-TV-Z]{21}$/);
  expect(rest).toMatchObject({ path: `Backlog/erp/${id}.md`, status: 'idea', warnings: [], dry_run: false });
  expect(frontmatter(vault, rest.path)).toEqual({
    id,
    aliases: ['Fix login'],
    type: 'backlog-item',
    title: 'Fix login',
    project: 'erp',
    status: 'idea',
    priority: 'P2',
    last_touched: NOW,
  });
  expect(await states(vault, '--now', daysAgo(-8))).toEqual({ [id]: 'stale' });
  expect((await add(vault, 'Fix login')).id).not.toBe(id);
});

test('every field that is given comes back, and a blank one is removed', async () => {
  const { vault, first } = project();
  const texts = {
    status: 'ready',
    priority: 'P1',
    work_type: 'bugfix',
    owner: '@ana',
    next_action: 'Ask: why',
    authority_level: 'repo_grounded',
    source_repo: 'erp',
    source_pr: '#42',
  };
  const { id, path } = await add(
    vault,
    'T',
    ...Object.entries({ ...texts, urgency: 7, impact: 8, confidence: 0.9 }).flatMap(([key, value]) => [
      `--${key.replace('_', '-')}`,
      `${value}`,
    ]),
    ...[
      '--repos',
      'erp, shop',
      '--acceptance',
      'One, two',
      '--acceptance',
      'Three',
      '--blocker',
      'Keys, mostly',
      '--depends-on',
      'a',
    ],
    ...['--source-commit', 'main', '--source', 'src/app.ts', '--ready-for-agent', '--needs-decision'],
  );
  expect(await show(vault, id.toLowerCase())).toMatchObject({
    ...texts,
    ...{
      urgency: 7,
      impact: 8,
      confidence: 0.9,
      repos: ['erp', 'shop'],
      acceptance_criteria: ['One, two', 'Three'],
      blockers: ['Keys, mostly'],
    },
    ...{
      dependencies: ['a'],
      source_commit: first,
      sources: ['src/app.ts'],
      ready_for_agent: true,
      needs_decision: true,
      state: 'fresh',
    },
  });
  expect(frontmatter(vault, path).baseline_commit).toBe(first);
  await write(
    vault,
    'backlog',
    'update',
    '--id',
    id,
    '--owner',
    '',
    '--no-needs-decision',
    '--acceptance',
    'Three',
    '--acceptance',
    'Four',
    '--superseded-by',
    'b',
  );
  expect(await show(vault, path)).toMatchObject({
    owner: null,
    needs_decision: false,
    acceptance_criteria: ['One, two', 'Three', 'Four'],
    state: 'deprecated',
  });
  expect(await text(vault, 'backlog', 'show', id)).toMatch(/deprecated[^]*Ask: why[^]*- \[ \] Four/);
});

test('any title comes back as the same text', async () => {
  await fc.assert(
    fc.asyncProperty(anyText, anyText, async (title, renamed) => {
      const vault = new Folder().configure({});
      const { id } = await add(vault, title);
      expect(await show(vault, id)).toMatchObject({ title, state: 'fresh', reasons: [] });
      await write(vault, 'backlog', 'update', id, '--title', renamed);
      expect(await show(vault, id)).toMatchObject({ title: renamed, state: 'fresh', reasons: [] });
    }),
    { numRuns: 25 },
  );
});

test.each(['../out', 'a/b', 'a\\b', 'C:', 'what?', '.hidden', 'dot.', 'NUL', 'con.txt'])(
  'the project %s is no folder on every system',
  async (name) => {
    const vault = new Folder().configure({});
    const { error } = await creation(
      vault,
      'backlog',
      'add',
      '--title',
      'T',
      '--project',
      name,
      '--allow-write',
    );
    expect([error.type, vault.has('Backlog')]).toEqual(['UsageError', false]);
  },
);

test('a new item joins the backlog folder as it is spelt, and says when it would go unseen', async () => {
  const vault = new Folder().write({ 'backlog/a.md': '' });
  expect((await add(vault, 'T')).path).toMatch(/^backlog\/erp\//);
  expect((await add(vault, 'T', '--project', 'Archive')).warnings).toEqual([
    expect.stringContaining('dropped'),
  ]);
  expect((await add(vault, 'T', '--status', 'dnoe')).warnings).toEqual([
    expect.stringContaining('Did you mean done?'),
  ]);
  expect((await add(vault.configure({ include: 'specs/*/tasks.md' }), 'T')).warnings).toEqual([
    expect.stringContaining('not be audited'),
  ]);
});

test('an update that changes nothing writes nothing, and one that does renews nothing', async () => {
  const vault = new Folder();
  const { id, path } = await add(vault.configure({}), 'T');
  const before = snapshot(vault);
  expect(
    (await write(vault, 'backlog', 'update', id, '--priority', 'p2', '--status', 'idea')).changes,
  ).toEqual([]);
  expect(snapshot(vault)).toEqual(before);
  const old = vault.read(path);
  await write(vault, 'backlog', 'update', id, '--priority', 'P0', '--now', daysAgo(-30));
  expect(vault.read(path)).toBe(old.replace('priority: P2', 'priority: P0'));
});

test('any Markdown file in the vault can be named, in any way; a duplicate id must be', async () => {
  const vault = new Folder().write({
    ...items({ a: {}, twin: { id: 'a' } }),
    'Docs/Old plan.md': note({ id: 'PLAN-1' }),
  });
  for (const name of [
    'plan-1',
    'Docs/Old plan.md',
    '.\\Docs\\Old plan.md',
    vault.at('Docs/Old plan.md'),
    '[[Old plan]]',
  ]) {
    expect((await show(vault, name)).path).toBe('Docs/Old plan.md');
  }
  expect((await show(vault.at('Docs'), 'Old plan.md')).id).toBe('PLAN-1');
  expect((await creation(vault, 'backlog', 'update', 'a', '--owner', 'me')).error.message).toContain(
    'twin.md',
  );
  await write(vault, 'backlog', 'update', 'Backlog/twin.md', '--status', 'archived');
  expect(await show(vault, 'a')).toMatchObject({ path: 'Backlog/a.md', state: 'fresh' });
});

test('the list is filtered in any spelling, and each item has its state and authority', async () => {
  const vault = new Folder().write(
    items({
      'erp/closed': { status: 'done', priority: 'P0' },
      'erp/old': { status: 'In Progress', priority: 'P3', last_verified_at: daysAgo(9) },
      loose: { project: 'shop', priority: 'P1' },
    }),
  );
  const list = async (...flags) => (await creation(vault, 'backlog', 'list', ...flags)).data;
  expect(await list()).toMatchObject({
    count: 3,
    items: [
      { id: 'loose', state: 'fresh', authority_level: 'agent_reported_unverified' },
      { id: 'erp/old', state: 'stale', authority_level: 'stale_needs_review' },
      { id: 'erp/closed', state: 'unproven' },
    ],
  });
  expect(await list('--project', 'ERP', '--status', 'in-progress')).toMatchObject({
    count: 1,
    items: [{ id: 'erp/old' }],
  });
  expect(await list('--priority', 'p1')).toMatchObject({ count: 1, items: [{ id: 'loose' }] });
  expect(await text(vault, 'backlog', 'list')).toMatch(/erp\/old +In Progress +P3 +stale[^]*3 items/);
});

test('an acceptance criterion is not added to a code sample', async () => {
  const body = '## Acceptance criteria\n```\n## Sample\n```\n- [ ] one\n';
  const vault = new Folder().write(items({ a: { body } }));
  await write(vault, 'backlog', 'update', 'a', '--acceptance', 'two');
  expect(vault.read('Backlog/a.md')).toContain(`${body}- [ ] two\n`);
});
