import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { built, creation, obsx, states, write } from '../helpers/cli';
import { snapshot, writeScripts } from '../helpers/hooks';
import { daysAgo, Folder, GitRepo, note, NOW, project, scratch } from '../helpers/repo';

const ITEM = 'Backlog/login.md';
const item = (fields = {}) =>
  note({ id: 'ERP-1', status: 'ready', last_touched: daysAgo(1), ...fields }, '# Fix login\n');

const HOST_EVENTS = {
  'session-start': 'SessionStart',
  'pre-write': 'PreToolUse',
  'pre-compact': 'PreCompact',
  'session-end': 'SessionEnd',
};

/** The host starts a hook in a folder of its own choice, and names the agent's in the payload. */
async function hook(place, event, fields = {}, flags = [], start = obsx) {
  const payload = {
    session_id: 'chat-1',
    transcript_path: null,
    cwd: place.path,
    hook_event_name: HOST_EVENTS[event],
    ...fields,
  };
  const run = await start(scratch(), ['hook', event, '--now', NOW, ...flags], {
    input: JSON.stringify(payload),
  });
  expect(run.code).toBe(0);
  return {
    ...(run.stdout && JSON.parse(run.stdout).hookSpecificOutput),
    stdout: run.stdout,
    stderr: run.stderr,
  };
}

