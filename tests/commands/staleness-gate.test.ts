import { utimesSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { built, creation, obsx, text, write } from '../helpers/cli';
import { daysAgo, Folder, GitRepo, note, NOW, project } from '../helpers/repo';

const DOC = 'docs/billing.md';
const hoursAgo = (hours) => daysAgo(hours / 24);
const setTime = (folder, path, time) => utimesSync(folder.at(path), new Date(time), new Date(time));
const gate = async (place, ...args) => (await creation(place, 'staleness-gate', ...args)).data;

/** A repo with no vault, whose design document was committed some hours ago. */
function designed(hours, content = '# Billing\n') {
  const repo = new GitRepo();
  repo.commit('Start', { 'src/a.ts': 'export const a = 1;\nexport const other = 1;\n', 'src/b.ts': 'b\n' });
  repo.write({ [DOC]: content }).git('add', '-A');
  repo.from(hoursAgo(hours)).git('commit', '-qm', 'Design');
  return repo;
}

describe('age', () => {
  it.each([
    [2, 'current', 0],
    [24.9, 'current', 0],
    [25, 'stale', 1],
  ])('after %s hours it is %s', async (hours, state, code) => {
    const run = await creation(designed(hours), 'staleness-gate', DOC);
    expect(run.data).toMatchObject({ state, age_hours: Math.floor(hours), newer_files: [], refined: false });
    expect(run.code).toBe(code);
  });

  it('takes another threshold, and another name for the document', async () => {
    const repo = designed(30);
    expect(await text(repo, 'staleness-gate', DOC, '--max-age-hours', '48')).toBe(
      'Staleness check: TRD is current\n',
    );
    expect(await text(repo, 'staleness-gate', DOC, '--kind', 'RFC', '--flavor', 'build')).toMatch(
      /RFC is 30h old \(threshold: 24h\)[^]*before build starts/,
    );
  });

  it('is the same after a clone, a CRLF checkout or a touch', async () => {
    const repo = designed(30);
    repo.commit('Change', { 'src/b.ts': 'c\n' });
    const expected = { state: 'stale', age_hours: 30, newer_files: ['src/b.ts'] };
    expect(await gate(repo.clone(), DOC)).toMatchObject(expected);
    const windows = repo.clone('-c', 'core.autocrlf=true');
    for (const path of [DOC, 'src/a.ts']) setTime(windows, path, NOW);
    expect(await gate(windows, DOC)).toMatchObject(expected);
  });

  it('goes by mtime for a document that is edited or in no repo', async () => {
    const repo = designed(30).write({ [DOC]: '# Billing, again\n' });
    const folder = new Folder().write({ [DOC]: '# Billing\n' });
    for (const place of [repo, folder]) setTime(place, DOC, hoursAgo(3));
    expect(await gate(repo, DOC)).toMatchObject({ state: 'current', age_hours: 3, warnings: [] });
    expect(await gate(folder, DOC)).toMatchObject({
      state: 'current',
      warnings: [expect.stringContaining('no repo')],
    });
  });

  it('counts last_verified_at only when it is later, readable and not in the future', async () => {
    const withStamp = (stamp) => gate(designed(30, note({ last_verified_at: stamp })), DOC);
    expect(await withStamp(hoursAgo(5))).toMatchObject({ state: 'current', age_hours: 5 });
    expect(await withStamp(hoursAgo(90))).toMatchObject({ state: 'stale', age_hours: 30 });
    for (const stamp of ['soon', daysAgo(-30)])
      expect(await withStamp(stamp)).toMatchObject({
        age_hours: 30,
        warnings: [expect.stringContaining('last_verified_at')],
      });
  });

  it('is skipped with a warning when it cannot be known', async () => {
    const repo = designed(30);
    repo.commit('Change', { 'src/b.ts': 'c\n' });
    for (const [place, doc, cause] of [
      [repo.clone('--depth', '1'), DOC, 'shallow clone'],
      [repo, 'docs/missing.md', 'was not found'],
    ]) {
      const run = await creation(place, 'staleness-gate', doc);
      expect(run.data).toMatchObject({
        state: 'skipped',
        age_hours: null,
        warnings: [expect.stringContaining(cause)],
      });
      expect(run.code).toBe(0);
    }
    const noGit = await built(repo, ['creation', 'staleness-gate', DOC], { env: { PATH: '' } });
    expect(noGit).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/skipped[^]*warning: .*git was not found/),
    });
  });
});

