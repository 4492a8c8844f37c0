import { describe, expect, test } from 'vitest';
import { built, creation, text } from '../helpers/cli';
import { daysAgo, Folder, GitRepo, note, NOW, project } from '../helpers/repo';
import { code, gitProcesses, item, repoWithBacklog, verdicts } from '../helpers/history';

const TICKED = '## Acceptance criteria\n- [x] One\n- [x] Two\n';
const FAX = 'export function sendFax(number: string) {\n  return dial(number).then(transmit);\n}\n';
const says = (verdict, reason = /./) => ({ verdict, reason: expect.stringMatching(reason) });
const only = async (place, ...args) => (await verdicts(place, ...args))['task-1'];

describe('which items', () => {
  test('open ones that have been idle for 14 days, or --idle-days, or were named', async () => {
    const { vault } = project();
    vault.write({
      ...item('idle-1', { updated: daysAgo(14.1) }),
      ...item('young-1', { updated: daysAgo(13.9) }),
      ...item('done-1', { status: 'done' }),
      ...item('dropped-1', { status: 'archived' }),
      ...item('superseded-1', { superseded_by: 'idle-1' }),
    });
    const ids = async (...args) => Object.keys(await verdicts(vault, ...args));
    expect((await creation(vault, 'triage')).data.verdicts).toMatchObject([
      { id: 'idle-1', path: 'Backlog/idle-1.md', source_commit: null, ...says('fresh', /only idle/) },
    ]);
    expect(await ids('--idle-days', '0')).toEqual(['idle-1', 'young-1']);
    expect(await ids('young-1')).toEqual(['young-1']);
    expect(await text(vault, 'triage', 'done-1')).toMatch(/No idle open item\n.*done-1.*not open/);
    expect((await creation(vault, 'triage', '--idle-days', 'soon')).error.type).toBe('UsageError');
  });
});

test('a document is never triaged', async () => {
  const repo = repoWithBacklog(item('guide-1')).configure({ documents: ['Backlog/guide-*.md'] });
  expect(await verdicts(repo)).toEqual({});
  expect(await text(repo, 'triage', 'guide-1')).toContain('it is a document');
});