const editOf = (vault, from, to, path = ITEM) => ({
  tool_name: 'Edit',
  tool_use_id: 'toolu_1',
  tool_input: { file_path: vault.at(path), old_string: from, new_string: to, replace_all: false },
});
const writeOf = (file, content) => ({ tool_name: 'Write', tool_input: { file_path: file, content } });
const patchOf = (...lines) => ({
  tool_name: 'apply_patch',
  tool_input: { command: ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n') },
});
const SILENT = { stdout: '', stderr: '' };

describe('session-start', () => {
  test.each(['startup', 'resume', 'clear', 'compact'])(
    'supplies the pack on %s, writing nothing',
    async (source) => {
      const repo = new GitRepo();
      repo.commit('Start', { [ITEM]: item({ status: 'done' }) });
      const answer = await hook(repo, 'session-start', { source }, [], built);
      expect(answer.hookEventName).toBe('SessionStart');
      expect(answer.additionalContext).toBe((await creation(repo, 'context-pack')).data.markdown);
      expect(repo.isClean).toBe(true);
    },
  );

  test.each([
    ['claude', 'Rework the checkout', (text) => text.length],
    ['codex', '结账流程需要重新设计'.repeat(9), (text) => Buffer.byteLength(text)],
  ])('keeps 500 stale items under the cap of %s', async (agent, title, size) => {
    const { vault } = project();
    for (let n = 0; n < 600; n++)
      vault.write({
        [`Backlog/${n}.md`]: item({ id: `N-${n}`, title, last_touched: daysAgo(n < 500 ? 30 : 1) }),
      });
    const { additionalContext: pack } = await hook(vault, 'session-start', {}, ['--agent', agent], built);
    expect(size(pack)).toBeLessThan(10_000);
    expect(pack.match(/^## .*/m)[0]).toBe('## Stale context warnings');
    expect(pack.split(/^## /m)[1]).toMatch(/Old debt.*500 stale notes/);
  });

  test('takes HEAD from the worktree of the agent, and says how to reach the vault', async () => {
    const { repo, vault } = project();
    vault.write({ [ITEM]: item() });
    repo.git('worktree', 'add', '-q', '-b', 'topic', '../topic');
    const worktree = new GitRepo(join(repo.path, '../topic'));
    const head = worktree.commit('Work', { 'src/app.ts': '2' });
    const { additionalContext } = await hook(worktree, 'session-start', {}, ['--vault', vault.path]);
    expect(additionalContext).toContain(`erp at ${head.slice(0, 7)} (topic)`);
    expect(additionalContext).toContain(`--vault ${vault.path}`);
  });

  test("in a worktree that lacks the vault, takes the main checkout's", async () => {
    const repo = new GitRepo();
    repo.commit('Start', { '.gitignore': 'notes\n', [`notes/${ITEM}`]: item() });
    repo.git('worktree', 'add', '-q', '../topic');
    for (const flags of [[], ['--vault', './notes']]) {
      const answer = await hook(new Folder(join(repo.path, '../topic')), 'session-start', {}, flags);
      expect(answer.additionalContext).toMatch(/\(topic\)[^]*ERP-1/);
    }
  });

  test('tells the agent that nothing was checked when the settings are broken', async () => {
    const vault = new Folder().write({ '.obsx/config.json': '{"inclde": 1' });
    const answer = await hook(vault, 'session-start');
    expect(answer.additionalContext).toMatch(/could not check the notes.*config\.json/);
    expect(answer.stderr).toContain('.obsx/config.json');
    expect(vault.read('.obsx/config.json')).toBe('{"inclde": 1');
  });
});

describe('pre-write', () => {
  test.each([
    ['Edit', (vault) => editOf(vault, 'ready', 'Done')],
    ['Write', (vault) => writeOf(vault.at(ITEM), item({ status: 'done' }))],
    ['Write of a new note', (vault) => writeOf(vault.at('Backlog/new/a.MD'), item({ status: 'shipped' }))],
    [
      'MultiEdit',
      (vault) => ({
        tool_name: 'MultiEdit',
        tool_input: {
          file_path: vault.at(ITEM),
          edits: [
            { old_string: 'ready', new_string: 'next' },
            { old_string: 'next', new_string: 'done' },
          ],
        },
      }),
    ],
    [
      'a patch',
      () => patchOf(`*** Update File: ${ITEM}`, '@@', ' id: ERP-1', '-status: ready', '+status: done'),
    ],
    [
      'a patch of several files',
      () =>
        patchOf('*** Add File: a.ts', '+1', '*** Add File: Backlog/b.md', '+---', '+status: done', '+---'),
    ],
  ])('denies a completion without evidence by %s', async (_name, call) => {
    const { vault } = project();
    vault.write({ [ITEM]: item() });
    const answer = await hook(vault, 'pre-write', call(vault), [], built);
    expect(answer).toMatchObject({ hookEventName: 'PreToolUse', permissionDecision: 'deny' });
    expect(answer.permissionDecisionReason).toContain('completion requires repo evidence');
    expect(vault.read(ITEM)).toBe(item());
  });

  test('passes landed work in silence, warns of unrelated or unmerged commits, and denies invented', async () => {
    const { repo, vault, first } = project();
    const work = repo.commit('ERP-1: fix the login', { 'src/login.ts': '1' });
    repo.git('switch', '-q', '-c', 'topic');
    const unmerged = repo.commit('Work', { 'src/app.ts': '2' });
    vault.write({ [ITEM]: item() });
    const close = (sha) => hook(repo, 'pre-write', editOf(vault, 'ready', `done\nsource_commit: "${sha}"`));
    expect(await close(work)).toEqual(SILENT);
    expect((await close(first)).additionalContext).toContain('untied evidence');
    const warned = await close(unmerged);
    expect(warned.additionalContext).toContain('has not landed');
    expect(warned.permissionDecision).toBeUndefined();
    expect((await close('a'.repeat(40))).permissionDecisionReason).toContain('was not found in erp');
  });

  test('says that the evidence is unchecked when its time is up, and is not cut off in silence', async () => {
    const { repo, vault, first } = project();
    vault.write({ [ITEM]: item() });
    const bin = new Folder();
    writeScripts(bin, { git: '#!/bin/sh\nexec sleep 600\n' });
    const env = {
      PATH: bin.path + delimiter + process.env.PATH,
      OBSX_HOOK_TIMEOUT_MS: '1000',
      OBSX_GIT_TIMEOUT_MS: '600000',
    };
    const start = (place, args, options) => built(place, args, { ...options, env });
    const close = editOf(vault, 'ready', `done\nsource_commit: "${first}"`);
    expect((await hook(repo, 'pre-write', close, [], start)).stdout).toContain('could not be checked');
  });

  test('sees through CRLF, a BOM, curly quotes and a link to the vault', async () => {
    const { vault } = project();
    vault.write({ [ITEM]: `\uFEFF${item({ id: 'Ana’s' }).replaceAll('\n', '\r\n')}` });
    const link = join(scratch(), 'link');
    symlinkSync(vault.path, link);
    const call = editOf(new Folder(link), "Ana's\nstatus: ready", 'x\nstatus: done');
    expect((await hook(new Folder(), 'pre-write', call)).permissionDecision).toBe('deny');
  });

  test('an old unproven completion can be edited, moved and mended', async () => {
    const { vault } = project();
    vault.write({ [ITEM]: item({ status: 'done' }), 'Backlog/b.md': item({ status: 'done', sources: '[' }) });
    const move = patchOf(
      `*** Update File: ${ITEM}`,
      '*** Move to: Backlog/a.md',
      '@@',
      '-# Fix login',
      '+# Login',
    );
    for (const call of [editOf(vault, 'Fix', 'Mend'), move, editOf(vault, '[', '[]', 'Backlog/b.md')])
      expect(await hook(vault, 'pre-write', call)).toEqual(SILENT);
  });

  test('warns of a stale note, and of an edit that breaks a note, and decides nothing', async () => {
    const { vault } = project();
    vault.write({ [ITEM]: item({ last_touched: daysAgo(30) }) });
    const stale = await hook(vault, 'pre-write', editOf(vault, 'Fix', 'Mend'), [], built);
    expect(stale.additionalContext).toMatch(/ERP-1 .* is stale.*obsx verify ERP-1 --allow-write/);
    expect(Object.keys(JSON.parse(stale.stdout).hookSpecificOutput)).toEqual([
      'hookEventName',
      'additionalContext',
    ]);
    const broken = await hook(vault, 'pre-write', editOf(vault, 'ready', '['));
    expect(broken.additionalContext).toContain('cannot be read');
  });

  test('says nothing of fresh notes, other files, other tools and edits that cannot apply', async () => {
    const { repo, vault } = project();
    vault.write({ [ITEM]: item() });
    const done = item({ status: 'done' });
    for (const call of [
      editOf(vault, 'Fix', 'status: done'),
      editOf(vault, 'not there', 'done'),
      writeOf(vault.at('Journal/today.md'), done),
      writeOf(vault.at('Backlog/archive/old.md'), done),
      writeOf(repo.at('README.md'), done),
      writeOf(repo.at('src/app.ts'), done),
      { tool_name: 'Bash', tool_input: { command: 'ls' } },
    ])
      expect(await hook(repo, 'pre-write', call)).toEqual(SILENT);
  });

  test('a write to code does not so much as look for the vault', async () => {
    const { repo } = project();
    const call = writeOf(repo.at('src/app.ts'), '');
    expect(await hook(repo, 'pre-write', call, ['--vault', 'nowhere'], built)).toEqual(SILENT);
  });
});

describe('pre-compact and session-end', () => {
  const WRITE = ['--allow-write'];
  const status = async (vault) => (await creation(vault, 'status')).data;

  test('record the open session only with --allow-write, and keep what the agent last said', async () => {
    const { vault } = project();
    vault.write({ [ITEM]: item() });
    const { session_id: id } = await write(vault, 'sync', 'start');
    await write(vault, 'sync', 'checkpoint', '--summary', 'Parser done', '--next-steps', 'Wire the form');
    await hook(vault, 'pre-compact', { trigger: 'auto' });
    await hook(vault, 'session-end', { reason: 'other' });
    expect(await status(vault)).toMatchObject({ active_session: id, event_count: 2 });

    expect(await hook(vault, 'pre-compact', { trigger: 'auto' }, WRITE, built)).toEqual(SILENT);
    expect(await hook(vault, 'session-end', { reason: 'logout' }, WRITE, built)).toEqual(SILENT);
    expect(await hook(vault, 'session-end', { reason: 'logout' }, WRITE)).toEqual(SILENT);
    const { active_session: active, recent_events: events } = await status(vault);
    expect(active).toBeNull();
    expect(events.slice(2).map((event) => event.event_type)).toEqual(['checkpoint.emergency', 'session.end']);
    const { additionalContext: pack } = await hook(vault, 'session-start');
    expect(pack).toMatch(/without a report\. The last checkpoint said: Parser done"\n.*Wire the form/);
    expect(await states(vault)).toEqual({ 'ERP-1': 'fresh' });
  });

  test('each conversation gets one session, however often it starts, and ends only its own', async () => {
    const { vault } = project();
    await Promise.all([1, 2].map(() => hook(vault, 'session-start', {}, WRITE, built)));
    await hook(vault, 'session-start', { source: 'compact' }, WRITE);
    const { active_sessions: first } = await status(vault);
    expect(first).toHaveLength(1);
    await hook(vault, 'session-start', { session_id: 'chat-2' }, WRITE);
    await hook(vault, 'session-end', { session_id: 'chat-3' }, WRITE);
    expect((await status(vault)).active_sessions).toHaveLength(2);
    await hook(vault, 'session-end', { session_id: 'chat-2' }, WRITE);
    expect((await status(vault)).active_sessions).toEqual(first);
  });

  test.each([
    ['in a vault without sessions', async () => {}],
    ['beside an open session', (repo) => write(repo, 'sync', 'start')],
  ])('a session in which nothing happened leaves no trace %s', async (_name, prepare) => {
    const repo = new GitRepo();
    repo.commit('Start', { [ITEM]: item() });
    await prepare(repo);
    const before = snapshot(repo.path);
    await hook(repo, 'session-start', {}, WRITE);
    expect(snapshot(repo.path)).not.toEqual(before);
    expect(await hook(repo, 'session-end', {}, WRITE)).toEqual(SILENT);
    expect(snapshot(repo.path)).toEqual(before);
  });

  test('a session with a commit is kept, and its end renews the saved pack', async () => {
    const { repo, vault } = project();
    await write(vault.write({ [ITEM]: item() }), 'context-pack');
    const flags = [...WRITE, '--vault', vault.path];
    await hook(repo, 'session-start', {}, flags);
    repo.commit('Work on the login', { 'src/app.ts': '2' });
    await hook(repo, 'session-end', {}, flags);
    expect(await status(vault)).toMatchObject({ event_count: 2, context_pack: { state: 'fresh' } });
    expect(vault.read('context/packs/all.md')).toContain('Work on the login');
  });

  test('of several sessions they take the one of this repo and branch, and never guess', async () => {
    const { repo, vault } = project();
    const shop = new GitRepo(join(repo.path, '../shop'));
    shop.commit('Start');
    const start = async (...flags) => (await write(vault, 'sync', 'start', ...flags)).session_id;
    const others = [
      await start('--repo', 'shop'),
      await start('--branch', 'a'),
      await start('--branch', 'b'),
    ];
    await start();
    const end = () => hook(repo, 'session-end', {}, [...WRITE, '--vault', vault.path]);
    await end();
    expect((await end()).stderr).toContain('several sessions are open');
    expect((await status(vault)).active_sessions.sort()).toEqual(others.sort());
  });
});

describe('a hook that fails lets the work go on', () => {
  test.each([
    ['session-start', '{"cwd": ', 'is not JSON'],
    ['pre-compact', '[]', 'is not a JSON object'],
    ['session-end', '{"cwd": 7}', 'has no valid cwd'],
    ['pre-write', '', 'has no tool_name'],
    ['pre-write', '{"tool_name": "Edit", "tool_input": {}}', 'has no valid tool_input.file_path'],
    ['session-start', '{}', 'no vault was found'],
  ])('%s given %j', async (event, input, message) => {
    const place = scratch();
    const run = await built(place, ['hook', event, '--json'], {
      input,
      env: { HOME: place, XDG_CONFIG_HOME: '' },
    });
    expect(run).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining(message) });
  });

  test.each([
    [['hook', 'pre-compact', '--bogus'], 0],
    [['--bogus', 'hook', 'pre-commit'], 0],
    [['hook', 'pre-write', '--agent', 'eliza'], 0],
    [['hook', 'pre-flight'], 1],
  ])('a mistake in %j is never the exit 2 that blocks', async (args, code) => {
    expect(await obsx(scratch(), args)).toMatchObject({
      code,
      stdout: '',
      stderr: expect.stringContaining('--help'),
    });
  });
});
