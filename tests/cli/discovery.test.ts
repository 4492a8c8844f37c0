import { mkdirSync, renameSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { built, byId, creation, findings, obsx, states, text, write } from '../helpers/cli';
import { frontmatter, items } from '../helpers/notes';
import { daysAgo, Folder, GitRepo, note, NOW, project } from '../helpers/repo';

const registry = (...paths) => ({
  '.config/obsidian/obsidian.json': JSON.stringify({
    vaults: Object.fromEntries(paths.map((path, id) => [`id${id}`, { path, ts: 1 }])),
  }),
});

describe('the vault', () => {
  const find = async (cwd, args = [], env = {}) => {
    const { envelope } = await obsx(cwd, ['creation', 'status', '--json', ...args], { env });
    return envelope.ok ? envelope.vault : `${envelope.error.type}: ${envelope.error.message}`;
  };

  test.each(['.obsidian', '.obsx', 'Backlog', 'backlog'])(
    'is the nearest folder upward with %s',
    async (mark) => {
      const root = new Folder().write({ 'Backlog/x': '', [`inner/${mark}/x`]: '', 'inner/a/b/x': '' });
      expect(await find(root.at('inner/a/b'))).toBe(root.at('inner'));
    },
  );

  test('the flag comes before the variable, and that before the place', async () => {
    const root = new Folder().write({ 'Backlog/x': '', 'one/x': '', 'two/x': '' });
    const env = { OBSIDIAN_VAULT_PATH: root.at('one') };
    expect(await find(root, [], env)).toBe(root.at('one'));
    expect(await find(root, ['--vault', 'two/'], env)).toBe(root.at('two'));
    for (const bad of ['three', 'one/x', ''])
      expect(await find(root, ['--vault', bad], env)).toMatch(/^VaultNotFound/);
  });

  test('is not a folder of code that is named backlog', async () => {
    const repo = new GitRepo().write({ ...items({ a: {} }), 'src/backlog/list.ts': '' });
    expect((await creation(repo.at('src'), 'status')).envelope.vault).toBe(repo.path);
  });

  test.each([
    ['is empty', (root) => mkdirSync(root.at('backlog')), 'shop'],
    ['has no Markdown', (root) => root.write({ 'backlog/list.csv': '' }), 'shop'],
    ['is a repo', (root) => new GitRepo(root.at('backlog')).write({ 'README.md': '' }), 'shop'],
    ['only holds the repo', () => {}, 'backlog/shop'],
  ])('is not above the repo, where a folder named backlog %s', async (_what, make, path) => {
    const root = new Folder();
    make(root);
    const repo = new GitRepo(root.at(path));
    repo.commit('Start', { 'README.md': '# Shop\n' });
    expect(await find(repo)).toMatch(/^VaultNotFound/);
    expect((await creation(repo, 'check')).envelope.vault).toBe(repo.path);
    expect(await find(repo.write({ 'docs/Backlog/a.md': '' }))).toBe(repo.at('docs'));
  });

  test('is above the repo, where the backlog has notes', async () => {
    const root = new Folder().write(items({ a: {} }));
    expect(await find(new GitRepo(root.at('code/shop')))).toBe(root.path);
  });

  test('is the only one inside the current repo', async () => {
    const repo = new GitRepo().write({
      'src/x': '',
      'docs/notes/.obsidian/x': '',
      'node_modules/p/Backlog/x': '',
    });
    expect(await find(repo.at('src'))).toBe(repo.at('docs/notes'));
    expect(await find(repo.write({ 'more/Backlog/x.md': '' }))).toMatch(/several vaults/);
  });

  test("is Obsidian's only one, or one that it knows by name", async () => {
    const [home, vaults] = [new Folder(), new Folder().write({ 'Work/x': '', 'Diary/x': '' })];
    expect(await find(home)).toMatch(/^VaultNotFound/);
    expect(await find(home.write(registry(vaults.at('Work'), vaults.at('Deleted'))))).toBe(vaults.at('Work'));
    expect(await find(home.write(registry(vaults.at('Work'), vaults.at('Diary'))))).toMatch(/several vaults/);
    expect(await find(home, ['--vault', 'diary'])).toBe(vaults.at('Diary'));
    expect((await creation(home, 'status', '--vault', 'Dairy')).error.hint).toContain('Did you mean Diary?');
  });
});

describe('a vault whose .obsidian folder has another name', () => {
  const CONFIG = { '.desk/app.json': '{}', '.desk/core-plugins.json': '{}', '.desk/workspace.json': '{}' };

  test("is found, and another tool's app.json makes no vault", async () => {
    const vault = new Folder().write({ ...CONFIG, 'inner/.expo/app.json': '{}' });
    expect((await creation(vault.at('inner'), 'status')).envelope.vault).toBe(vault.path);
  });

  test('gets the plugin in the folder that was used last', async () => {
    const vault = new Folder().write({ ...CONFIG, '.obsidian/workspace.json': '{}' });
    utimesSync(vault.at('.obsidian/workspace.json'), 1, 1);
    await built(vault, ['install', 'plugin', '--allow-write']);
    const isIn = (folder) => vault.has(`${folder}/plugins/freshness-guard/main.js`);
    expect([isIn('.desk'), isIn('.obsidian')]).toEqual([true, false]);
  });

  test('does not take a change of its settings for a change of the code', async () => {
    const repo = new GitRepo();
    const first = repo.commit('Start', { 'a.ts': '1' });
    repo.commit('Set the vault up', { ...CONFIG, ...items({ a: { source_commit: first } }) });
    expect(await states(repo)).toEqual({ a: 'fresh' });
  });
});

describe('names that the disk has with separate accents, as on macOS', () => {
  const [composed, separate] = ['NFC', 'NFD'].map((form) => 'Aufträge'.normalize(form));

  test('a note still has the age that git gives it', async () => {
    const repo = new GitRepo().from('2020-01-01T00:00:00Z');
    repo.commit('Plan', { [`Backlog/${composed}.md`]: note({ id: 'a' }) });
    renameSync(repo.at(`Backlog/${composed}.md`), repo.at(`Backlog/${separate}.md`));
    expect(await states(repo)).toEqual({ a: 'stale' });
  });

  test.each([
    [composed, separate],
    [separate, composed],
  ])('include and exclude still match (%#)', async (typed, stored) => {
    const vault = new Folder().configure({ include: [`${typed}/**`], exclude: [`**/${typed}.md`] }).write({
      [`${stored}/a.md`]: note({ id: 'a', updated: daysAgo(1) }),
      [`${stored}/${stored}.md`]: note({ id: 'b' }),
    });
    expect(await states(vault)).toEqual({ a: 'fresh' });
  });

  test('the files of a vault in such a folder are still not code', async () => {
    const repo = new GitRepo();
    const first = repo.commit('Start', { 'a.ts': '1' });
    repo.commit('Plan', { [`${composed}/Backlog/a.md`]: note({ id: 'a', source_commit: first }) });
    renameSync(repo.at(composed), repo.at(separate));
    expect(await states(repo.at(separate))).toEqual({ a: 'fresh' });
  });
});

describe('settings', () => {
  test.each([
    ['{"maxAgeDay": 3}', /"maxAgeDay".*Did you mean maxAgeDays/],
    ['{"statuses": {"finished": []}}', /statuses\.finished/],
    ['{"gitPath": "/bin/false"}', /"gitPath"/],
    ['{"maxAgeDays": "3"}', /maxAgeDays must be a number/],
    ['{"maxAgeDays": 0}', /above 0/],
    ['{"repos": ["../erp"]}', /repos must be an object/],
    ['{\n"strict": true\n"keep": []}', /line 3: a comma is missing/],
    ['{\n"repos": {"erp": "C:\\Users\\ana"}}', /line 2: a backslash.*C:\/Users/],
    [Buffer.from('\uFEFF{"strict": true}', 'utf16le'), /not UTF-8/],
    [Buffer.from('{\n"include": "Aufträge/**"}', 'latin1'), /line 2: the file is not UTF-8/],
    ['[]', /JSON object/],
  ])('%s is one clear error', async (json, expected) => {
    const { code, error } = await creation(new Folder().write({ '.obsx/config.json': json }), 'status');
    expect([code, error.type]).toEqual([2, 'SettingsError']);
    expect(`${error.message} ${error.hint}`).toMatch(expected);
  });

  test('each takes effect, from a file saved on Windows', async () => {
    const settings = {
      include: ['backlog\\'],
      exclude: '**/skip.md',
      maxAgeDays: 2,
      statuses: { done: ['Released'], dropped: 'parked' },
      strict: true,
    };
    const vault = new Folder().write({
      '.obsx/config.json': `\uFEFF${JSON.stringify(settings, null, 2).replaceAll('\n', '\r\n')}`,
      ...items({
        skip: {},
        a: { status: 'released' },
        b: { status: 'Parked' },
        c: { last_verified_at: daysAgo(3), staleness_policy: 'manual' },
      }),
    });
    expect(await states(vault)).toEqual({ a: 'unproven', b: 'deprecated', c: 'stale' });
    expect(await states(vault, '--include', '**/a.md', '--include', './Backlog/b.md')).toEqual({
      a: 'unproven',
      b: 'deprecated',
    });
    expect(await states(vault, '--include', vault.at('Backlog/a.md'))).toEqual({ a: 'unproven' });
  });

  test("the widest include leaves out hidden folders and the guard's own records", async () => {
    const vault = new Folder().write({
      ...items({ a: {} }),
      '.trash/b.md': '',
      'node_modules/p/README.md': '',
    });
    await write(vault, 'sync', 'start');
    await write(vault, 'sync', 'checkpoint', '--summary', 'Half');
    expect(await states(vault, '--include', '**/*.md')).toEqual({ a: 'fresh' });
  });

  test('an include that matches nothing says where it looked', async () => {
    const vault = new Folder().write(items({ a: {} }));
    const output = await text(vault, 'freshness-audit', '--include', 'Tasks/**');
    expect(output).toContain(`Tasks/** in ${vault.path}`);
    expect(output).not.toMatch(/\bfresh\b/);
    expect(await text(vault, 'freshness-audit', '--include', 'Tasks/**', '--include', 'Backlog')).toContain(
      'no note matches Tasks/**',
    );
  });
});

describe('repos', () => {
  test('a name resolves through each place in turn', async () => {
    const root = new Folder();
    const places = ['flag', 'set', 'synced/erp', 'current', 'vaults/erp', 'git/erp'];
    const [, , , current] = places.map((place) => new GitRepo(root.at(place)));
    current.git('remote', 'add', 'origin', 'git@example.com:acme/erp.git');
    const vault = new Folder(root.at('vaults/notes')).configure({ repos: { erp: '~/set' } }).write({
      'sync_config.json': JSON.stringify({
        github_root: '~/synced',
        repos: [{ dir_name: 'erp', display_name: 'ERP' }],
      }),
      ...items({ a: { source_repo: 'erp' } }),
    });
    const found = async (cwd, ...flags) => {
      const args = ['--json', '--vault', vault.path, 'creation', 'freshness-audit', ...flags];
      return (
        (await built(cwd, args, { env: { HOME: root.path } })).data.repos.find(({ name }) => name === 'erp')
          ?.path ?? current.path
      );
    };
    expect([
      await found(current, '--repo', 'erp=../flag'),
      await found(current),
      await (vault.configure({}), found(current)),
      await (vault.write({ 'sync_config.json': null }), found(current)),
      await found(root),
      await (root.write({ 'vaults/erp': null }), found(root)),
    ]).toEqual(places.map((place) => root.at(place)));
  });

  test('a note without source_repo belongs to the repo that has its commit', async () => {
    const { vault, first } = project();
    const shop = new GitRepo(vault.at('../shop'));
    const sha = shop.commit('Open', { a: '1' });
    const head = shop.commit('Grow', { a: '2' });
    vault.configure({ repos: { erp: '../erp', shop: '../shop' } });
    vault.write(
      items({
        a: { source_commit: first },
        b: { source_commit: sha },
        wrong: { source_commit: sha, source_repo: 'ERP' },
      }),
    );
    expect(await findings(vault, '--repo', 'erp')).toMatchObject({
      a: { source_repo: 'erp', state: 'fresh' },
      b: { source_repo: 'shop', codes: ['head_moved'] },
      wrong: { codes: ['commit_not_found'] },
    });
    await write(vault, 'verify', 'b');
    expect(frontmatter(vault, 'Backlog/b.md')).toMatchObject({ source_repo: 'shop', source_commit: head });
  });

  describe('with two of them, and the vault outside both', () => {
    function twoRepos() {
      const { repo: erp, vault } = project();
      const shop = new GitRepo(vault.at('../shop'));
      shop.commit('Start', { 'app/cart.py': 'TAX = 1\n' });
      return { erp, shop, vault: vault.configure({ repos: { erp: '../erp', shop: '../shop' } }) };
    }

    test('a note that names neither goes by its project or its sources, or says what it lacks', async () => {
      const { vault, erp, shop } = twoRepos();
      for (const repo of [erp, shop]) repo.commit('Share a name', { 'both.txt': '1' });
      const text = (fields) => note({ updated: daysAgo(1), sources: ['app/cart.py'], ...fields });
      vault.write({
        'Backlog/Shop/a.md': text({ id: 'a' }),
        'Backlog/b.md': text({ id: 'b', project: 'shop' }),
        'Backlog/c.md': text({ id: 'c' }),
        'Backlog/d.md': text({ id: 'd', sources: ['both.txt'] }),
      });
      expect(await findings(vault)).toMatchObject({
        a: { state: 'fresh', source_repo: 'shop' },
        b: { state: 'fresh', source_repo: 'shop' },
        c: { state: 'fresh' },
        d: { state: 'unknown', fix: expect.stringContaining('source_repo') },
      });
    });

    test('a new item is judged alike from every folder', async () => {
      const { erp, shop, vault } = twoRepos();
      const add = (place, name) =>
        write(
          place,
          'backlog',
          'add',
          '--title',
          'T',
          '--project',
          name,
          '--source',
          'src/app.ts',
          '--vault',
          vault.path,
        );
      const ids = [await add(vault, 'erp'), await add(shop, 'erp'), await add(erp, 'other')].map(
        ({ id }) => id,
      );
      for (const place of [vault, erp, shop]) {
        const found = await findings(place, '--vault', vault.path);
        for (const id of ids) expect(found[id]).toMatchObject({ state: 'fresh', source_repo: 'erp' });
      }
    });

    test('a commit that neither has is dropped by verify, and a revision of both is a question', async () => {
      const { vault } = twoRepos();
      vault.write(items({ a: { source_commit: '1234567', project: 'erp' }, b: {} }));
      await write(vault, 'verify', 'a');
      expect(await states(vault)).toEqual({ a: 'fresh', b: 'unknown' });
      const { error } = await creation(vault, 'can-complete', 'b', '--source-commit', 'HEAD');
      expect(error).toMatchObject({ type: 'UsageError', hint: expect.stringContaining('--repo') });
    });

    test('a session that is started in the vault follows both', async () => {
      const { erp, shop, vault } = twoRepos();
      await write(vault, 'sync', 'start');
      for (const repo of [erp, shop]) repo.commit('Work', { 'new.txt': 'new' });
      const { commits } = await write(vault, 'sync', 'end', '--report', 'Done');
      expect(commits.map(({ repo }) => repo)).toEqual(['erp', 'shop']);
    });
  });

  test("once repos is set, the repo at the vault's root is only a backup", async () => {
    const { repo, vault, first } = project();
    const backup = new GitRepo(vault.path);
    backup.commit('Back up', items({ a: {} }));
    await write(vault, 'backlog', 'update', 'a', '--source-commit', 'HEAD');
    expect(frontmatter(vault, 'Backlog/a.md')).toMatchObject({ source_repo: 'erp', source_commit: first });
    backup.commit('Back up again', { 'Diary.md': 'Rain' });
    const { data } = await creation(vault, 'freshness-audit');
    expect(data).toMatchObject({ fresh: [{ id: 'a' }], repos: [{ path: repo.path }] });
  });

  test("inside a linked worktree, that worktree's HEAD counts", async () => {
    const { repo, vault, first } = project();
    vault.write(items({ a: { source_commit: first, source_repo: 'erp' } }));
    repo.git('worktree', 'add', '-qb', 'fix', '../fix');
    const worktree = new GitRepo(repo.at('../fix'));
    worktree.commit('Fix', { 'src/app.ts': '2' });
    expect(await states(repo, '--vault', vault.path)).toEqual({ a: 'fresh' });
    expect(await states(worktree.at('src'), '--vault', vault.path)).toEqual({ a: 'stale' });
  });

  test("a git hook's variables do not redirect the questions", async () => {
    const { vault, first } = project();
    const env = { GIT_DIR: new GitRepo().at('.git') };
    vault.write(items({ a: { source_commit: first } }));
    expect(
      byId((await built(vault, ['--json', '--now', NOW, 'creation', 'freshness-audit'], { env })).data).a
        .state,
    ).toBe('fresh');
  });

  test('a mapping that matches nothing is said, and proves nothing', async () => {
    const { vault, first } = project();
    vault.write({
      ...items({
        a: { source_commit: first, source_repo: 'erp' },
        b: { source_commit: first, status: 'done' },
      }),
      'sync_config.json': '{',
    });
    expect(await states(vault, '--repo', 'erp=nowhere')).toEqual({ a: 'unknown', b: 'unknown' });
    expect(await text(vault, 'freshness-audit', '--repo', 'erp=nowhere')).toMatch(
      /nowhere, which is no git repo[^]*sync_config\.json/,
    );
    expect((await creation(vault, 'status', '--repo', 'epr')).error).toMatchObject({
      exit_code: 2,
      hint: expect.stringContaining('Did you mean erp?'),
    });
  });
});
