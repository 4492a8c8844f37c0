import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { creation, findings, obsx, text, write } from '../helpers/cli';
import { conversation } from '../helpers/hosts';
import { frontmatter } from '../helpers/notes';
import { task, twoProjects } from '../helpers/projects';
import { daysAgo, GitRepo, note, NOW } from '../helpers/repo';

const DEAD = 'The total is in `src/cart.ts`.\n';

describe('a note finds its repo', () => {
  const PLACES = {
    'Backlog/api/folder.md': {},
    'Backlog/API/deep/er.md': {},
    'Backlog/word.md': { project: 'Api' },
    'Backlog/link.md': { project: '"[[api]]"' },
    'Backlog/bare-link.md': { project: '[[api]]' },
    'Backlog/long-link.md': { project: '"[[Projects/api.md|The API]]"' },
    'Backlog/list.md': { project: ['[[Roadmap]]', '[[api]]'] },
    'Backlog/remote.md': { project: 'shop-server' },
    'Backlog/web/project-first.md': { project: 'api' },
    'Backlog/api/web.md': { project: 'no such repo' },
    'Backlog/api.md': {},
  };

  test('by its project, its folder or its name, also from inside another repo', async () => {
    const { api, web, vault, at } = twoProjects();
    api.git('remote', 'add', 'origin', 'git@example.com:acme/shop-server.git');
    for (const [path, fields] of Object.entries(PLACES)) vault.write({ [path]: task(fields, DEAD) });
    api.commit('Drop the cart', { 'src/cart.ts': null });
    const found = Object.values(await findings(web, ...at));
    expect(
      Object.fromEntries(found.map(({ path, source_repo: repo, impact }) => [path, `${repo} ${impact}`])),
    ).toEqual(Object.fromEntries(Object.keys(PLACES).map((path) => [path, 'api gone'])));
    expect((await creation(web, 'check', ...at)).data.broken).toHaveLength(found.length);
    expect((await creation(web, 'verify', 'Backlog/word.md', ...at)).error.type).toBe('VerifyRefused');
    expect(await text(web, 'freshness-audit', ...at)).toContain('Backlog/word.md (api)');
  });

  test("check does not hold the notes against the vault's backup", async () => {
    const { api, vault } = twoProjects();
    new GitRepo(vault.path).commit('Back up', { 'Backlog/api/a.md': task({}, DEAD) });
    api.commit('Drop the cart', { 'src/cart.ts': null });
    expect((await creation(vault, 'check')).data.broken).toMatchObject([{ text: 'src/cart.ts' }]);
  });

  test("check passes over the vault's other notes, and places one that is named", async () => {
    const { api, web, vault, at } = twoProjects();
    vault.write({ 'Diary.md': DEAD, 'Projects/api.md': task({}, DEAD) });
    api.commit('Drop the cart', { 'src/cart.ts': null });
    expect((await creation(vault, 'check')).code).toBe(0);
    expect((await creation(web, 'check', '../vault/Projects/api.md', ...at)).data.broken).toHaveLength(1);
  });

  test('by source_repo first, then by its commit, then by its project, and only then by --repo', async () => {
    const { api, web, vault } = twoProjects();
    vault.write({
      'Backlog/api/a.md': task({ id: 'named', source_repo: 'web', source_commit: api.head }),
      'Backlog/api/b.md': task({ id: 'commit', source_commit: web.head }),
      'Backlog/api/c.md': task({ id: 'project', baseline_commit: web.head }),
      'Backlog/d.md': task({ id: 'baseline', baseline_commit: api.head }),
      'Backlog/e.md': task({ id: 'default' }),
    });
    const found = Object.values(await findings(vault, '--repo', 'web'));
    expect(Object.fromEntries(found.map(({ id, source_repo: repo }) => [id, repo]))).toEqual({
      named: 'web',
      commit: 'web',
      project: 'api',
      baseline: 'api',
      default: 'web',
    });
    await write(vault, 'verify', 'default', '--repo', 'web');
    expect(frontmatter(vault, 'Backlog/e.md').source_repo).toBe('web');
  });

  test('beside the vault, before there are any settings', async () => {
    const { api, web, vault, at } = twoProjects(null);
    vault.write({ 'Backlog/api/a.md': task({ id: 'a' }, DEAD) });
    api.commit('Drop the cart', { 'src/cart.ts': null });
    expect((await findings(web, ...at)).a).toMatchObject({ source_repo: 'api', impact: 'gone' });
  });

  test.each([
    ['names no repo', { api: '../api', web: '../web' }, 'misc', /does not say which repo/],
    ['has a repo that is missing', { api: '../gone', web: '../web' }, 'api', /api is mapped to/],
    [
      'has a project that matches two names',
      { 'my-app': '../api', 'My App': '../web' },
      'my_app',
      /several repos/,
    ],
    ['has two projects', { api: '../api', web: '../web' }, '[api, web]', /several repos \(api, web\)/],
  ])('one that %s is unknown, with the setting that mends it', async (_what, repos, project, cause) => {
    const { web, vault, at } = twoProjects({ repos });
    vault.write({
      'Backlog/a.md': task({ id: 'a', project }, DEAD),
      'Backlog/b.md': task({ id: 'b', project }),
    });
    const unknown = {
      state: 'unknown',
      reasons: [{ code: 'repo_unavailable', message: expect.stringMatching(cause) }],
      fix: expect.stringContaining('"repos"'),
    };
    expect(await findings(web, ...at)).toMatchObject({ a: unknown, b: unknown });
    expect((await creation(web, 'verify', 'b', ...at)).error.type).toBe('VerifyRefused');
    expect((await creation(web, 'check', ...at)).code).toBe(2);
    vault.write({ 'Backlog/b.md': task({ id: 'b', project, staleness_policy: 'ttl' }) });
    expect((await findings(web, ...at)).b.state).toBe('fresh');
  });
});