describe('already-done', () => {
  test('when the default branch has every entry of done_when, whatever the work tree has', async () => {
    const { repo, vault } = project();
    vault.write(item('task-1', { done_when: ['src/fax.ts#sendFax', 'docs/fax/', 'tests/*.fax.ts'] }));
    repo.commit('Part', {
      'src/fax.ts': '// sendFax comes later\n',
      'docs/fax/a.md': 'x',
      'tests/a.fax.ts': 'x',
    });
    repo.write({ 'src/fax.ts': FAX });
    expect(await only(vault)).toMatchObject(says('fresh', /lacks src\/fax.ts#sendFax/));
    const head = repo.commit('The rest');
    repo.write({ 'src/fax.ts': null });
    expect(await only(vault)).toMatchObject({
      ...says('already-done', /sendFax/),
      source_commit: null,
      head,
    });
  });

  test.each(['src/app.ts:1-1', 'notes.txt#Part', '../outside.ts', '[[Design]]', 'Backlog/task-1.md'])(
    'never on the done_when entry %s, which proves nothing',
    async (entry) => {
      const { repo, vault } = project({ ...code(), 'notes.txt': 'Part\n' });
      repo.write({ '../outside.ts': 'x' });
      vault.write({ ...item('task-1', { done_when: [entry] }), 'Design.md': 'x' });
      expect((await only(vault)).verdict).toBe('fresh');
    },
  );

  test('when every box is ticked and a landed, unreverted code commit names the id', async () => {
    const repo = repoWithBacklog(item('task-1', {}, TICKED));
    repo.commit('task-1: tick the boxes', item('task-1', {}, `${TICKED}\n`));
    repo.commit('task-12: other work', code());
    repo.git('switch', '-qc', 'topic');
    const sha = repo.commit('task-1: login', code());
    expect(await only(repo)).toMatchObject(says('fresh', /2 of 2 boxes/));
    repo.git('switch', '-q', 'main');
    repo.git('merge', '-q', 'topic');
    expect(await only(repo)).toMatchObject({ ...says('already-done', sha.slice(0, 7)), source_commit: sha });
    expect(await text(repo, 'triage')).toMatch(/already-done \(1\)\n {2}task-1[^]*run reap/);
    expect(repo.isClean).toBe(true);
    repo.git('revert', '--no-edit', sha);
    expect((await only(repo)).verdict).toBe('fresh');
  });

  test('partial work is fresh', async () => {
    const { repo, vault } = project();
    repo.commit('task-1, task-2, task-3: a start', code());
    vault.write({
      ...item('task-1', {}, `${TICKED}- [ ] Three\n`),
      ...item('task-2'),
      ...item('task-3', { done_when: ['src/fax.ts'] }, TICKED),
    });
    expect(Object.values(await verdicts(vault))).toMatchObject(Array(3).fill(says('fresh', /names it/)));
  });

  test('not while the rest of the work waits on a branch', async () => {
    const repo = repoWithBacklog(item('task-1'));
    repo.commit('task-1: a start', code());
    repo.git('switch', '-qc', 'topic');
    repo.commit('task-1: the rest', { ...code(), ...item('task-1', {}, TICKED) });
    expect(await only(repo)).toMatchObject(says('fresh', /has not landed/));
  });

  test('work from before the item was opened again does not close it', async () => {
    const repo = repoWithBacklog(item('task-1'));
    repo.commit('task-1: login', { ...code(), ...item('task-1', { status: 'done' }, TICKED) });
    repo.commit('It still fails', item('task-1', {}, TICKED));
    expect((await only(repo)).verdict).toBe('fresh');
  });

  test.each(['Backlog/fax.md', 'Backlog/archive/fax.md', 'Elsewhere/fax.md', null])(
    "an id that a finished, different item has at %s is never closed on that id's commits",
    async (path) => {
      const finished = note({ id: 'TASK-1', title: 'Fax', status: 'done' });
      const repo = repoWithBacklog();
      repo.commit('task-1: fax', { ...code(), 'Backlog/fax.md': finished });
      repo.commit('Put it away', { 'Backlog/fax.md': null });
      repo.commit('File another', { ...item('task-1', {}, TICKED), ...(path && { [path]: finished }) });
      expect(await only(repo)).toMatchObject(says('fresh', path ? /duplicate id/ : /boxes ticked$/));
    },
  );
});

describe('obsolete', () => {
  function faxProject(fields = {}, body = '') {
    const made = project({
      ...code(),
      'src/fax/send.ts': FAX,
      'src/fax/cover.ts': 'export const cover = 1;\n',
    });
    made.vault.write(
      item('task-1', { source_commit: made.first, sources: ['src/fax/send.ts'], ...fields }, body),
    );
    return made;
  }

  test.each(['src/fax/send.ts', 'src/fax', 'src/fax/*.ts', 'src/fax/send.ts#sendFax', 'src/fax/send.ts:1-2'])(
    'when the source %s was deleted',
    async (source) => {
      const { repo, vault } = faxProject({ sources: [source] }, 'Retry in `sendFax()`.\n');
      repo.write({ 'src/fax': null });
      expect((await only(vault)).verdict).toBe('fresh');
      const sha = repo.commit('Drop fax', { 'CHANGELOG.md': 'Removed sendFax.\n' });
      expect(await only(vault)).toMatchObject(says('obsolete', `deleted in ${sha.slice(0, 7)}`));
    },
  );

  test.each([
    ['moved', [{ 'src/fax/send.ts': null, 'lib/out.ts': `${FAX}// Moved.\n` }], /moved to lib\/out.ts/],
    ['copied, then deleted', [{ 'lib/out.ts': FAX }, { 'src/fax/send.ts': null }], /moved to lib\/out.ts/],
    ['rewritten', [{ 'src/fax/send.ts': null }, { 'lib/send.py': 'pass\n' }], /may have become lib\/send.py/],
    [
      'folded into another',
      [{ 'src/fax/send.ts': null, 'src/app.ts': 'export const sendFax = 1;\n' }],
      /lives on in src\/app.ts/,
    ],
  ])('not when the file was %s', async (_how, commits, reason) => {
    const { repo, vault } = faxProject({}, 'Retry in `sendFax()`.\n');
    for (const files of commits) repo.commit('Change', files);
    expect(await only(vault)).toMatchObject(says('fresh', reason));
  });

  test.each([
    ['another source is left', { sources: ['src/fax/send.ts', 'src/app.ts'] }],
    ['a source was never there', { sources: ['src/fax/send.ts', 'src/planned.ts'] }],
    ['only its text names the file', { sources: undefined }],
  ])('not when %s', async (_why, fields) => {
    const { repo, vault } = faxProject(fields, 'See src/fax/send.ts.\n');
    repo.commit('Drop fax', { 'src/fax': null });
    expect((await only(vault)).verdict).toBe('fresh');
  });

  test('an item whose text names only what is gone is kept with a suggestion, unless it asked for that', async () => {
    const { repo, vault, first } = faxProject(
      { sources: undefined },
      'The `sendFax()` in src/fax/send.ts is slow.\n',
    );
    vault.write({
      ...item('left-1', { source_commit: first }, 'Both src/fax/send.ts and src/app.ts are slow.\n'),
      ...item(
        'asks-1',
        { source_commit: first },
        'Delete src/fax/send.ts. It is as slow as src/fax/cover.ts.\n',
      ),
      ...item('asks-2', { title: 'Remove faxes', source_commit: first, sources: ['src/fax'] }),
    });
    repo.commit('Drop it all', { 'src/fax': null });
    expect(await verdicts(vault)).toMatchObject({
      'task-1': { ...says('fresh', /^probably obsolete/), suggested_verdict: 'obsolete' },
      'left-1': { verdict: 'fresh', suggested_verdict: null },
      'asks-1': { verdict: 'fresh', suggested_verdict: null },
      'asks-2': { ...says('fresh', /may be done/), suggested_verdict: null },
    });
  });

  test('a symbol that left its file is deleted, unless it may have been renamed', async () => {
    const { repo, vault } = faxProject({ sources: ['src/fax/send.ts#sendFax'] });
    repo.commit('Rename', { 'src/fax/send.ts': FAX.replace('sendFax', 'deliver') });
    expect(await only(vault)).toMatchObject(says('fresh', /may have become deliver/));
    repo.commit('Drop it', { 'src/fax/send.ts': 'export {};\n' });
    expect(await only(vault)).toMatchObject(says('obsolete', /sendFax was deleted/));
  });

  test('a shallow clone cannot tell, and says so', async () => {
    const { repo, vault } = faxProject();
    repo.commit('Drop fax', { 'src/fax': null });
    vault.configure({ repos: { erp: repo.clone('--depth', '1').path } });
    const { data } = await creation(vault, 'triage');
    expect(data.verdicts).toMatchObject([says('fresh', /shallow/)]);
    expect(data.warnings).toEqual([expect.stringMatching(/unshallow/)]);
  });
});

describe('repos', () => {
  test('each item is held against its own', async () => {
    const { vault } = project();
    const head = new GitRepo(vault.at('../shop')).commit('Start', { 'src/cart.ts': 'x' });
    vault.configure({ repos: { erp: '../erp', shop: '../shop' } });
    for (const name of ['erp', 'shop', 'nowhere'])
      vault.write(item(`${name}-1`, { source_repo: name, done_when: 'src/cart.ts' }));
    expect(await verdicts(vault)).toMatchObject({
      'erp-1': says('fresh', /lacks/),
      'shop-1': { ...says('already-done'), head },
      'nowhere-1': says('fresh', /nowhere/),
    });
  });

  test('without git, every item is fresh', async () => {
    const { vault } = project();
    vault.write({
      ...item('task-1', { done_when: 'src/app.ts' }),
      ...item('task-2', { sources: 'src/fax.ts' }),
    });
    const env = { PATH: new Folder().path };
    const { data } = await built(vault, ['creation', 'triage', '--json', '--now', NOW], { env });
    expect(data.verdicts).toMatchObject(Array(2).fill(says('fresh', /git was not found/)));
    expect(data.warnings).toEqual([expect.stringMatching(/Install git/)]);
  });

  test('many items take no more git processes than few', async () => {
    const repo = repoWithBacklog();
    const counts = [];
    for (let number = 1; number <= 6; number++) {
      const [path, symbol] = [`src/part${number}.ts`, `part${number}Size`];
      const start = repo.commit('Add', { [path]: `export const ${symbol} = 1;\n` });
      repo.commit(`done-${number}: work`, {
        [path]: null,
        ...item(`done-${number}`, {}, TICKED),
        ...item(`there-${number}`, { done_when: 'src/app.ts#app' }),
        ...item(`gone-${number}`, { source_commit: start, sources: [`${path}#${symbol}`] }),
      });
      if (number === 2 || number === 6) counts.push(await gitProcesses(repo, 'reap'));
    }
    expect(counts[1]).toBe(counts[0]);
    expect((await creation(repo, 'reap')).data.closed).toHaveLength(18);
  });
});
