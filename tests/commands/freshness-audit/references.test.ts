import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { creation, findings, runFix, write } from '../../helpers/cli';
import { frontmatter, items } from '../../helpers/notes';
import { brief, codeOf } from '../../helpers/references';
import { daysAgo, Folder, GitRepo, note, project } from '../../helpers/repo';

const verdict = ({ state, impact, broken }) => [impact ?? state, ...broken.map(brief)].join(', ');
const verdictOn = async (place, id = 'a') => verdict((await findings(place))[id]);

/** A repo that holds its own backlog. */
function started(files = { 'src/a.ts': codeOf('a') }) {
  const repo = new GitRepo();
  repo.commit('Start', files);
  return repo;
}

describe('nothing that happens to a note hides what broke', () => {
  test('a file that was added, cited and renamed on a merged branch', async () => {
    const repo = started();
    repo.git('checkout', '-qb', 'work');
    repo.commit('Add', { 'a.cjs': codeOf('c'), ...items({ a: { body: 'Run a.cjs.' } }) });
    repo.commit('Rename', { 'a.cjs': null, 'b.cjs': codeOf('c') });
    repo.git('checkout', '-q', 'main');
    repo.git('merge', '-q', '--no-ff', 'work');
    expect(await verdictOn(repo)).toBe('gone, a.cjs moved b.cjs');
  });

  test('a reworded heading, and a rename of the note that is not committed', async () => {
    const text = (title) =>
      `---\nid: a\n---\n# ${title}\n\nThe fault is in the loop of src/a.ts, near its end.\n`;
    const repo = started({ 'src/a.ts': '1', 'Backlog/a.md': text('Old') });
    repo.commit('Delete', { 'src/a.ts': null });
    repo.commit('Reword', { 'Backlog/a.md': text('New') });
    expect(await verdictOn(repo)).toBe('gone, src/a.ts gone');
    repo.write({ 'Backlog/a.md': null, 'Backlog/b.md': text('New') });
    expect(await verdictOn(repo)).toBe('gone, src/a.ts gone');
  });

  test('a pull, after verify or backlog add, of a deletion that is dated earlier', async () => {
    const { repo, vault, first } = project({ 'src/a.ts': '1' });
    vault.write(items({ a: { last_verified_at: daysAgo(30), body: 'See src/a.ts.' } }));
    await write(vault, 'verify', 'a');
    const { id, path } = await write(
      vault,
      'backlog',
      'add',
      '--title',
      'Speed up src/a.ts',
      '--project',
      'erp',
    );
    for (const written of ['Backlog/a.md', path]) {
      expect(frontmatter(vault, written)).toMatchObject({ baseline_commit: first });
      expect(frontmatter(vault, written).source_commit).toBeUndefined();
    }
    repo.from(daysAgo(40)).commit('Delete', { 'src/a.ts': null });
    const found = await findings(vault);
    expect([found.a.impact, found[id].impact]).toEqual(['gone', 'gone']);
  });

  test('a note of today, whose function is then renamed', async () => {
    const code = (name) => ({
      'src/a.ts': `export function ${name}(text) {\n  return JSON.parse(text).order;\n}\n`,
    });
    const { repo, vault } = project(code('parseOrder'));
    vault.write({
      'Backlog/a.md': note({ id: 'a', created: daysAgo(0).slice(0, 10) }, 'Speed up `parseOrder`.'),
    });
    repo.from(daysAgo(0)).commit('Rename', code('readOrder'));
    expect(await verdictOn(vault)).toBe('gone, parseOrder moved readOrder');
  });

  test('a note that is committed long after its date', async () => {
    const repo = started({ 'src/a.ts': '1' });
    repo.from(daysAgo(3)).commit('Delete', { 'src/a.ts': null });
    const dated = (created) => ({ created, body: 'See src/a.ts.' });
    repo.commit('Import the notes', items({ a: dated(daysAgo(4)), b: dated(daysAgo(2)) }));
    expect([await verdictOn(repo), await verdictOn(repo, 'b')]).toEqual([
      'gone, src/a.ts gone',
      'nearby, src/a.ts gone?',
    ]);
  });
});

