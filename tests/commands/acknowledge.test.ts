import { readdirSync, renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { creation, findings, obsx, text, write } from '../helpers/cli';
import { brief, codeOf } from '../helpers/references';
import { daysAgo, Folder, GitRepo, note } from '../helpers/repo';

const FOLDER = '.obsx/acknowledged';
const stored = (repo) => readdirSync(repo.at(FOLDER)).map((name) => repo.read(`${FOLDER}/${name}`));
const exitOf = async (repo, ...args) => (await creation(repo, ...args)).code;
const failsOn = (repo, words, ...args) => exitOf(repo, 'freshness-audit', '--fail-on', words, ...args);
const item = (id, days, body = '', more = {}) =>
  note({ id, status: 'ready', last_verified_at: daysAgo(days), ...more }, body);

/** An old item, one that names a deleted file, one that is done without evidence, and a document outside the audit. */
function backlog() {
  const repo = new GitRepo();
  repo.commit('Start', {
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`src/${name}.ts`, codeOf(name)])),
    'AGENTS.md': 'Read `src/a.ts` first.\n\nThen read `src/b.ts`.\n',
    'Backlog/old.md': item('OLD-1', 30),
    'Backlog/gone.md': item('GONE-1', 1, 'It is in `src/a.ts` and `src/c.ts`.\n'),
    'Backlog/done.md': item('DONE-1', 1, '', { status: 'done' }),
  });
  repo.commit('Drop a', { 'src/a.ts': null });
  return repo;
}