describe('drift', () => {
  it('lists the first ten newer files, beside the age', async () => {
    const repo = designed(2);
    repo.commit(
      'Add',
      Object.fromEntries(Array.from({ length: 13 }, (_, n) => [`lib/f${n + 10}.ts`, `${n}`])),
    );
    const output = await text(repo, 'staleness-gate', DOC);
    expect(output).toContain('2h old (threshold: 24h)\n13 source files are newer');
    expect(output).toContain('  lib/f19.ts\n  (and 3 more)\n');
    expect((await gate(repo, DOC)).newer_files).toHaveLength(13);
  });

  it('leaves out its own commit, undone changes, untracked, generated and vault files', async () => {
    const repo = designed(5).configure({ generated: ['dist'] });
    repo.commit('Design and code', { [DOC]: '# Billing 2\n', 'src/b.ts': 'c\n' });
    repo.commit('Try', { 'src/b.ts': 'd\n', 'dist/out.js': '1', 'Backlog/a.md': '# A\n' });
    repo.commit('Undo', { 'src/b.ts': 'c\n' });
    repo.write({ 'scratch.ts': '1' });
    expect(await gate(repo, DOC)).toMatchObject({ state: 'current', newer_files: [] });
  });

  it('counts uncommitted edits, additions and deletions made after it, and changes nothing', async () => {
    const repo = designed(5).write({ 'src/a.ts': 'edited\n', 'src/b.ts': null, 'src/c.ts': 'new\n' });
    repo.git('add', 'src/c.ts');
    for (const path of ['src/a.ts', 'src/c.ts', 'src']) setTime(repo, path, hoursAgo(1));
    const index = repo.read('.git/index');
    expect((await gate(repo, DOC)).newer_files).toEqual(['src/a.ts', 'src/b.ts', 'src/c.ts']);
    expect(repo.read('.git/index')).toBe(index);
    for (const path of ['src/a.ts', 'src/c.ts', 'src']) setTime(repo, path, hoursAgo(6));
    expect((await gate(repo, DOC)).state).toBe('current');
  });

  it('does not take the files that a sparse checkout leaves out for deleted', async () => {
    const repo = designed(5);
    repo.git('sparse-checkout', 'set', 'docs');
    expect(await gate(repo, DOC)).toMatchObject({ state: 'current' });
  });

  it('looks only at its sources, and at a symbol only', async () => {
    const repo = designed(5, note({ sources: ['src/a.ts#a', 'lib/'] }));
    repo.commit('Add', { 'lib/x.ts': 'x', 'src/b.ts': 'c\n', 'src/a.ts': 'export const a = 1;\n' });
    expect((await gate(repo, DOC)).newer_files).toEqual(['lib/x.ts']);
    repo.commit('Change', { 'src/a.ts': 'export const a = 2;\n' });
    expect((await gate(repo, DOC)).newer_files).toEqual(['lib/x.ts', 'src/a.ts']);
  });

  it('never passes a document whose source is missing, outside or in a repo that is not there', async () => {
    expect(await gate(designed(5, note({ sources: ['src/typo.ts'] })), DOC)).toMatchObject({
      state: 'stale',
      newer_files: ['src/typo.ts'],
    });
    for (const source of ['src/a.ts#nothing', '../../../elsewhere.ts']) {
      const { error } = await creation(designed(5, note({ sources: [source] })), 'staleness-gate', DOC);
      expect(error).toMatchObject({ type: 'SourceError', exit_code: 2 });
    }
    expect(await gate(designed(5, note({ source_repo: 'lost' })), DOC)).toMatchObject({
      state: 'skipped',
      age_hours: 5,
    });
  });

  it('finds a document of any type from the root of its repo', async () => {
    const { repo, vault } = project({ 'docs/plan.rst': 'Plan', 'a.ts': '1' });
    repo.commit('Change', { 'a.ts': '2' });
    for (const place of [repo, vault])
      expect((await gate(place, 'docs/plan.rst')).newer_files).toEqual(['a.ts']);
  });

  it('holds a note of a separate vault against its repo', async () => {
    const { repo, vault } = project();
    vault.write({ 'Design/billing.md': note({ id: 'TRD-1' }) });
    setTime(vault, 'Design/billing.md', hoursAgo(3));
    expect((await gate(vault, 'trd-1')).state).toBe('current');
    repo.from(hoursAgo(1)).commit('Change', { 'src/app.ts': '2' });
    expect((await gate(vault, 'Design/billing.md')).newer_files).toEqual(['src/app.ts']);
  });
});

