import { describe, expect, test } from 'vitest';
import { creation, text } from '../helpers/cli';
import { daysAgo, GitRepo, note, project } from '../helpers/repo';

const EVERYTHING = ['--fail-on', 'unproven,conflicting,stale,invalid,unknown'];
const README = '# Shop\n\nRead [the guide](docs/guide.md).\n\nSee [the old page](old.md).\n';

/** A branch of a repo whose main branch already has a warning of each kind. */
function branch() {
  const repo = new GitRepo();
  const first = repo.commit('Start', {
    'src/app.ts': 'export const app = 1;\n',
    'src/cart.ts': 'export function addItem(sku) {}\n',
    'src/price.ts': 'export const price = 1;\n',
    'src/legacy.ts': 'export const legacy = 1;\n',
    'docs/guide.md': '# Guide\n',
  });
  const open = { status: 'open', source_commit: first, updated: daysAgo(4) };
  repo.commit('Plan', {
    'README.md': README,
    'Backlog/app.md': note({ id: 'APP', ...open }, 'Speed up `src/app.ts`.\n\nIt uses `src/legacy.ts`.\n'),
    'Backlog/cart.md': note({ id: 'CART', ...open }, 'It calls `addItem` twice.\n'),
    'Backlog/price.md': note({ id: 'PRICE', ...open, sources: ['src/price.ts'] }),
    'Backlog/aged.md': note({ id: 'AGED', status: 'open', updated: daysAgo(400) }),
    'Backlog/claimed.md': note({ id: 'CLAIMED', status: 'done' }, '# Claimed\n'),
    'Backlog/twin-a.md': note({ id: 'TWIN', status: 'open', updated: daysAgo(1) }),
    'Backlog/twin-b.md': note({ id: 'TWIN', status: 'open', updated: daysAgo(1) }),
    'Backlog/garbled.md': '---\nstatus: [open\n---\n',
  });
  repo.commit('Drop the legacy code', { 'src/legacy.ts': null });
  repo.git('switch', '-qc', 'topic');
  return repo;
}

const check = (repo, ref = 'main') => creation(repo, 'check', '--since', ref);
const audit = (repo, ...flags) => creation(repo, 'freshness-audit', '--since', 'main', ...flags);
const lines = ({ data }) => data.broken.map(({ path, line, text }) => `${path}:${line} ${text}`);
const warnings = ({ data }) =>
  ['unproven', 'conflicting', 'stale', 'invalid', 'unknown'].flatMap((state) =>
    data[state].map(({ id, reasons }) => `${id} ${state} ${reasons.map(({ code }) => code)}`),
  );

describe('a harmless change', () => {
  test('passes, and every older warning is counted', async () => {
    const repo = branch();
    repo.commit('Add blank lines', {
      'README.md': `\n${README}`,
      'src/app.ts': '\nexport const app = 1;\n',
      'Backlog/garbled.md': '---\n\nstatus: [open\n---\n',
      'Backlog/claimed.md': `${repo.read('Backlog/claimed.md')}\n`,
    });
    const [checked, audited] = [await check(repo), await audit(repo, ...EVERYTHING)];
    expect([checked.code, lines(checked), audited.code, warnings(audited)]).toEqual([0, [], 0, []]);
    expect(checked.data.since).toMatchObject({
      commit: repo.git('rev-parse', 'main'),
      older: 2,
      older_in: ['Backlog/app.md', 'README.md'],
    });
    const { checked: count, fresh, since } = audited.data;
    expect([count, fresh.length, since.older]).toEqual([8, 1, 7]);
    expect(await text(repo, 'check', '--since', 'main')).toContain('Left out 2 older warnings');
    expect(await text(repo, 'freshness-audit', '--since', 'main')).toMatch(
      /^8 notes: no new warning[^]*Left out 7 older warnings/,
    );
  });

  test('may move notes that have warnings, also before that is committed', async () => {
    const repo = branch();
    repo.git('mv', 'Backlog/claimed.md', 'Backlog/claimed-export.md');
    repo.git('mv', 'Backlog/app.md', 'Backlog/speed.md');
    repo.git('mv', 'README.md', 'ABOUT.md');
    expect([lines(await check(repo)), warnings(await audit(repo))]).toEqual([[], []]);
  });

  test('is not blamed for what the other branch did meanwhile', async () => {
    const repo = branch();
    repo.git('switch', '-q', 'main');
    repo.commit('Mend the link', { 'old.md': '# Old\n' });
    repo.git('switch', '-q', 'topic');
    expect((await check(repo)).code).toBe(0);
  });
});

