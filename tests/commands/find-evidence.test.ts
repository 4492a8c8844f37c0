import { describe, expect, test } from 'vitest';
import { built, creation, findings, states, text, write } from '../helpers/cli';
import { Folder, GitRepo, note, project } from '../helpers/repo';
import { code, evidence, gitProcesses, item, repoWithBacklog } from '../helpers/history';

const done = (id, fields = {}) => item(id, { status: 'done', ...fields });
const missed = async (place, ...args) => (await creation(place, 'find-evidence', ...args)).data.not_found;

describe('commits that name the id', () => {
  test('are shown beside the item, written as added lines, and verified by the gate', async () => {
    const { repo, vault } = project();
    const sha = repo.commit('TASK-1 - Add login (#7)', code());
    const before = '\uFEFF---\r\nid: task-1 # keep\r\ntitle: Login\r\nstatus: Done\r\n---\r\nBody\r\n';
    vault.write({ 'Backlog/a.md': before, ...done('task-2') });

    const shown = await text(vault, 'find-evidence');
    expect(shown).toContain(`task-1  Login\n    ${sha.slice(0, 7)} TASK-1 - Add login (#7) (names it)`);
    expect(shown).toMatch(/Not found \(1\).*\n {2}task-2/);
    const dry = (await creation(vault, 'find-evidence')).data;
    expect(vault.read('Backlog/a.md')).toBe(before);

    const data = await write(vault, 'find-evidence');
    expect(data).toEqual({ ...dry, dry_run: false });
    expect(data).toMatchObject({
      found: [{ id: 'task-1', path: 'Backlog/a.md', source_commit: sha, source_pr: '7', how: 'names_id' }],
      not_found: [{ id: 'task-2', path: 'Backlog/task-2.md' }],
    });
    const added = `source_repo: erp\r\nsource_commit: "${sha}"\r\nsource_pr: "7"\r\n`;
    expect(vault.read('Backlog/a.md')).toBe(before.replace('Done\r\n', `Done\r\n${added}`));
    expect((await creation(vault, 'can-complete', 'task-1')).data.evidence).toBe('verified');
    expect((await write(vault, 'find-evidence')).changes).toEqual([]);
  });

  test('task-1 is not task-12 or task-1.2', async () => {
    const { repo, vault } = project();
    const twelve = repo.commit('task-12: export', code());
    repo.commit('task-1.2: import', code());
    expect(await evidence(vault.write({ ...done('task-1'), ...done('task-12') }))).toEqual({
      'task-12': twelve,
    });
  });

  test('a mention in passing, or in the body of the work on another item, is none', async () => {
    const { repo, vault } = project();
    repo.commit('Tidy up\n\nSee task-1. Follow-up: task-2', code());
    const sha = repo.commit('task-3: export\n\nThis leaves room for task-4.\nCloses task-5', code());
    const body = repo.commit('Add import\n\nRefs: task-6', code());
    for (const number of [1, 2, 3, 4, 5, 6]) vault.write(done(`task-${number}`));
    expect(await evidence(vault)).toEqual({ 'task-3': sha, 'task-5': sha, 'task-6': body });
  });

  test('a commit that changes only notes, only generated files or nothing is none', async () => {
    const repo = repoWithBacklog().configure({ generated: ['dist/**'] });
    repo.commit('File task-1', item('task-1'));
    repo.commit('task-1: build', { 'dist/app.js': 'x' });
    repo.commit('task-1: nothing');
    repo.commit('task-1: done', done('task-1'));
    expect(await missed(repo)).toMatchObject([{ id: 'task-1', reason: expect.stringMatching(/no landed/) }]);
  });

  test('nor is one that filed the note where the backlog was once kept', async () => {
    const { repo, vault } = project();
    repo.commit('File task-1', { '.todo/task-1.md': note({ id: 'task-1', status: 'ready' }) });
    repo.commit('Move the backlog out', { '.todo': null });
    const docs = repo.commit('task-2: write the guide', { 'docs/guide.md': '# Guide\n' });
    expect(await evidence(vault.write({ ...done('task-1'), ...done('task-2') }))).toEqual({ 'task-2': docs });
  });

  test('reverted work is none until it is done again', async () => {
    const { repo, vault } = project();
    const first = repo.commit('task-1: login', code());
    repo.git('revert', '--no-edit', first);
    vault.write({ ...done('task-1'), ...done('task-2', { source_commit: first }) });
    expect(await evidence(vault)).toEqual({});
    const again = repo.commit('task-1, task-2: login, this time with tests', code());
    expect(await evidence(vault)).toEqual({ 'task-1': again, 'task-2': again });
  });

  test('work on a branch counts with its branch and, once it has landed, as its PR', async () => {
    const { repo, vault } = project();
    repo.git('switch', '-qc', 'topic');
    repo.commit('task-1: login', code());
    expect((await creation(vault.write(done('task-1')), 'find-evidence')).data.found).toMatchObject([
      { source_commit: repo.head, source_branch: 'topic', source_pr: null },
    ]);
    repo.git('switch', '-q', 'main');
    repo.git('merge', '--no-ff', '-m', 'Merge pull request #9 from ana/task-1-login', 'topic');
    expect((await write(vault, 'find-evidence')).found).toMatchObject([
      { source_commit: repo.head, source_pr: '9' },
    ]);
    expect(await states(vault)).toEqual({ 'task-1': 'fresh' });
  });

  test('the commit that closed the note wins over one before and one after', async () => {
    const repo = repoWithBacklog(item('task-1'));
    repo.commit('task-1: start', code());
    const sha = repo.commit('task-1: finish', { ...code(), ...done('task-1') });
    repo.commit('task-1: fix a typo', code());
    expect((await write(repo, 'find-evidence')).found).toMatchObject([{ source_commit: sha, how: 'both' }]);
  });
});

