import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { built, byId, creation, findings, states, text, write } from '../../helpers/cli';
import { frontmatter, items, verdicts } from '../../helpers/notes';
import { daysAgo, Folder, GitRepo, note, NOW, project } from '../../helpers/repo';

/** Rows are `id: [fields, verdict]`. */
async function expectVerdicts(vault, rows, ...flags) {
  const column = (index) => Object.fromEntries(Object.entries(rows).map(([id, row]) => [id, row[index]]));
  const found = await findings(vault.write(items(column(0))), ...flags);
  expect(verdicts(found)).toEqual(column(1));
  return found;
}

const attested = (sha) => ({ status: 'done', source_commit: sha, closed_because: 'It does the work.' });
const aged = (days, more = {}) => ({ last_verified_at: daysAgo(days), ...more });

test('time, with each policy', async () => {
  const found = await expectVerdicts(new Folder(), {
    onTheLine: [aged(7), 'fresh'],
    past: [aged(7.001), 'stale too_old'],
    ttl: [aged(8, { staleness_policy: 'ttl' }), 'stale too_old'],
    manual: [aged(90, { staleness_policy: 'manual', valid_until: daysAgo(1) }), 'fresh'],
    labelled: [{ staleness_policy: 'manual', authority_level: 'stale_needs_review' }, 'stale marked_stale'],
    valid: [aged(90, { valid_until: daysAgo(-1) }), 'fresh'],
    expired: [{ valid_until: daysAgo(0.01) }, 'stale expired'],
    longCycle: [aged(20, { review_cycle_days: 30 }), 'fresh'],
    shortCycle: [aged(3, { review_cycle_days: 2 }), 'stale too_old'],
    firstKey: [aged(9, { updated: daysAgo(1) }), 'stale too_old'],
    nextKey: [{ last_verified_at: '', created: daysAgo(30), updated_at: daysAgo(1) }, 'fresh'],
    skewed: [aged(-1.9), 'fresh'],
    future: [aged(-2.1), 'unknown bad_field'],
    ambiguous: [{ last_verified_at: '03/04/2026', updated: daysAgo(1) }, 'unknown bad_field'],
    misspelt: [aged(9, { authority_level: 'verifed' }), 'stale bad_field too_old'],
    untidy: [{ assignee: '@ana' }, 'fresh yaml_warning'],
  });
  expect(found.nextKey).toMatchObject({ age_days: 1, age_from: 'updated_at', impact: null, fix: null });
  expect(found.skewed.age_days).toBe(0);
  expect(found.past.fix).toBe('obsx creation verify past --allow-write');
});

test.each([
  ['Pacific/Auckland', '2026-03-08T10:30:00Z', '2026-03-08T10:59:59Z'],
  ['America/Los_Angeles', '2026-03-09T07:30:00Z', '2026-03-09T07:59:59Z'],
])(
  'in %s, each spelling of a date crosses the 7-day line at its own moment',
  async (TZ, halfPast, endOfDay) => {
    const lines = {
      '2026-03-01': endOfDay,
      '2026/03/01': endOfDay,
      '1 March 2026': endOfDay,
      '2026-03-01 23:30': halfPast,
      '2026-03-01T23:30:00.243521+00:00': '2026-03-08T23:30:00Z',
    };
    const vault = new Folder().write(
      items(Object.fromEntries(Object.keys(lines).map((date, id) => [id, { last_verified_at: date }]))),
    );
    const run = async (now, ...args) =>
      (
        await built(vault, ['--json', '--now', new Date(now).toISOString(), 'creation', ...args], {
          env: { TZ },
        })
      ).data;
    for (const line of new Set(Object.values(lines))) {
      for (const now of [Date.parse(line), Date.parse(line) + 1000]) {
        const due = Object.values(lines).flatMap((at, id) => (Date.parse(at) < now ? `${id}` : []));
        expect((await run(now, 'freshness-audit')).stale.map(({ id }) => id)).toEqual(due);
      }
    }
    await run(NOW, 'verify', '0', '--allow-write');
    expect(frontmatter(vault, 'Backlog/0.md').last_verified_at).toBe(NOW);
  },
);