test('the audit, verify, the gate and triage give the same answer from every folder', async () => {
  const { root, api, web, vault, at } = twoProjects();
  const stranger = new GitRepo(root.at('elsewhere/docs'));
  const commits = [api.head, web.head, stranger.commit('Start', { 'src/cart.ts': '1' }), '1234567'];
  commits.push(
    api.commit('task-1: drop the cart', { 'src/cart.ts': null }),
    web.commit('task-1: pay', { 'pay.ts': '1' }),
  );
  const maybe = (...values) => fc.constantFrom(undefined, ...values);
  const anyNote = fc.record({
    path: fc.constantFrom(
      'Backlog/api/a.md',
      'Backlog/web/a.md',
      'Backlog/docs/a.md',
      'Backlog/a.md',
      'Backlog/web.md',
    ),
    body: fc.constantFrom('', DEAD, '- [x] Done\n'),
    offered: fc.constantFrom('HEAD', ...commits),
    fields: fc.record({
      status: fc.constantFrom('ready', 'ready', 'done'),
      project: maybe(undefined, 'api', '"[[web]]"', 'docs'),
      source_repo: maybe(undefined, undefined, 'web', 'docs'),
      source_commit: fc.oneof(maybe(), maybe(...commits)),
      sources: maybe(undefined, ['src/cart.ts'], ['src/web.ts']),
    }),
  });
  await fc.assert(
    fc.asyncProperty(anyNote, async ({ path, body, offered, fields }) => {
      vault.write({ [path]: task({ id: 'task-1', ...fields }, body) });
      const commands = [
        ['freshness-audit'],
        ['verify', 'task-1'],
        ['can-complete', 'task-1', '--source-commit', offered],
        ['triage', 'task-1'],
      ];
      for (const command of commands) {
        const [first, ...others] = await Promise.all(
          [vault, api.at('src'), web, stranger].map(async (place) => {
            const { code, envelope } = await creation(place, ...command, ...at);
            // A suggested command names the vault only where that is needed to find it.
            return [
              code,
              JSON.stringify(envelope.data ?? envelope.error).replaceAll(` --vault ${vault.path}`, ''),
            ];
          }),
        );
        expect(others).toEqual([first, first, first]);
      }
      vault.write({ [path]: null });
    }),
    { numRuns: 15 },
  );
}, 120_000);