describe('in a project that puts no ids in its messages', () => {
  test('the commit that turned the note done is found, through later moves and edits', async () => {
    const repo = repoWithBacklog({ 'Backlog/login.md': note({ status: 'ready' }, '# Login\nBy e-mail.\n') });
    const closed = note({ status: 'done' }, '# Login\nBy e-mail.\n');
    const sha = repo.commit('Add a form', { ...code(), 'Backlog/login.md': closed });
    repo.commit('Tidy', { ...code(), 'Backlog/login.md': null, 'Backlog/done/sign-in.md': closed });
    repo.commit('Reword', { ...code(), 'Backlog/done/sign-in.md': `${closed}Or by name.\n` });
    expect((await write(repo, 'find-evidence')).found).toMatchObject([
      { path: 'Backlog/done/sign-in.md', source_commit: sha, source_pr: null, how: 'turned_done' },
    ]);
    expect(await states(repo)).toEqual({ 'Backlog/done/sign-in.md': 'fresh' });
  });

  test.each(["Merge branch 'topic'", 'Add the form'])(
    'where a branch does the work and closes the note apart, its merge %j is found',
    async (message) => {
      const repo = repoWithBacklog(item('task-1'));
      repo.git('switch', '-qc', 'topic');
      repo.commit('Work', code());
      repo.commit('Close it', done('task-1'));
      repo.git('switch', '-q', 'main');
      repo.git('merge', '--no-ff', '-m', message, 'topic');
      expect(await evidence(repo)).toEqual({ 'task-1': repo.head });
    },
  );

  test("a merge of the default branch into another is not that branch's work", async () => {
    const repo = repoWithBacklog(item('task-1'));
    repo.git('switch', '-qc', 'task-1');
    repo.commit('Close it', done('task-1'));
    repo.git('switch', '-q', 'main');
    repo.commit('Other work', code());
    repo.git('switch', '-q', 'task-1');
    repo.git('merge', '-m', "Merge branch 'main' into task-1", 'main');
    repo.git('switch', '-q', 'main');
    repo.git('merge', '--ff-only', 'task-1');
    expect(await evidence(repo)).toEqual({});
  });

  test('a bulk change, a first commit and an uncommitted close prove nothing', async () => {
    const many = (make) => Object.assign({}, ...[1, 2, 3, 4, 5].map((number) => make(`task-${number}`)));
    const repo = repoWithBacklog({ ...many(item), ...done('first-1'), ...item('late-1') });
    repo.commit('Spring cleaning', { ...code(), ...many(done) });
    expect(await missed(repo.write(done('late-1')))).toHaveLength(7);
    expect(await evidence(repo, 'task-1')).toEqual({});
  });

  test('a note that was opened again goes by its last close', async () => {
    const repo = repoWithBacklog({ ...item('task-1'), ...item('task-2') });
    repo.commit('Try', { ...code(), ...done('task-1'), ...done('task-2') });
    repo.commit('It failed', { ...item('task-1'), ...item('task-2') });
    const sha = repo.commit('Try again', { ...code(), ...done('task-1') });
    repo.commit('Give up', done('task-2'));
    expect(await evidence(repo)).toEqual({ 'task-1': sha });
  });

  test('a folder that was removed, and added again in a later commit, keeps its past', async () => {
    const old = (status) => ({ '.todo/task-1.md': item('task-1', { status })['Backlog/task-1.md'] });
    const repo = repoWithBacklog(old('ready'));
    const sha = repo.commit('Add a form', { ...code(), ...old('done') });
    repo.commit('Drop the folder', { ...code(), '.todo': null });
    repo.commit('Add the new folder', { ...code(), ...done('task-1') });
    expect(await evidence(repo)).toEqual({ 'task-1': sha });
  });

  test('a vault in a subfolder is followed too', async () => {
    const repo = repoWithBacklog({ 'notes/Backlog/a.md': note({ id: 'a-1', status: 'ready' }) });
    const sha = repo.commit('Work', { ...code(), 'notes/Backlog/a.md': note({ id: 'a-1', status: 'done' }) });
    expect(await evidence(repo, '--vault', 'notes')).toEqual({ 'a-1': sha });
  });

  test("a vault's backup is not taken for the work", async () => {
    const vault = new GitRepo();
    vault.commit('Backup', item('task-1'));
    vault.commit('Backup', { ...done('task-1'), 'Daily/monday.md': 'Rain.\n' });
    expect(await evidence(vault)).toEqual({});
    vault.commit('Backup of task-1', { 'photo.png': 'x' });
    expect(await evidence(vault, '--repo', project().repo.path)).toEqual({});
  });
});