test('HEAD, with each policy, and under --strict', async () => {
  const { repo, vault, first } = project({ 'a.ts': '1', 'b.ts': '1' });
  repo.git('switch', '-qc', 'side');
  const side = repo.commit('Side', { 'b.ts': 'side' });
  repo.git('switch', '-q', 'main');
  repo.commit('Second', { 'b.ts': '2' });
  const beforeRewording = repo.commit('Third', { 'b.ts': '3' });
  repo.git('commit', '--amend', '-qm', 'Third, reworded');
  repo.commit('Build', { 'dist/a.js': '1' });
  vault.configure({ repos: { erp: '../erp' }, generated: ['dist/**'] });
  const rows = {
    moved: [{ source_commit: first.slice(0, 7).toUpperCase() }, 'stale head_moved'],
    both: [aged(9, { source_commit: first }), 'stale head_moved too_old'],
    side: [{ source_commit: side }, 'stale head_moved'],
    sameContent: [{ source_commit: beforeRewording }, 'fresh'],
    invented: [{ source_commit: 'a'.repeat(40) }, 'stale commit_not_found'],
    noCommit: [{ source_commit: 'banana' }, 'unknown bad_field'],
    elsewhere: [{ source_commit: first, source_repo: 'shop' }, 'unknown repo_unavailable'],
    sourced: [{ source_commit: first, sources: 'a.ts' }, 'fresh', 'stale head_moved'],
    ttl: [{ source_commit: first, staleness_policy: 'ttl' }, 'fresh', 'stale head_moved'],
    manual: [aged(9, { staleness_policy: 'manual' }), 'fresh', 'stale too_old'],
    valid: [aged(9, { valid_until: daysAgo(-9) }), 'fresh', 'stale too_old'],
    done: [aged(90, attested(first)), 'fresh', 'stale head_moved too_old'],
    dropped: [aged(90, { status: 'archived', source_commit: first }), 'deprecated dropped'],
  };
  const found = await expectVerdicts(vault, rows);
  expect(found.moved.reasons).toEqual([
    { code: 'head_moved', message: `erp is 3 commits past ${first.slice(0, 7)}`, commits_behind: 3 },
  ]);
  expect(found.side.reasons[0].other_branch).toBe(true);
  const strictRows = Object.fromEntries(Object.entries(rows).map(([id, row]) => [id, [row[0], row.at(-1)]]));
  const strict = await expectVerdicts(vault, strictRows, '--strict');
  // No verify can clear it, so none is offered.
  expect(strict.done.fix).not.toContain('obsx creation verify');
});

test('what notes say about each other', async () => {
  const vault = new Folder().write({ 'Specs/Old spec.md': note({ updated: daysAgo(30) }) });
  await expectVerdicts(vault, {
    retired: [aged(30, { authority_level: 'deprecated', status: 'done' }), 'deprecated marked_deprecated'],
    'Archive/a': [{ status: 'done' }, 'deprecated dropped'],
    old: [{}, 'deprecated superseded'],
    new: [{ supersedes: '[[OLD]]' }, 'fresh'],
    replaced: [{ superseded_by: 'new' }, 'deprecated superseded'],
    marked: [{ authority_level: 'conflicting' }, 'conflicting marked_conflicting'],
    rival: [{ conflicts_with: 'NEW', status: 'done' }, 'conflicting conflicts_with no_evidence'],
    settled: [{ conflicts_with: 'old' }, 'fresh'],
    twin: [{}, 'conflicting duplicate_id'],
    TWIN: [{ id: 'TWIN' }, 'conflicting duplicate_id'],
    child: [{ derived_from: '[[Old spec]]' }, 'stale upstream_stale'],
    grandchild: [{ derived_from: 'child' }, 'stale upstream_stale'],
    orphan: [{ derived_from: 'nobody' }, 'stale upstream_stale'],
    hen: [{ derived_from: 'egg' }, 'fresh'],
    egg: [{ derived_from: ['hen', 'egg'] }, 'fresh'],
  });
});