describe('evidence', () => {
  function workInWeb() {
    const made = twoProjects();
    made.vault.write({ 'Backlog/api/a.md': task({ id: 'task-1', title: 'Retry failed payments' }) });
    return { ...made, sha: made.web.commit('task-1: retry failed payments', { 'src/pay.ts': '1' }) };
  }

  test('is never suggested or found in another repo', async () => {
    const { api, web, vault, at } = workInWeb();
    expect((await creation(web, 'triage', 'task-1', ...at)).data.verdicts).toMatchObject([
      { source_repo: 'api', suggestions: [] },
    ]);
    expect(await text(vault, 'context-pack')).not.toMatch(/probably done/i);
    vault.write({ 'Backlog/api/a.md': task({ id: 'task-1', status: 'done' }) });
    expect((await creation(web, 'find-evidence', ...at)).data.found).toEqual([]);
    api.commit('task-1: retry', { 'src/retry.ts': '1' });
    expect(await text(web, 'find-evidence', ...at)).toMatch(/task-1.*\(api\)\n.*task-1: retry \(/);
    expect(await text(web, 'explain', 'task-1', ...at)).toMatch(/\(api\)[^]*is in api; names it/);
  });

  test('of another repo is refused on every way in, until source_repo says so', async () => {
    const { web, vault, at, sha } = workInWeb();
    const hint = expect.stringContaining('--source-repo web');
    const reason = `commit ${sha.slice(0, 7)} is in web, but the item is about api`;
    const offer = ['task-1', '--source-commit', sha, ...at];
    expect((await creation(web, 'can-complete', ...offer)).data).toMatchObject({
      allowed: false,
      reason,
      hint,
    });
    expect((await creation(web, 'backlog', 'update', ...offer, '--status', 'done')).error).toMatchObject({
      type: 'CompletionRefused',
      hint,
    });
    expect((await creation(web, 'backlog', 'update', ...offer)).error).toMatchObject({
      message: reason,
      hint,
    });
    const typed = task({ id: 'task-1', status: 'done', source_commit: sha });
    const edit = {
      tool_name: 'Write',
      tool_input: { file_path: vault.at('Backlog/api/a.md'), content: typed },
    };
    expect(
      await conversation(web, undefined, { flags: at }).write({ hook_event_name: 'PreToolUse', ...edit }),
    ).toContain(reason);

    expect((await creation(web, 'can-complete', ...offer, '--source-repo', 'web')).data).toMatchObject({
      evidence: 'verified',
      source_repo: 'web',
      reason: `web commit ${sha.slice(0, 7)} has landed`,
    });
    vault.write({ 'Backlog/api/a.md': typed });
    expect((await findings(vault))['task-1']).toMatchObject({ state: 'unproven', fix: hint });
    await write(vault, 'backlog', 'update', 'task-1', '--source-repo', 'web');
    expect((await findings(vault))['task-1']).toMatchObject({ state: 'fresh', source_repo: 'web' });
  });
});

test("HEAD is that of the item's repo, and the reply names that repo, or says that it is missing", async () => {
  const { api, web, vault, at } = twoProjects({ repos: { api: '../api', web: '../web', shop: '../shop' } });
  vault.write({ 'Backlog/api/a.md': task({ id: 'a' }), 'Backlog/shop/b.md': task({ id: 'b' }) });
  const head = ['--source-commit', 'HEAD', ...at];
  expect(await text(web, 'backlog', 'update', 'a', ...head)).toContain(
    `with api commit ${api.head.slice(0, 7)}`,
  );
  expect((await creation(web, 'can-complete', 'b', ...head)).data).toMatchObject({
    allowed: false,
    hint: expect.stringMatching(/shop is mapped to.*"repos"/),
  });
});

describe('init', () => {
  const settingsOf = (vault) => JSON.parse(vault.read('.obsx/config.json'));

  test('saves the repos that it is given, and finds the notes on them', async () => {
    const { api, web, vault, at } = twoProjects(null);
    vault.write({
      'Backlog/a.md': task({ id: 'a', project: '"[[server]]"' }, DEAD),
      'Projects/server.md': note({ updated: daysAgo(6) }, DEAD),
      'Projects/Garden.md': DEAD,
      'Notes/Checkout.md': note({ project: 'web' }, DEAD),
      'README.md': DEAD,
    });
    api.commit('Drop the cart', { 'src/cart.ts': null });
    const { next } = await write(web, 'init', '--repo', 'server=../api', '--repo', '.', ...at);
    expect(settingsOf(vault).repos).toEqual({ server: '../api', web: '../web' });
    expect(next.at(-1).command).toBe(`obsx check --vault ${vault.path}`);
    const found = Object.values(await findings(vault));
    expect(found.map((one) => `${one.path} ${one.kind} ${one.source_repo} ${one.state}`).sort()).toEqual([
      'Backlog/a.md task server stale',
      'Notes/Checkout.md document web fresh',
      'Projects/server.md document server stale',
    ]);
    expect((await write(web, 'init', '--repo', 'server=../api', ...at)).changes).toEqual([]);
    expect((await creation(vault, 'init', '--repo', 'shop=../shop')).error.type).toBe('RepoNotFound');
  });

  test('proposes the repos that are named like its folders, and doctor shows each folder with its repo', async () => {
    const { vault } = twoProjects(null);
    vault.write({ 'Backlog/API/a.md': task(), 'Backlog/web/b.md': task(), 'Backlog/shop/c.md': task() });
    expect(await text(vault, 'init')).toMatch(
      /Repos\n {2}API +\.\.\/api.*\n {2}web +\.\.\/web.*\n.*No repo was found for shop/,
    );
    await write(vault, 'init');
    const { checks } = (await obsx(vault, ['doctor', '--json', '--now', NOW])).data;
    expect(checks.filter(({ name }) => name === 'folder')).toMatchObject([
      { status: 'ok', message: 'Backlog/API/ is about API (1 note)' },
      {
        status: 'warning',
        message: 'Backlog/shop/ is about no repo (1 note)',
        remedy: expect.stringMatching(/^Backlog\/shop\/c\.md: .*"repos"/),
      },
      { status: 'ok', message: 'Backlog/web/ is about web (1 note)' },
    ]);
    expect(checks.filter(({ status }) => status === 'fault')).toEqual([]);
  });

  test('says which projects have no repo, and does not advise to acknowledge before any has one', async () => {
    const { vault } = twoProjects(null);
    vault.write({ 'Backlog/shop/a.md': task({ created: daysAgo(90) }) });
    expect((await creation(vault, 'init')).data).toMatchObject({
      projects_without_repo: ['shop'],
      next: [{ operation: 'check' }],
    });
  });

  test("takes no folder of a repo's own backlog for a project", async () => {
    const { api } = twoProjects(null);
    api.commit('Plan', { 'backlog/web/a.md': task() });
    expect((await creation(api, 'init')).data).toMatchObject({ repos: [], projects_without_repo: [] });
  });
});

describe('the pack', () => {
  function planned() {
    const made = twoProjects({
      repos: { api: '../api', web: '../web' },
      documents: ['Projects/*.md', 'Notes/*.md'],
    });
    made.vault.write({
      'Backlog/api/a.md': task({ id: 'API-1' }, 'As [[Totals]] says.\n'),
      'Backlog/web/b.md': task({ id: 'WEB-1' }),
      'Projects/api.md': 'It starts in `src/api.ts`.\n',
      'Notes/Totals.md': note({ project: 'api', updated: daysAgo(400) }, DEAD),
    });
    return made;
  }

  test("is about the repo that the agent works in, or else its item's", async () => {
    const { web, vault, at } = planned();
    const ids = (markdown) => [...new Set(markdown.match(/(?:API|WEB)-1/g))];
    const { markdown, path } = (await creation(web, 'context-pack', ...at)).data;
    expect([ids(markdown), path]).toEqual([['WEB-1'], 'context/packs/web.md']);
    expect(markdown).toContain('leaves out 3 notes of other repos');
    expect(ids(await conversation(web, undefined, { flags: at }).start())).toEqual(['WEB-1']);
    expect(ids(await text(vault, 'context-pack')).sort()).toEqual(['API-1', 'WEB-1']);
    const started = await write(web, 'sync', 'start', '--backlog-id', 'API-1', ...at);
    expect([ids(started.context_pack), frontmatter(vault, started.path).repos]).toEqual([['API-1'], ['api']]);
  });

  test('offers no item that has no repo', async () => {
    const { web, vault, at } = planned();
    vault.write({ 'Backlog/idea.md': task({ id: 'IDEA-1', priority: 'P0' }), 'Backlog/web/b.md': null });
    const markdown = await text(web, 'context-pack', ...at);
    expect(markdown).toMatch(/IDEA-1.*does not say which repo/);
    expect(markdown).not.toContain('can be taken');
  });

  test("has the chosen item's own notes before other documents", async () => {
    const { api, at } = planned();
    api.commit('Describe the cart', { 'README.md': DEAD });
    api.commit('Drop the cart', { 'src/cart.ts': null });
    expect(await text(api, 'context-pack', '--backlog-id', 'API-1', ...at)).toMatch(
      /own notes:\*\*\n.*Notes\/Totals\.md.*src\/cart\.ts[^]*1 other document[^]*rests on:\n.*Projects\/api\.md/,
    );
  });
});