describe('ids over time', () => {
  const renumbered = { 'Backlog/task-1.md': null, ...done('erp-1', { title: 'About task-1' }) };

  test('an earlier id counts', async () => {
    const repo = repoWithBacklog(item('task-1'));
    const sha = repo.commit('task-1: login', code());
    repo.commit('Change the prefix', renumbered);
    expect(await evidence(repo)).toEqual({ 'erp-1': sha });
  });

  test.each([
    ['no title', () => undefined, true],
    ['the id in its title', (id) => `${id} Login`, true],
    ['another title too, which makes it another item', (id) => (id === 'task-1' ? 'Fax' : 'Login'), false],
  ])('a note that is given a new id and file name, with %s', async (_name, titleOf, isFound) => {
    const version = (id) =>
      item(id, { status: 'done', title: titleOf(id) }, 'A line of the template.\n'.repeat(9));
    const repo = repoWithBacklog(version('task-1'));
    const sha = repo.commit('task-1: work', code());
    repo.commit('Renumber', { 'Backlog/task-1.md': null, ...version('erp-1') });
    expect(await evidence(repo)).toEqual(isFound ? { 'erp-1': sha } : {});
  });

  test('also when the vault has a repo of its own', async () => {
    const { repo, vault } = project();
    const backup = new GitRepo(vault.path);
    backup.commit('Backup', item('task-1'));
    backup.commit('Backup', renumbered);
    const sha = repo.commit('task-1: login', code());
    expect(await evidence(vault)).toEqual({ 'erp-1': sha });
  });

  test.each([
    ['archived', { 'Backlog/archive/fax.md': note({ id: 'task-1', title: 'Fax', status: 'done' }) }],
    ['deleted', {}],
  ])('the commits of a namesake that was %s are not taken', async (_how, files) => {
    const repo = repoWithBacklog({ 'Backlog/fax.md': note({ id: 'task-1', title: 'Fax', status: 'ready' }) });
    repo.commit('task-1: fax', code());
    repo.commit('Put it away', { 'Backlog/fax.md': null, ...files });
    repo.commit('File another', item('task-1'));
    expect(await evidence(repo.write(done('task-1')))).toEqual({});
    const sha = repo.commit('task-1: login', code());
    expect(await evidence(repo)).toEqual({ 'task-1': sha });
  });
});