test('an id that a dropped note also has is no duplicate', async () => {
  const vault = new Folder().write(items({ a: {}, 'archive/a': { id: 'a' } }));
  expect((await creation(vault, 'freshness-audit')).data.fresh).toMatchObject([{ path: 'Backlog/a.md' }]);
  expect((await write(vault, 'backlog', 'update', 'a', '--owner', 'me')).path).toBe('Backlog/a.md');
});

test('effective authority', async () => {
  const { vault, first } = project();
  const session = async () => (await write(vault, 'sync', 'start')).session_id;
  const [ended, open] = [await session(), await session()];
  await write(vault, 'sync', 'end', '--session-id', ended, '--report', 'Done');
  const UNVERIFIED = 'agent_reported_unverified';
  const rows = [
    [undefined, {}, UNVERIFIED],
    ['verified_current', {}, 'verified_current'],
    ['verified_current', { last_verified_at: undefined }, UNVERIFIED],
    ['verified_current', aged(9), 'stale_needs_review'],
    ['verified_current', { source_commit: first, source_repo: 'shop' }, UNVERIFIED],
    ['repo_grounded', {}, UNVERIFIED],
    ['repo_grounded', { source_commit: first }, 'repo_grounded'],
    ['repo_grounded', { status: 'done' }, UNVERIFIED],
    [undefined, { status: 'done', source_commit: first }, UNVERIFIED],
    [undefined, attested(first), 'verified_current'],
    ['fresh_user_instruction', { source_session: open }, 'fresh_user_instruction'],
    ['fresh_user_instruction', { source_session: ended }, UNVERIFIED],
  ];
  vault.write(
    items(Object.fromEntries(rows.map(([level, fields], id) => [id, { authority_level: level, ...fields }]))),
  );
  utimesSync(vault.at('Backlog/2.md'), new Date(NOW), new Date(NOW));
  expect(
    Object.values(await findings(vault)).map((one) => [one.declared_authority_level, one.authority_level]),
  ).toEqual(rows.map(([declared = UNVERIFIED, , effective]) => [declared, effective]));
});

test('the report is sorted, adds up, and is the same each time', async () => {
  const { repo, vault, first } = project({ 'src/same.ts': '1', 'src/gone.ts': '2', 'src/near.ts': '3' });
  const head = repo.commit('Move on', { 'src/gone.ts': null, 'src/near.ts': '4' });
  const about = (body) => ({ source_commit: first, body });
  vault.write(
    items({
      a: about('src/same.ts'),
      c: about(''),
      b: about(''),
      d: about('src/near.ts'),
      e: about('src/gone.ts'),
      f: {},
    }),
  );
  const { data } = await creation(vault, 'freshness-audit');
  expect(data.stale.map(({ id, impact }) => `${id} ${impact}`)).toEqual([
    'e gone',
    'd nearby',
    'b unclear',
    'c unclear',
    'a none',
  ]);
  expect(data).toMatchObject({ checked: 6, repos: [{ name: 'erp', path: repo.path, head, branch: 'main' }] });
  expect((await creation(vault, 'freshness-audit')).data).toEqual(data);
  expect((await creation(vault, 'status')).data).toMatchObject({
    stale_warnings: data.stale,
    counts: { stale: 5, fresh: 1 },
  });
  expect(await text(vault, 'freshness-audit')).toMatch(
    /^6 notes: 5 stale[^]*Backlog\/e\.md[^]*src\/gone\.ts[^]*Edit line 7 [^]*verify d --allow-write/,
  );

  for (const [words, code] of [
    ['stale', 1],
    ['unproven, Gone', 1],
    ['unproven,direct', 0],
    ['stael', 2],
  ]) {
    const result = await creation(vault, 'freshness-audit', '--fail-on', words);
    expect([result.code, result.envelope.ok], words).toEqual([code, code !== 2]);
  }
});