describe('resume', () => {
  it('skips the check and the refinement', async () => {
    const repo = designed(90);
    repo.git('branch', 'feature/billing-1');
    for (const flags of [
      ['--resume'],
      ['--resume-if-branch', 'feature/billing-*'],
      ['--resume-if-branch', '*billing*'],
    ]) {
      expect(await text(repo, 'staleness-gate', DOC, ...flags, '--refine', 'touch ran')).toBe(
        'Staleness check: skipped (resume detected)\n',
      );
    }
    expect(repo.has('ran')).toBe(false);
    expect((await gate(repo, DOC, '--resume-if-branch', 'feature/other-*')).state).toBe('stale');
  });
});

describe('clearing it', () => {
  const refine = (repo, doc, command) =>
    obsx(repo, ['--now', NOW, 'creation', 'staleness-gate', doc, '--refine', command]);

  it('refines once, with the path as one argument, and does not check again', async () => {
    const doc = "docs/it's $(a) plan.md";
    const repo = designed(90);
    repo.commit('Move', { [doc]: '# Plan\n' });
    const run = await refine(repo, doc, `printf '%s\\n' >> calls --first`);
    expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('Staleness gate satisfied') });
    expect(repo.read('calls')).toBe(`--first\n${doc}\n`);
    expect(await gate(repo, doc, '--refine', 'echo')).toMatchObject({ state: 'stale', refined: true });
  });

  it.each(['false', 'no-such-program'])('halts when %s fails', async (command) => {
    const run = await refine(designed(90), DOC, command);
    expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining('STALENESS GATE FAILURE') });
  });

  it('does not refine a current document', async () => {
    const repo = designed(1);
    await refine(repo, DOC, 'touch ran');
    expect(repo.has('ran')).toBe(false);
  });

  it('is cleared by its fix, with no vault', async () => {
    const repo = designed(90);
    repo.commit('Change', { 'src/b.ts': 'c\n' });
    await write(repo, ...(await gate(repo, DOC)).fix.split(' ').slice(2));
    expect((await gate(repo, DOC)).state).toBe('current');
  });

  it('is cleared by verify --force outside the vault, in a repo or not', async () => {
    const { repo, vault } = project({ 'src/app.ts': '1', [DOC]: note({ sources: ['src'] }) });
    repo.write({ 'src/app.ts': '2' });
    expect((await gate(vault, repo.at(DOC))).state).toBe('stale');
    expect((await creation(vault, 'verify', repo.at(DOC))).error.type).toBe('NoteNotFound');
    await write(vault, 'verify', repo.at(DOC), '--force');
    repo.from(NOW).git('commit', '-qm', 'Verify', DOC);
    repo.commit('Commit the work', {});
    expect(await gate(vault, repo.at(DOC))).toMatchObject({ state: 'current', age_hours: 0 });
    const stray = new Folder().write({ 'a.md': '# A\n' });
    setTime(stray, 'a.md', daysAgo(3));
    expect((await gate(vault, stray.at('a.md'))).state).toBe('stale');
    await write(vault, 'verify', stray.at('a.md'), '--force');
    expect((await gate(vault, stray.at('a.md'))).state).toBe('current');
  });
});

describe('an edit that is none', () => {
  it('renaming the document is no drift', async () => {
    const repo = designed(2);
    repo.git('mv', DOC, 'docs/invoicing.md');
    repo.commit('Rename');
    expect(await gate(repo, 'docs/invoicing.md')).toMatchObject({ state: 'current', newer_files: [] });
  });

  it('labelling it stale does not make it current', async () => {
    const repo = designed(2, note({ authority_level: 'stale_needs_review' }));
    expect((await gate(repo, DOC)).state).toBe('stale');
    await write(repo, 'verify', DOC, '--force', '--include', DOC);
    expect((await gate(repo, DOC)).state).toBe('current');
  });
});