describe('a change that breaks something', () => {
  test('fails on the line that cites a deleted file, and on that alone', async () => {
    const repo = branch();
    repo.commit('Remove the app', { 'src/app.ts': null });
    const [checked, audited] = [await check(repo), await audit(repo, '--fail-on', 'gone,unproven')];
    expect([checked.code, lines(checked)]).toEqual([1, ['Backlog/app.md:7 src/app.ts']]);
    expect([audited.code, audited.data.failed_on]).toEqual([1, ['gone']]);
    expect(warnings(audited)).toEqual(['APP stale cited_path_gone']);
    expect(audited.data.stale[0].broken.map(({ text }) => text)).toEqual(['src/app.ts']);
  });

  test('fails on a dead link, even one whose text the file held before', async () => {
    const repo = branch();
    repo.commit('Reword', { 'README.md': `[Again](old.md)\n\n${README.replace('docs/guide', 'guide')}` });
    expect(lines(await check(repo))).toEqual(['README.md:1 old.md', 'README.md:5 guide.md']);
  });

  test('fails on a link that broke because its file moved', async () => {
    const repo = branch();
    repo.commit('Move', { 'README.md': null, 'help/README.md': README });
    expect(lines(await check(repo))).toEqual(['help/README.md:3 docs/guide.md']);
  });

  test('fails on a new unproven completion, conflict, unreadable note, lost source and changed signature', async () => {
    const repo = branch();
    repo.commit('Close it', {
      'Backlog/aged.md': note({ id: 'AGED', status: 'done', updated: daysAgo(400) }),
    });
    repo.commit('Do much', {
      'Backlog/copy.md': note({ id: 'APP', status: 'open', updated: daysAgo(1) }),
      'Backlog/torn.md': '---\nid: [\n---\n',
      'src/price.ts': null,
      'src/cart.ts': 'export function addItem(sku, count) {}\n',
    });
    const audited = await audit(repo, '--fail-on', 'unproven,conflicting,invalid,gone,direct');
    expect(warnings(audited)).toEqual([
      'AGED unproven no_evidence',
      'APP conflicting duplicate_id',
      'APP conflicting duplicate_id',
      'PRICE stale source_deleted',
      'CART stale cited_name_changed',
      'Backlog/torn.md invalid unreadable',
    ]);
    expect([audited.code, audited.data.failed_on.length]).toEqual([1, 5]);
  });

  test('fails on a new cause in a note that was in conflict already', async () => {
    const repo = branch();
    repo.commit('Link', { 'Backlog/twin-a.md': `${repo.read('Backlog/twin-a.md')}[Spec](spec.md)\n` });
    expect(warnings(await audit(repo))).toEqual(['TWIN stale broken_link']);
  });

  test('fails on the revert of a commit that proved an item', async () => {
    const repo = new GitRepo();
    repo.commit('Start', { 'src/a.ts': '1\n' });
    const work = repo.commit('ERP-1: export', { 'src/export.ts': '1\n' });
    const before = repo.commit('Close', {
      'Backlog/a.md': note({ id: 'ERP-1', status: 'done', source_commit: work }),
    });
    repo.git('revert', '--no-edit', work);
    const audited = await creation(repo, 'freshness-audit', '--since', before);
    expect(warnings(audited)).toEqual(['ERP-1 unproven evidence_refuted']);
  });

  test('is held against a vault that lives beside the repo', async () => {
    const { repo, vault, first } = project({ 'src/a.ts': '1\n', 'src/b.ts': '2\n' });
    vault.write({
      'Backlog/a.md': note({ id: 'A', source_commit: first }, 'See `src/a.ts` and `src/b.ts`.\n'),
      'Backlog/done.md': note({ status: 'done' }),
    });
    repo.commit('Remove a', { 'src/a.ts': null });
    repo.git('switch', '-qc', 'topic');
    repo.commit('Remove b', { 'src/b.ts': null });
    const { data } = await audit(repo, '--vault', vault.path);
    expect([data.stale[0].broken.map(({ text }) => text), data.unproven]).toEqual([['src/b.ts'], []]);
  });
});

describe('a comparison that cannot be made', () => {
  test('is an error when the revision is unknown', async () => {
    const { code, error } = await check(branch(), 'mian');
    expect([code, error.message]).toEqual([2, '"mian" names no commit in erp']);
  });

  test('never passes in a shallow clone', async () => {
    const repo = branch();
    repo.commit('Remove the app', { 'src/app.ts': null });
    const clone = repo.clone('--depth', '1', '--no-single-branch');
    expect(await check(clone, 'origin/main')).toMatchObject({
      code: 2,
      error: { hint: expect.stringContaining('--unshallow') },
    });
    const audited = await creation(clone, 'freshness-audit', '--since', 'HEAD', '--fail-on', 'gone');
    expect([(await check(clone, 'HEAD')).code, audited.code]).toEqual([2, 2]);
    expect(audited.data.unknown.map(({ id }) => id)).toContain('APP');
  });

  test('is not needed before the first commit, when everything is new', async () => {
    const repo = new GitRepo().write({ 'README.md': README });
    repo.git('add', '-A');
    expect(lines(await check(repo, 'HEAD'))).toHaveLength(2);
  });

  test('does not fail again on a file that was unreadable before', async () => {
    const repo = new GitRepo();
    repo.commit('Start', { 'old.md': Buffer.from('# Old\n', 'utf16le') });
    expect(await check(repo, 'HEAD')).toMatchObject({ code: 0, data: { since: { older: 1 } } });
    repo.commit('Add', { 'new.md': Buffer.from('# New\n', 'utf16le') });
    expect(await check(repo, 'HEAD~')).toMatchObject({ code: 2, data: { unchecked: [{ path: 'new.md' }] } });
  });
});