describe('acknowledge', () => {
  test('lets the checks pass, and changes no state, authority or note', async () => {
    const repo = backlog();
    const before = await findings(repo);
    expect([await failsOn(repo, 'stale,unproven'), await exitOf(repo, 'check')]).toEqual([1, 1]);
    expect((await creation(repo, 'acknowledge')).data.dry_run).toBe(true);
    expect(repo.isClean).toBe(true);

    expect((await write(repo, 'acknowledge')).acknowledged).toHaveLength(4);
    expect(repo.git('status', '--porcelain')).toBe('?? .obsx/');
    const lines = stored(repo)[0].trimEnd().split('\n');
    expect(lines).toEqual(lines.toSorted());
    for (const [id, { state, authority_level, impact }] of Object.entries(before))
      expect((await findings(repo))[id]).toMatchObject({
        state,
        authority_level,
        impact,
        acknowledged: true,
      });
    expect(await failsOn(repo, 'stale,unproven,gone')).toBe(0);
    const checked = await creation(repo, 'check');
    expect([checked.code, checked.data.broken, checked.data.acknowledged.length]).toEqual([0, [], 2]);
    expect(await write(repo, 'acknowledge')).toMatchObject({ acknowledged: [], already: 4, changes: [] });
  });

  test('records the missing evidence of a done note that is named, and nothing of its text', async () => {
    const repo = backlog();
    repo.commit('Close', { 'Backlog/gone.md': repo.read('Backlog/gone.md').replace('ready', 'done') });
    const [{ causes }] = (await write(repo, 'acknowledge', 'Backlog/gone.md')).acknowledged;
    expect(causes.map(({ cause }) => cause)).toEqual(['no_evidence']);
  });

  test('folds them into one line, unless all are asked for', async () => {
    const repo = backlog();
    await write(repo, 'acknowledge');
    for (const command of ['freshness-audit', 'status', 'check']) {
      const shown = await text(repo, command);
      expect(shown.match(/acknowledged/g)).toHaveLength(1);
      expect(shown).not.toMatch(/OLD-1|GONE-1|DONE-1|src\/a\.ts|find-evidence/);
    }
    expect(await text(repo, 'freshness-audit', '--all')).toMatch(/GONE-1.*\(acknowledged\)/);
  });

  test('holds while lines move, notes move, days pass and labels are written', async () => {
    const repo = backlog();
    await write(repo, 'acknowledge');
    await write(repo, 'freshness-audit', '--label');
    renameSync(repo.at('Backlog/old.md'), repo.at('Backlog/older.md'));
    repo.commit('Tidy', { 'AGENTS.md': `# Agents\n\n${repo.read('AGENTS.md')}` });
    expect(await failsOn(repo, 'stale,unproven', '--now', daysAgo(-2))).toBe(0);
    expect(await exitOf(repo, 'check')).toBe(0);
  });

  test('holds for a note without an id that was moved and edited, and not for another in its stead', async () => {
    const repo = backlog();
    repo.commit('Say more', {
      'AGENTS.md': `${repo.read('AGENTS.md')}\nRun the tests before each commit.\n`,
    });
    await write(repo, 'acknowledge');
    repo.commit('Move', { 'AGENTS.md': null, 'docs/start.md': `${repo.read('AGENTS.md')}\nThat is all.\n` });
    expect(await exitOf(repo, 'check')).toBe(0);
    repo.commit('Replace', {
      'docs/start.md': null,
      'docs/other.md': `${codeOf('x')}\nSee [it](/src/a.ts).\n`,
    });
    expect(await exitOf(repo, 'check')).toBe(1);
  });

  test('holds for a note without an id that was moved outside git', async () => {
    const vault = new Folder().write({ 'Backlog/a.md': note({ status: 'done' }, 'Pay the bills.\n') });
    await write(vault, 'acknowledge');
    renameSync(vault.at('Backlog/a.md'), vault.at('Backlog/b.md'));
    expect(await failsOn(vault, 'unproven')).toBe(0);
    vault.write({ 'Backlog/b.md': note({ status: 'done' }, 'Send the mail.\n') });
    expect(await failsOn(vault, 'unproven')).toBe(1);
  });

  test('a new cause brings a warning back, and only that line fails', async () => {
    const repo = backlog();
    await write(repo, 'acknowledge');
    repo.commit('Drop c', { 'src/c.ts': null });
    expect((await findings(repo))['GONE-1'].acknowledged).toBeUndefined();
    expect(await failsOn(repo, 'gone')).toBe(1);
    expect((await creation(repo, 'check')).data.broken.map(brief)).toEqual(['src/c.ts gone']);
  });

  test('growing old is a new cause, also after a verify, but not an urgent one', async () => {
    const repo = backlog();
    await write(repo, 'acknowledge');
    await write(repo, 'verify', 'OLD-1');
    const later = ['--now', daysAgo(-20)];
    const { 'OLD-1': old, 'GONE-1': gone } = await findings(repo, ...later);
    expect([old.state, old.acknowledged, gone.acknowledged]).toEqual(['stale', undefined, undefined]);
    expect(await failsOn(repo, 'gone,direct', ...later)).toBe(0);
  });

  test.each([
    [['OLD-1'], ['Backlog/old.md']],
    [['AGENTS.md'], ['AGENTS.md']],
    [['Backlog/*o*e.md'], ['Backlog/done.md', 'Backlog/gone.md']],
    [['--include', 'Backlog/old.md'], ['Backlog/old.md']],
    [['--state', 'unproven'], ['Backlog/done.md']],
    [['Backlog', '--impact', 'gone'], ['Backlog/gone.md']],
  ])('takes only %j', async (args, paths) => {
    const { acknowledged } = (await creation(backlog(), 'acknowledge', ...args)).data;
    expect(acknowledged.map(({ path }) => path)).toEqual(paths);
  });

  test('can be undone, and done again', async () => {
    const repo = backlog();
    await write(repo, 'acknowledge');
    expect((await write(repo, 'acknowledge', 'DONE-1', '--undo')).undone).toEqual(['Backlog/done.md']);
    expect([await failsOn(repo, 'unproven'), await failsOn(repo, 'stale')]).toEqual([1, 0]);
    await write(repo, 'acknowledge', '--undo');
    expect(await exitOf(repo, 'check')).toBe(1);
    expect((await write(repo, 'acknowledge', '--undo')).changes).toEqual([]);
    await write(repo, 'acknowledge');
    expect([await exitOf(repo, 'check'), stored(repo).length]).toEqual([0, 1]);
  });

  test('needs no vault, and an acknowledged reference is still repaired', async () => {
    const repo = new GitRepo();
    repo.commit('Start', { 'src/a.ts': codeOf('a'), 'README.md': 'See `src/a.ts`.\n' });
    expect((await write(repo, 'acknowledge')).changes).toEqual([]);
    expect(repo.has('.obsx')).toBe(false);
    repo.commit('Move', { 'src/a.ts': null, 'lib/a.ts': codeOf('a') });
    await write(repo, 'acknowledge');
    expect(await exitOf(repo, 'check')).toBe(0);
    expect((await write(repo, 'repair')).repaired.map(brief)).toEqual(['src/a.ts moved lib/a.ts']);
  });

  test('two branches merge without a conflict, when neither had acknowledged anything before', async () => {
    const repo = backlog();
    for (const [branch, ...notes] of [
      ['one', 'OLD-1', 'AGENTS.md'],
      ['two', 'GONE-1', 'DONE-1', 'AGENTS.md'],
    ]) {
      repo.git('checkout', '-q', '-b', branch, 'main');
      await write(repo, 'acknowledge', ...notes);
      repo.commit('Acknowledge');
    }
    repo.git('merge', '-q', '--no-edit', 'one');
    expect(repo.git('ls-files')).not.toContain('.gitattributes');
    expect([await failsOn(repo, 'stale,unproven'), await exitOf(repo, 'check')]).toEqual([0, 0]);
  });

  test('reads a file with CRLF and a BOM, and names a line that it cannot read', async () => {
    const repo = backlog();
    const [{ path }] = (await write(repo, 'acknowledge')).changes;
    repo.write({ [path]: `\uFEFF${repo.read(path)}{oops\n`.replaceAll('\n', '\r\n') });
    expect(await failsOn(repo, 'stale,unproven')).toBe(0);
    expect(await exitOf(repo, 'check')).toBe(0);
    expect((await obsx(repo, ['acknowledge'])).stdout).toContain(`${path}:5 cannot be read`);
  });
});