describe('which notes', () => {
  test('when another tool drops the keys, the note is unproven again and its fix restores them', async () => {
    const repo = repoWithBacklog(item('task-1'));
    repo.commit('task-1: login (#3)', { ...code(), ...done('task-1') });
    await write(repo, 'find-evidence');
    const proven = repo.read('Backlog/task-1.md');
    repo.commit('Record the evidence');
    repo.commit('task-1: edit, and tidy the code', { ...code(), ...done('task-1') });
    const { state, fix } = (await findings(repo))['task-1'];
    expect(state).toBe('unproven');
    await creation(repo, ...fix.split(' ').slice(2));
    expect(repo.read('Backlog/task-1.md')).toBe(proven);
  });

  test('a refuted commit is replaced, and kept', async () => {
    const { repo, vault } = project();
    const sha = repo.commit('task-1: login', code());
    vault.write(done('task-1', { source_commit: 'TODO' }));
    expect(await text(vault, 'find-evidence', '--allow-write')).toContain('replaces TODO');
    expect(vault.read('Backlog/task-1.md')).toContain(`source_commit: "${sha}"`);
    expect(vault.read('Backlog/task-1.md')).toContain('replaced_commit: TODO');
  });

  test('open and proven notes are left alone, with the cause when they were named', async () => {
    const { repo, vault, first } = project();
    repo.commit('task-1, task-2: login', code());
    vault.write({ ...item('task-1'), ...done('task-2', { source_commit: first }) });
    expect(await text(vault, 'find-evidence')).toContain('No unproven note');
    expect(await write(vault, 'find-evidence', 'TASK-1', 'Backlog/task-2.md')).toMatchObject({
      changes: [],
      warnings: [expect.stringMatching(/task-1.*not done/), expect.stringMatching(/task-2.*verified/)],
    });
    expect((await creation(vault, 'find-evidence', 'task-9')).error.type).toBe('NoteNotFound');
  });

  test('the baseline is no evidence, and a commit that waits to land is not replaced', async () => {
    const { repo, vault } = project();
    const start = repo.commit('task-1, task-2: prepare', code());
    repo.git('switch', '-qc', 'topic');
    const waiting = repo.commit('Login', code());
    vault.write(done('task-1', { baseline_commit: start }));
    vault.write(done('task-2', { status: 'pr_merged', source_commit: waiting }));
    expect(await missed(vault)).toMatchObject([
      { id: 'task-1' },
      { reason: expect.stringMatching(/merge it/) },
    ]);
  });

  test('a note in a sync conflict is not edited, and stops no other', async () => {
    const { repo, vault } = project();
    repo.commit('task-1, task-2: login', code());
    const copy = 'Backlog/task-1.sync-conflict-20260301-101500-ABCDEFG.md';
    vault.write({ ...done('task-1'), ...done('task-2'), [copy]: done('task-1')['Backlog/task-1.md'] });
    const { changes } = await write(vault, 'find-evidence');
    expect(changes.map(({ path }) => path)).toEqual(['Backlog/task-2.md']);
  });
});