test('a dated note from a branch is compared with that branch, and not with the older main', async () => {
  const code = (parameters) => ({ 'src/a.ts': `export function parseOrder(${parameters}) {}\n` });
  const repo = started(code('line'));
  repo.git('checkout', '-qb', 'work');
  repo.from(daysAgo(4)).commit('Change', code('line, strict'));
  repo
    .from(daysAgo(2.9))
    .commit('Note', items({ a: { last_verified_at: daysAgo(3), body: '`parseOrder` in src/a.ts' } }));
  repo.git('checkout', '-q', 'main');
  repo.from(daysAgo(1)).git('merge', '-q', '--no-ff', 'work');
  expect(await verdictOn(repo)).toBe('fresh');
  repo.commit('Change again', code('text'));
  expect((await findings(repo)).a).toMatchObject({
    impact: 'direct',
    codes: ['cited_name_changed'],
    broken: [],
  });
  await write(repo, 'verify', 'a');
  expect(await verdictOn(repo)).toBe('fresh');
});

test('a link to a deleted doc is gone where the docs are audited too', async () => {
  const repo = started({ 'docs/a.md': note({ id: 'a' }, '[b](b.md)'), 'docs/b.md': 'B' }).configure({
    include: ['docs/**'],
  });
  repo.commit('Delete', { 'docs/b.md': null });
  expect(await verdictOn(repo)).toBe('gone, b.md gone');
});

test('a note that names a file is unknown in a shallow clone, and with no repo', async () => {
  const notes = items({ a: { body: 'See `parse.ts`.' }, plain: { body: 'Use Node.js and/or Deno.' } });
  const repo = started({ 'src/parse.ts': '1', ...notes });
  repo.commit('Delete', { 'src/parse.ts': null });
  for (const [place, code] of [
    [repo.clone('--depth', '1'), 'shallow_clone'],
    [new Folder().write(notes), 'repo_unavailable'],
  ]) {
    expect(await findings(place)).toMatchObject({
      a: { state: 'unknown', codes: [code] },
      plain: { state: 'fresh' },
    });
  }
});

test('the audit, affected and the staleness gate agree on a file that was moved and edited', async () => {
  const repo = started({ 'src/a.ts': codeOf('a'), ...items({ a: { body: 'See src/a.ts.' } }) });
  repo.commit('Move', { 'src/a.ts': null, 'lib/b.ts': `${codeOf('a')}// More\n` });
  const { broken } = (await findings(repo)).a;
  expect(broken.map(brief)).toEqual(['src/a.ts moved lib/b.ts']);
  expect((await creation(repo, 'affected', '--since', 'HEAD~1')).data.notes).toMatchObject([{ broken }]);
  expect(await creation(repo, 'staleness-gate', 'a')).toMatchObject({
    code: 1,
    data: { state: 'stale', broken },
  });
});

