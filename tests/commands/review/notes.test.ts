import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { creation, findings, text, write } from '../../helpers/cli';
import { items } from '../../helpers/notes';
import { daysAgo, Folder, project } from '../../helpers/repo';
import { AUTH, counts, guided, holds, quote, record, refutes, storeFiles } from '../../helpers/review';

const PATH = 'Backlog/a.md';
const LONGER = { 'src/auth.ts': AUTH.replace('30', '45') };
const BODY = '# Sessions\n\nThey last half an hour.\n';

/** A vault beside its repo, with a note that is too old, and whose commit HEAD has left. Its claim is on line 9. */
function staleNote(body = BODY, fields = {}) {
  const { repo, vault, first } = project({ 'src/auth.ts': AUTH });
  vault.write(items({ a: { source_commit: `"${first}"`, last_verified_at: daysAgo(30), body, ...fields } }));
  repo.commit('Other work', { 'src/other.ts': 'let other;\n' });
  return { repo, vault };
}

const reviewWhole = (vault) =>
  record(vault, { path: PATH, line: 7, verdict: 'no_claim' }, holds(9, quote(), PATH));
const finding = async (vault, ...args) => (await findings(vault, ...args)).a;

test("a note's verdicts lie in its vault, and their evidence in its own repo", async () => {
  const { repo, vault } = staleNote();
  await reviewWhole(vault);
  expect(repo.has('.obsx')).toBe(false);
  expect(vault.read(storeFiles(vault)[0])).toContain('"repo":"erp"');
  expect(await counts(vault)).toEqual({ holds: 1, no_claim: 1 });
});

test("with a vault inside a repo, the repo's own Markdown has the repo's store", async () => {
  const repo = guided({ 'notes/.obsx/config.json': '{}', 'notes/Backlog/a.md': 'A claim.\n' });
  await record(repo, holds(3), holds(1, quote(), 'notes/Backlog/a.md'));
  expect(repo.read(storeFiles(repo)[0])).toContain('"path":"AGENTS.md"');
  expect(repo.read(`notes/${storeFiles(new Folder(repo.at('notes')))[0]}`)).toContain(
    '"path":"Backlog/a.md"',
  );
  expect(await counts(repo.at('notes'))).toEqual({ holds: 2, unreviewed: 2 });
});

test('a whole review is a verification: its evidence replaces the HEAD rule, and the age limit still applies', async () => {
  const { repo, vault } = staleNote();
  const before = vault.read(PATH);
  await record(vault, holds(9, quote(), PATH));
  expect((await finding(vault)).codes).toEqual(['head_moved', 'too_old']);
  await reviewWhole(vault);
  repo.commit('More work', { 'src/auth.ts': `${AUTH}let more;\n` });
  expect(await finding(vault)).toMatchObject({
    state: 'fresh',
    authority_level: 'repo_grounded',
    age_days: 0,
    age_from: 'review',
  });
  expect((await finding(vault, '--now', daysAgo(-8))).codes).toEqual(['too_old']);
  expect(vault.read(PATH)).toBe(before);
  vault.write({ [PATH]: `${before}\nOne more claim.\n` });
  expect((await finding(vault)).codes).toEqual(['head_moved', 'too_old']);
});

test.each([
  ['no_claim', 'no_claim'],
  ['holds', 'cannot_tell'],
])('a review of %s and %s verifies nothing', async (...verdicts) => {
  const { vault } = staleNote();
  await record(
    vault,
    ...verdicts.map((verdict, index) => ({ ...holds(7 + 2 * index, quote(), PATH), verdict })),
  );
  expect((await finding(vault)).state).toBe('stale');
});

test('a false block makes the note stale and direct, and verify refuses it', async () => {
  const { vault } = staleNote();
  await record(vault, refutes(9, quote(), PATH));
  expect(await finding(vault)).toMatchObject({
    state: 'stale',
    impact: 'direct',
    fix: expect.stringContaining('obsx review'),
  });
  expect((await creation(vault, 'freshness-audit', '--fail-on', 'direct')).code).toBe(1);
  const { code, error } = await creation(vault, 'verify', 'a', '--allow-write');
  expect([code, error.message, error.hint]).toEqual([
    1,
    expect.stringContaining('It is an hour'),
    expect.stringContaining('obsx review'),
  ]);
  expect(await text(vault, 'context-pack', '--backlog-id', 'a')).toMatch(/a\.md:9: .*It is an hour/);
});

test('a reopened block makes the note stale and nearby, explain shows the diff, and verify refuses it', async () => {
  const { repo, vault } = staleNote();
  await reviewWhole(vault);
  repo.commit('Keep sessions longer', LONGER);
  expect(await finding(vault)).toMatchObject({
    state: 'stale',
    impact: 'nearby',
    codes: expect.arrayContaining(['statement_changed']),
  });
  expect(await text(vault, 'explain', 'a')).toMatch(
    /line 9: They last half[^]*Keep sessions longer[^]*\+export const SESSION_MINUTES = 45;[^]*obsx review/,
  );
  expect((await creation(vault, 'verify', 'a', '--force')).error.hint).toContain('obsx review');
});

test('a false block counts under any staleness_policy', async () => {
  const { vault } = staleNote(BODY, { staleness_policy: 'manual' });
  await record(vault, refutes(10, quote(), PATH));
  expect((await finding(vault)).codes).toEqual(['statement_refuted']);
});

test("where the evidence's repo is missing, the note is unknown", async () => {
  const { repo, vault } = staleNote(BODY, {
    source_commit: undefined,
    last_verified_at: daysAgo(1),
    title: 'A',
  });
  await reviewWhole(vault);
  renameSync(repo.path, `${repo.path}-elsewhere`);
  expect(await finding(vault)).toMatchObject({ state: 'unknown', codes: ['repo_unavailable'] });
  expect((await finding(vault, '--repo', `erp=${repo.path}-elsewhere`)).authority_level).toBe(
    'repo_grounded',
  );
});

test('verify --repair carries verdicts over', async () => {
  const { repo, vault } = staleNote('# Sessions\n\nTheir length is in `src/auth.ts`.\n');
  await reviewWhole(vault);
  repo.git('mv', 'src/auth.ts', 'src/login.ts');
  repo.commit('Rename');
  await write(vault, 'verify', 'a', '--repair');
  expect([vault.read(PATH), await counts(vault)]).toEqual([
    expect.stringContaining('src/login.ts'),
    { holds: 1, no_claim: 1 },
  ]);
});

test('a whole review answers the label that its reader saw, and no later one', async () => {
  const { vault } = staleNote();
  await reviewWhole(vault);
  const label = () =>
    vault.write({
      [PATH]: vault.read(PATH).replace(/^source_commit.*/m, 'authority_level: stale_needs_review'),
    });
  label();
  expect((await finding(vault)).codes).toEqual(['marked_stale']);
  await reviewWhole(vault);
  expect(await finding(vault)).toMatchObject({ state: 'fresh', authority_level: 'repo_grounded' });
  vault.write({
    [PATH]: vault.read(PATH).replace(/^last_verified_at.*/m, `last_verified_at: ${daysAgo(-1)}`),
  });
  expect((await finding(vault, '--now', daysAgo(-2))).codes).toEqual(['marked_stale']);
});