describe('repos', () => {
  test('with several, each note is looked for in its own, or else in all', async () => {
    const { repo, vault } = project();
    const shop = new GitRepo(vault.at('../shop'));
    vault.configure({ repos: { erp: '../erp', shop: '../shop' } });
    repo.commit('task-1, task-3: in erp', code());
    const sha = shop.commit('task-1, task-2: in the shop', code());
    vault.write({ ...done('task-1', { source_repo: 'shop' }), ...done('task-2') });
    vault.write(done('task-3', { source_repo: 'shop' }));
    expect(await evidence(vault)).toEqual({ 'task-1': sha, 'task-2': sha });
    await write(vault, 'find-evidence');
    expect(vault.read('Backlog/task-2.md')).toContain('source_repo: shop');
    expect(await states(vault)).toEqual({ 'task-1': 'fresh', 'task-2': 'fresh', 'task-3': 'unproven' });
  });

  test('an unrelated current repo is not searched', async () => {
    const { vault } = project();
    const other = new GitRepo();
    other.commit('task-1: something else', code());
    expect(await evidence(other, '--vault', vault.write(done('task-1')).path)).toEqual({});
  });

  test('a shallow clone gives what it can prove, and says how to get the rest', async () => {
    const repo = repoWithBacklog({ ...item('task-1'), ...item('task-2'), ...item('task-3') });
    repo.commit('task-1: login', { ...code(), ...done('task-1') });
    repo.commit('task-2: only the note', done('task-2'));
    const sha = repo.commit('task-3: export', { ...code(), ...done('task-3') });
    const { found, not_found: rest } = await write(repo.clone('--depth', '2'), 'find-evidence');
    expect(found).toMatchObject([{ id: 'task-3', source_commit: sha }]);
    expect(rest).toMatchObject(Array(2).fill({ reason: expect.stringMatching(/unshallow/) }));
  });

  test('so does a partial clone', async () => {
    const repo = repoWithBacklog({ ...item('task-1'), ...item('task-2') });
    const sha = repo.commit('task-1: login', { ...code(), ...done('task-1') });
    repo.commit('Export', { ...code(), ...done('task-2') });
    repo.git('config', 'uploadpack.allowFilter', 'true');
    expect(await write(repo.clone('--filter=blob:none'), 'find-evidence')).toMatchObject({
      found: [{ id: 'task-1', source_commit: sha }],
      not_found: [{ id: 'task-2', reason: expect.stringMatching(/partial clone.*--refetch/) }],
    });
  });

  test('without a repo, commits or git, nothing is found and the cause is given', async () => {
    expect((await missed(new Folder().write(done('task-1'))))[0].reason).toMatch(/--repo/);
    expect(await missed(new GitRepo().write(done('task-1')))).toHaveLength(1);
    const { repo, vault } = project();
    repo.commit('task-1: login', code());
    vault.write({ ...done('task-1'), ...done('task-2', { source_repo: 'nowhere' }) });
    const run = await built(vault, ['creation', 'find-evidence', '--allow-write', '--json'], {
      env: { PATH: new Folder().path },
    });
    expect(run.data).toMatchObject({
      changes: [],
      not_found: [/git was not found/, /nowhere/].map((cause) => ({ reason: expect.stringMatching(cause) })),
    });
  });

  test('many notes take no more git processes than few', async () => {
    const repo = repoWithBacklog();
    const counts = [];
    for (let number = 1; number <= 12; number++) {
      repo.commit('File it', item(`task-${number}`));
      repo.commit(`task-${number}: work`, { ...code(), ...done(`task-${number}`) });
      if (number === 2 || number === 12) counts.push(await gitProcesses(repo, 'find-evidence'));
    }
    expect(counts[1]).toBe(counts[0]);
    expect(Object.keys(await evidence(repo))).toHaveLength(12);
  });
});

describe("the gate's refusal", () => {
  test('offers commits that name the item or change what it names, and none that is only recent', async () => {
    const { repo, vault } = project();
    const named = repo.commit('task-1: login \u001b[31m', code());
    const near = repo.commit('Add the form', { 'src/form.ts': 'x' });
    const recent = repo.commit('Something else', code());
    vault.write({ ...item('task-1', {}, 'Needs src/form.ts.\n'), ...item('task-2') });
    const { error } = await creation(vault, 'backlog', 'update', 'task-1', '--status', 'done');
    expect(error.hint).toMatch(new RegExp(`Likely commits: ${named.slice(0, 7)}.*${near.slice(0, 7)}`));
    expect(error.hint).not.toContain(recent.slice(0, 7));
    expect(error.hint).not.toContain('\u001b');
    expect((await creation(vault, 'can-complete', 'task-2')).data.hint).not.toContain('Likely');
  });
});
