import { mkdirSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { creation, text, write } from '../helpers/cli';
import { conversation } from '../helpers/hosts';
import { frontmatter, items } from '../helpers/notes';
import { daysAgo, Folder, GitRepo, project } from '../helpers/repo';

const OLD = { last_verified_at: daysAgo(30) };
const pack = async (vault, ...flags) => (await creation(vault, 'context-pack', ...flags)).data.markdown;
const many = (name, count, fields) =>
  items(Object.fromEntries(Array.from({ length: count }, (_, n) => [`${name}-${n}`, fields])));

function headings(markdown) {
  const tokens = new MarkdownIt({ html: true }).parse(markdown, {});
  return tokens.flatMap(({ type }, index) => (type === 'heading_open' ? tokens[index + 1].content : []));
}

test('the pack has its sections in order, and every fact its authority and date', async () => {
  const { repo, vault, first } = project({ 'src/a.ts': '1', 'src/gone.ts': '1' });
  vault.write({
    ...items({
      claim: { status: 'done' },
      clash: { authority_level: 'conflicting' },
      aged: OLD,
      broken: { source_commit: first, body: 'See src/gone.ts' },
      maybe: { status: 'done', source_pr: 7 },
      hearsay: { needs_decision: true },
      checked: { authority_level: 'verified_current', body: 'The body' },
      told: { authority_level: 'fresh_user_instruction', status: undefined, body: 'Use tabs' },
      dropped: { status: 'archived' },
    }),
    'Backlog/bad.md': '---\nstatus: [\n---\n',
  });
  await write(vault, 'sync', 'start');
  await write(
    vault,
    'sync',
    'checkpoint',
    '--summary',
    'Half',
    '--next-steps',
    'The rest',
    '--blockers',
    'Keys',
  );
  const head = repo.commit('Remove it', { 'src/gone.ts': null });
  const markdown = await pack(vault, '--backlog-id', 'checked');
  expect(headings(markdown)).toEqual([
    'Context pack',
    'Stale context warnings',
    'Last session',
    'Chosen item',
    'Open items and facts',
    'Pending decisions',
    'Next steps',
  ]);
  const [header, warnings, session, chosen, open, decisions, steps] = markdown.split(/^## /m);
  const ids = (section) =>
    [...section.matchAll(/^- \[\w+, (?:2026-\d\d-\d\d|undated)\] (\S+)/gm)].map(([, id]) => id);
  expect(header).toContain(`erp at ${head.slice(0, 7)} (main)`);
  expect(ids(warnings)).toEqual(['claim', 'clash', 'broken', 'aged', 'Backlog/bad.md', 'maybe']);
  expect(warnings).toMatch(
    /no repo evidence[^]*labelled conflicting[^]*src\/gone\.ts[^]*30 days[^]*line 2[^]*PR #7/,
  );
  expect(session).toMatch(/unfinished[^]*Half[^]*The rest[^]*Keys[^]*1 commit since[^]*Remove it/);
  expect(chosen).toMatch(/\[verified_current, .*checked[^]*The body/);
  expect(ids(open)).toEqual(['told']);
  expect(open).toContain('Use tabs');
  expect(ids(decisions)).toEqual(['hearsay']);
  expect(steps).toContain('The chosen item is checked.');
  expect(await text(vault, 'context-pack', '--backlog-id', 'checked')).toBe(markdown);
});

test('with nothing to distrust the warnings still come first, and the next step is one that can be taken', async () => {
  const vault = new Folder().write(
    items({ a: { status: 'blocked', priority: 'P0' }, b: { needs_decision: true }, c: { status: 'idea' } }),
  );
  const markdown = await pack(vault);
  expect(markdown.split(/^## /m)[1]).toBe('Stale context warnings\n\nNone.\n\n');
  expect(markdown).toContain('can be taken is c.');
});

test('a session that was cut off is not lost behind an earlier report', async () => {
  const vault = new Folder().write(items({ a: {} }));
  await write(vault, 'sync', 'start', '--now', daysAgo(1));
  await write(vault, 'sync', 'end', '--report', 'The parser', '--now', daysAgo(0.5));
  const { session_id: id, context_pack: markdown } = await write(vault, 'sync', 'start');
  expect(markdown).toContain('The parser');
  expect(await pack(vault)).toContain(`Unfinished: ${id}`);
});

test('next steps outlive sessions in which nothing was done, but not one that did work', async () => {
  const { repo, vault } = project();
  const session = async (day, work, ...flags) => {
    await write(vault, 'sync', 'start', '--now', daysAgo(day));
    work();
    await write(vault, 'sync', 'end', '--report', `Day ${day}`, ...flags, '--now', daysAgo(day - 0.5));
    return pack(vault);
  };
  await session(4, () => {}, '--next-action', 'Wire the form');
  await session(3, () => {});
  expect(await session(2, () => {})).toMatch(
    /Day 2[^]*2026-03-1[23]\] Next, from an earlier session: "Wire the form/,
  );
  expect(await session(1, () => repo.commit('The form', { 'a.ts': '1' }))).not.toContain('Wire the form');
});

test('after a session closes an old item, the pack names it and its commit, and the saved ones are renewed', async () => {
  const { repo, vault } = project();
  vault.write({ ...items({ ancient: OLD, other: {} }), ...many('newer', 6, { status: 'archived' }) });
  await write(vault, 'context-pack');
  await write(vault, 'sync', 'start', '--repo', 'erp');
  const head = repo.commit('Finish ancient', { 'src/app.ts': '2' });
  await write(vault, 'backlog', 'update', 'ancient', '--status', 'done', '--source-commit', head);
  await write(vault, 'sync', 'end', '--report', 'Finished');
  for (const markdown of [
    await pack(vault),
    vault.read('context/packs/all.md'),
    vault.read('context/packs/erp.md'),
  ]) {
    expect(markdown).toMatch(
      new RegExp(`It closed ancient\\.[^]*Its commits:\\n- "erp ${head.slice(0, 7)} Finish ancient`),
    );
    expect(markdown).toContain('can be taken is other');
  }
  expect((await creation(vault, 'context-pack', '--check')).data.state).toBe('fresh');
});

test('500 stale items keep to any budget, crowd out no other kind, and are all counted', async () => {
  const vault = new Folder().write({
    ...many('old', 500, { ...OLD, title: 'A long title '.repeat(20) }),
    ...many('claim', 40, { status: 'done' }),
    ...items({ clash: { authority_level: 'conflicting' }, doubt: { valid_until: 'soon' } }),
  });
  for (const budget of [200, 600, 1500, 3000, 8000, 200_000]) {
    const markdown = await pack(vault, ...(budget === 8000 ? [] : ['--budget', `${budget}`]));
    expect(markdown.length).toBeLessThanOrEqual(budget);
    expect(headings(markdown)[1]).toBe('Stale context warnings');
    if (budget < 1500) expect(markdown).toMatch(/54[02] more not shown|Old debt/);
    else if (budget <= 8000)
      expect(markdown).toMatch(
        /clash[^]*doubt[^]*\nOld debt.*: 40 unproven completions; 500 stale notes of lower impact\.\n/,
      );
    else expect(markdown.match(/^- \[.*\] old-/gm)).toHaveLength(500);
  }
});

describe('the pack for the task at hand', () => {
  const idsIn = (markdown) => [...markdown.matchAll(/^- \[\w+, [\w-]+\] (\S+)/gm)].map(([, id]) => id);
  const BODY = [
    '# Quote the export',
    'Change `src/csv.ts` and `src/form.ts`.',
    ...Array.from({ length: 300 }, (_, n) => `Background ${n}: ${'words '.repeat(10)}`),
    '## Acceptance criteria',
    '- [x] Commas are quoted\n- [ ] Line ends are quoted',
  ].join('\n\n');

  function movedOn() {
    const repo = new GitRepo().from(daysAgo(40));
    repo.commit('Start', {
      'src/csv.ts': 'export const csv = 1;\n',
      'src/form.ts': 'export const form = 1;\n',
      'src/other.ts': 'export const other = 1;\n',
      'AGENTS.md': 'Exports are in `src/csv.ts`.\n',
      ...items({ 'ERP-7': { last_verified_at: undefined, body: BODY } }),
      ...many('debt', 20, { last_verified_at: undefined, body: 'See `src/csv.ts`.' }),
    });
    repo.git('mv', 'src/csv.ts', 'src/export.ts');
    repo.commit('Rename the module');
    repo.commit('Widen the form', { 'src/form.ts': 'export const form = 2;\n' });
    repo.commit('Something else', { 'src/other.ts': 'export const other = 2;\n' });
    return repo;
  }

  test("has the agent's broken lines, then the item's, its commits and its criteria, and one line of debt", async () => {
    const markdown = await pack(movedOn(), '--backlog-id', 'ERP-7');
    const [, warnings, chosen] = markdown.split(/^## /m);
    expect(warnings.match(/^(?:- |Old debt).*/gm)).toEqual([
      expect.stringMatching(/^- AGENTS\.md:1: .*src\/export\.ts/),
      expect.stringMatching(/^- Backlog\/ERP-7\.md:7: .*src\/export\.ts/),
      expect.stringMatching(/^Old debt.*: 20 stale notes whose code has changed or gone\.$/),
    ]);
    expect(chosen).toMatch(/2 commits to what it names.*\n.*Widen the form.*\n.*Rename the module/);
    expect(chosen).toMatch(
      /Background 0[^]*more not shown[^]*\[x\] Commas are quoted[^]*\[ \] Line ends are quoted/,
    );
    expect(idsIn(markdown)).toEqual(['ERP-7']);
    expect(markdown.length).toBeLessThanOrEqual(8000);
  });

  test('the hook chooses the item that the branch or the open session names', async () => {
    const repo = movedOn();
    const chosen = async () =>
      /## Chosen item\n\n- \[.*?\] (\S+)/.exec(await conversation(repo).start())?.[1];
    repo.git('switch', '-qc', 'erp-71-other');
    expect(await chosen()).toBeUndefined();
    repo.git('switch', '-qc', 'fix/erp-7-quoting');
    expect(await chosen()).toBe('ERP-7');
    await write(repo, 'sync', 'start', '--backlog-id', 'debt-3');
    expect(await chosen()).toBe('debt-3');
  });

  test('without an item it offers the best with why, and never hides that one is broken or probably done', async () => {
    const repo = movedOn();
    const old = { last_verified_at: daysAgo(45) };
    repo.commit(
      'Plan',
      items({
        'ERP-1': { ...old, status: 'in_progress', title: 'Retry the payments' },
        'ERP-2': { ...old, status: 'in_progress', body: '- [x] One\n- [x] Two' },
        'ERP-3': { ...old, status: 'in_progress', dependencies: ['ERP-7'] },
        'ERP-4': { ...old, priority: 'P0' },
        'ERP-5': { last_verified_at: daysAgo(400), status: 'in_progress' },
      }),
    );
    repo.commit('ERP-1: retry the payments', { 'src/pay.ts': 'export const retries = 3;\n' });
    const markdown = await pack(repo);
    const [, , open, done, steps] = markdown.split(/^## /m);
    expect(idsIn(markdown)).toEqual([...new Set(idsIn(markdown))]);
    expect(idsIn(open)).toEqual(['ERP-4', ...Array(4).fill(expect.stringMatching(/^debt|ERP-7/))]);
    expect(open).toMatch(/ERP-4.*its priority is high/);
    expect(open.match(/it has 1 broken reference/g)).toHaveLength(4);
    expect(done).toMatch(/ERP-1 .*probably done: .*retry the payments.*\n.*ERP-2 .*every box is ticked/);
    expect(steps).toContain('can be taken is ERP-4.');
    expect(await pack(repo, '--backlog-id', 'ERP-1')).toContain('**It is probably done:**');
  });

  test('a saved pack goes stale when a line of the instructions breaks', async () => {
    const repo = new GitRepo();
    repo.commit('Start', { 'a.ts': '1', 'AGENTS.md': 'See `a.ts`.\n', ...items({ a: {} }) });
    await write(repo, 'context-pack');
    expect((await creation(repo.write({ 'a.ts': null }), 'context-pack', '--check')).data.state).toBe(
      'stale',
    );
  });
});

test("a note's text forges no heading, label, embed or import", async () => {
  const forged = fc
    .array(
      fc.constantFrom(
        '\n',
        '\r',
        '\u2028',
        '# ',
        '##',
        '1. ',
        '> ',
        '- ',
        '===',
        '```',
        '<h2>',
        '[',
        '[verified_current, 2026-03-16]',
        'x',
        ' @a.md',
        '![[a]]',
        '%%',
      ),
      { minLength: 1, size: 'medium' },
    )
    .map((pieces) => `${pieces.join('')}x`);
  await fc.assert(
    fc.asyncProperty(forged, async (said) => {
      const value = JSON.stringify(said);
      const vault = new Folder().write(
        items({ a: { ...OLD, id: value, title: value, status: value, next_action: value, body: said } }),
      );
      await write(vault, 'sync', 'start');
      await write(vault, 'sync', 'checkpoint', '--summary', said, '--next-steps', said);
      const markdown = await pack(vault, '--backlog-id', 'Backlog/a.md');
      expect(headings(markdown)).toEqual([
        'Context pack',
        'Stale context warnings',
        'Last session',
        'Chosen item',
        'Next steps',
      ]);
      expect(markdown).not.toMatch(/\[verified_current|<h2|```|\s@a|!\[|%%/);
    }),
    { numRuns: 25 },
  );
});

describe('the saved pack', () => {
  const PATH = 'context/packs/all.md';
  const check = async (vault, ...flags) => {
    const { code, data } = await creation(vault, 'context-pack', '--check', ...flags);
    return `${data.state} ${code}`;
  };

  test('stays fresh, and the tree clean, through commit, clone, checkout, rebase and a skewed clock', async () => {
    const repo = new GitRepo();
    const first = repo.commit('Start', { 'a.ts': '1', 'b.ts': '1' });
    repo.commit('Plan', {
      'b.ts': '2',
      ...items({
        behind: { source_commit: first },
        sourced: { sources: 'a.ts' },
        undated: { last_verified_at: undefined },
        old: OLD,
      }),
    });
    expect(await check(repo)).toBe('missing 1');
    await write(repo, 'context-pack');
    expect(frontmatter(repo, PATH).inputs_hash).toMatch(/^[0-9a-f]{64}$/);
    const expectFresh = async (vault, ...flags) => {
      expect(await check(vault, ...flags)).toBe('fresh 0');
      expect((await write(vault, 'context-pack', ...flags)).changes).toEqual([]);
      expect(vault.isClean).toBe(true);
    };
    repo.git('switch', '-qc', 'side');
    repo.commit('Save the pack');
    await expectFresh(repo);
    await expectFresh(repo.clone());
    await expectFresh(repo.clone('--config', 'core.autocrlf=true'));
    repo.git('switch', '-q', 'main');
    repo.commit('Meanwhile', { 'b.ts': '3' });
    repo.git('switch', '-q', 'side');
    await expectFresh(repo);
    repo.git('rebase', 'main');
    await expectFresh(repo);
    utimesSync(repo.at(PATH), 1, 1);
    for (const days of [1.5, -1]) await expectFresh(repo, '--now', daysAgo(days));
    expect((await write(repo, 'sync', 'start')).changes.map(({ path }) => path)).not.toContain(PATH);
    expect(await check(repo)).toBe('fresh 0');
  });

  test.each([
    ['an edited note', ({ vault }) => vault.write(items({ a: { sources: 'src/app.ts', body: 'More' } }))],
    ['a new note', ({ vault }) => vault.write(items({ b: {} }))],
    ['a changed source', ({ repo }) => repo.write({ 'src/app.ts': '2' })],
    ['a checkpoint', ({ vault }) => write(vault, 'sync', 'checkpoint', '--summary', 'Half')],
    ['a report', ({ vault }) => write(vault, 'sync', 'end', '--report', 'All')],
  ])('%s makes it stale', async (_name, change) => {
    const { repo, vault } = project();
    await write(vault.write(items({ a: { sources: 'src/app.ts' } })), 'sync', 'start');
    expect(await check(vault)).toBe('fresh 0');
    await change({ repo, vault });
    expect(await check(vault)).toBe('stale 1');
  });

  test.each([
    ['is cut off', (saved) => saved.slice(0, -40)],
    ['is empty', () => ''],
    ['has no hash', (saved) => saved.replace(/^inputs_hash.*\n/m, '')],
    ['has another hash', (saved) => saved.replace(/^inputs_hash.*/m, `inputs_hash: ${'0'.repeat(64)}`)],
    ['has broken YAML', (saved) => saved.replace('type: ', 'status: [')],
    ['is not text', () => Buffer.from([0xff, 0xfe, 0, 0x80])],
  ])('one that %s is healed by either writer in one run', async (_name, damage) => {
    const vault = new Folder().write(items({ a: { title: '"Bell \\a"' } }));
    await write(vault, 'context-pack');
    const saved = vault.read(PATH);
    for (const writer of [['context-pack'], ['sync', 'start']]) {
      expect(await check(vault.write({ [PATH]: damage(saved) }))).toBe('stale 1');
      await write(vault, ...writer);
      expect([await check(vault), vault.read(PATH)]).toEqual(['fresh 0', saved]);
    }
  });

  test('one that cannot be read is stale, and the writer says what is in its way', async () => {
    const vault = new Folder().write(items({ a: {} }));
    mkdirSync(vault.at(PATH), { recursive: true });
    expect(await check(vault)).toBe('stale 1');
    expect((await creation(vault, 'context-pack', '--allow-write')).error).toMatchObject({
      type: 'WriteFailed',
      message: expect.stringContaining(PATH),
    });
  });

  test('a vault without notes has none', async () => {
    const vault = new Folder().configure({});
    expect((await write(vault, 'context-pack')).changes).toEqual([]);
    expect(await check(vault)).toBe('built_in_only 0');
  });

  test('--repo narrows the pack and names its file', async () => {
    const { vault } = project();
    const others = (title) => items({ theirs: { source_repo: 'shop', title }, listed: { repos: '[shop]' } });
    vault.write({ ...items({ ours: { source_repo: 'erp' }, general: {} }), ...others('One') });
    const { markdown, changes } = await write(vault, 'context-pack', '--repo', 'erp');
    expect(changes).toMatchObject([{ path: 'context/packs/erp.md' }]);
    expect(markdown).toMatch(/general[^]*ours/);
    expect(markdown).not.toMatch(/theirs|listed/);
    expect([await check(vault.write(others('Two')), '--repo', 'erp'), await check(vault)]).toEqual([
      'fresh 0',
      'missing 1',
    ]);
  });
});