describe('documents', () => {
  test('are judged by their references, and age only when they ask to', async () => {
    const docs = {
      'docs/old.md': note({ date: '2020-01-01' }),
      'docs/timed.md': note({ last_verified_at: '2020-01-01' }),
      'docs/adr.md': note({ status: 'implemented' }, 'See src/a.ts.'),
      'AGENTS.md': 'See src/a.ts.',
    };
    const repo = started({ 'src/a.ts': '1', ...docs }).configure({ documents: ['docs/**', '*.md'] });
    repo.commit('Delete', { 'src/a.ts': null });
    expect(await findings(repo)).toMatchObject({
      'docs/old.md': { kind: 'document', state: 'fresh' },
      'docs/timed.md': { codes: ['too_old'] },
      'docs/adr.md': { state: 'fresh', authority_level: 'agent_reported_unverified' },
      'AGENTS.md': { codes: ['cited_path_gone'] },
    });
  });

  test('that include matches too stay behind the gate', async () => {
    const repo = started(items({ a: { status: 'done' } })).configure({ documents: ['Backlog/**'] });
    expect((await findings(repo)).a).toMatchObject({ kind: 'document', state: 'unproven' });
  });

  test.skipIf(process.platform === 'win32')(
    'get one verdict, however many symlinks lead to them',
    async () => {
      const repo = started({ 'src/a.ts': '1', 'AGENTS.md': 'See src/a.ts.' }).configure({
        documents: ['*.md'],
      });
      symlinkSync('AGENTS.md', repo.at('CLAUDE.md'));
      repo.commit('Delete', { 'src/a.ts': null });
      expect(Object.keys(await findings(repo))).toEqual(['AGENTS.md']);
      expect((await creation(repo, 'check')).data.broken).toMatchObject([{ path: 'AGENTS.md' }]);
    },
  );
});

describe('the way out', () => {
  function broken(fields) {
    const { repo, vault, first } = project({ 'src/a.ts': codeOf('a'), 'src/b.ts': '1' });
    vault.write(items({ a: { baseline_commit: first, body: 'Intro.\r\nSee src/a.ts.\r\n', ...fields } }));
    repo.commit('Move', { 'src/a.ts': null, 'lib/a.ts': codeOf('a'), 'src/b.ts': null });
    return vault;
  }

  test('verify refuses a broken line, and the fix repairs it without renewing the note', async () => {
    const vault = broken();
    const before = vault.read('Backlog/a.md');
    expect((await creation(vault, 'verify', 'a', '--force', '--allow-write')).error).toMatchObject({
      type: 'VerifyRefused',
      message: expect.stringContaining('line 8: src/a.ts moved to lib/a.ts'),
    });
    const { fix, remedy } = (await findings(vault)).a;
    expect([fix, remedy]).toEqual([
      'obsx creation repair a --allow-write',
      { operation: 'repair', input: {} },
    ]);
    await runFix(vault, fix);
    expect([vault.read('Backlog/a.md'), await verdictOn(vault)]).toEqual([
      before.replace('src/a', 'lib/a'),
      'fresh',
    ]);
  });

  test('the fix of a note that is also too old repairs and verifies it', async () => {
    const vault = broken({ last_verified_at: daysAgo(30) });
    const { fix } = (await findings(vault)).a;
    expect(fix).toContain('verify a --repair');
    await runFix(vault, fix);
    expect(vault.read('Backlog/a.md')).toContain('See lib/a.ts.');
    expect((await findings(vault)).a).toMatchObject({ state: 'fresh', authority_level: 'verified_current' });
  });

  test('a line with no successor is for a person, who may also keep it', async () => {
    const vault = broken({ body: 'See src/b.ts.' });
    expect((await findings(vault)).a.fix).toMatch(/^Edit line 7 /);
    expect((await creation(vault, 'verify', 'a', '--repair')).error.type).toBe('VerifyRefused');
    const { choices } = (await creation(vault, 'explain', 'a')).data;
    expect(choices.map(({ choice }) => choice)).toEqual(['edit', 'keep', 'close', 'archive', 'verify']);
    await write(vault, 'repair', 'a', '--keep', 'src/b.ts');
    expect(await verdictOn(vault)).toBe('fresh');
  });

  test('a field that verify cannot mend is named instead of a command that would fail', async () => {
    const vault = broken({ last_verified_at: daysAgo(30), source_pr: 'TBD', body: '' });
    expect((await findings(vault)).a.fix).toBe("Correct source_pr in the note's frontmatter.");
  });

  test.each(['ttl', 'manual'])('the policy %s stays exempt', async (policy) => {
    expect(await verdictOn(broken({ staleness_policy: policy }))).toBe('fresh');
  });
});