test('--label marks the stale notes once, and passes over one that it cannot edit', async () => {
  const vault = new Folder().write(
    items({
      old: aged(9),
      young: {},
      knotted: aged(9, { authority_level: '&a verified_current', was: '*a' }),
    }),
  );
  expect((await creation(vault, 'freshness-audit', '--label')).data.dry_run).toBe(true);
  const { changes, not_labelled: passedOver } = await write(vault, 'freshness-audit', '--label');
  expect(changes).toMatchObject([{ path: 'Backlog/old.md' }]);
  expect(passedOver).toEqual([expect.stringContaining('Backlog/knotted.md')]);
  expect(frontmatter(vault, 'Backlog/old.md').authority_level).toBe('stale_needs_review');
  expect((await write(vault, 'freshness-audit', '--label')).changes).toEqual([]);
});

test('an old note stays stale when it is touched, cloned, moved, labelled or edited', async () => {
  const repo = new GitRepo().from(daysAgo(30));
  const undated = { last_verified_at: undefined };
  repo.commit('Plan', items({ dated: aged(30), labelled: undated, edited: undated, moved: undated }));
  repo.from(daysAgo(1)).git('mv', 'Backlog/moved.md', 'Backlog/renamed.md');
  repo.commit('Rename');
  const expectOld = async (vault) => {
    const found = Object.values(await findings(vault));
    expect(found.map(({ age_days: age, codes }) => [age >= 29, codes.includes('too_old')])).toEqual(
      Array(4).fill([true, true]),
    );
  };
  utimesSync(repo.at('Backlog/edited.md'), new Date(NOW), new Date(NOW));
  await expectOld(repo);
  await expectOld(repo.clone());
  for (const id of ['dated', 'edited']) await write(repo, 'backlog', 'update', id, '--priority', 'P0');
  await write(repo, 'freshness-audit', '--label');
  repo.commit('Tidy');
  await expectOld(repo.clone());
});

test('outside git, an edit records the mtime that it is about to move', async () => {
  const vault = new Folder().write({ 'Backlog/a.md': '# A\n' });
  utimesSync(vault.at('Backlog/a.md'), new Date(daysAgo(30)), new Date(daysAgo(30)));
  expect((await findings(vault))['Backlog/a.md']).toMatchObject({ age_from: 'mtime', age_days: 30 });
  await write(vault, 'backlog', 'update', 'Backlog/a.md', '--priority', 'P0');
  expect(frontmatter(vault, 'Backlog/a.md')).toEqual({ priority: 'P0', last_touched: daysAgo(30) });
});

test('a shallow clone makes unknown what lies past its edge, and an edit does not make it young', async () => {
  const repo = new GitRepo().from(daysAgo(30));
  const first = repo.commit('Start', { 'a.ts': '1', ...items({ undated: { last_verified_at: undefined } }) });
  repo.from(daysAgo(3)).commit('Second', { 'a.ts': '2' });
  repo.commit(
    'Third',
    items({
      open: { source_commit: first },
      done: { status: 'done', source_commit: first },
      pr: { status: 'done', source_pr: 4 },
    }),
  );
  const clone = repo.clone('--depth', '1');
  const found = await findings(clone);
  expect(Object.keys(found)).toHaveLength(4);
  for (const finding of Object.values(found)) {
    expect(finding).toMatchObject({
      state: 'unknown',
      codes: expect.arrayContaining(['shallow_clone']),
      fix: expect.stringContaining('--unshallow'),
    });
  }
  await creation(clone, 'backlog', 'update', 'undated', '--priority', 'P0', '--allow-write');
  clone.commit('Prioritise');
  expect((await states(clone)).undated).not.toBe('fresh');
});

test('without git the age rules run, commits are unknown, and the remedy is given once', async () => {
  const { vault, first } = project();
  vault.write(
    items({
      old: aged(9),
      young: {},
      a: { source_commit: first },
      b: { source_commit: first, status: 'done' },
    }),
  );
  const run = (...flags) =>
    built(vault, ['--now', NOW, 'creation', 'freshness-audit', ...flags], { env: { PATH: vault.path } });
  expect(verdicts(byId((await run('--json')).data))).toEqual({
    old: 'stale too_old',
    young: 'fresh',
    a: 'unknown git_unavailable',
    b: 'unknown evidence_unconfirmed git_unavailable',
  });
  expect((await run()).stdout.match(/Install git/g)).toHaveLength(1);
});
