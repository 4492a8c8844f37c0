import { execSync, spawnSync } from 'node:child_process';
import { chmodSync, renameSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOSTS } from '../../cli/hosts';
import { SKILL as SKILL_TEXT } from '../../cli/install/skill';
import { parseJson } from '../../shared/base/json';
import { BIN, built, obsx as inProcess, ROOT } from '../helpers/cli';
import { installedEnv, snapshot, writeScripts } from '../helpers/hooks';
import { Folder, GitRepo, note, project, scratch } from '../helpers/repo';
import INSTALLED_BY_RELEASE from './data/installed-by-0.1.0.json';

const ITEM = { 'Backlog/a.md': note({ id: 'ERP-1', status: 'ready' }) };
const SETTINGS = {
  claude: '.claude/settings.json',
  codex: '.codex/hooks.json',
  cursor: '.cursor/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.github/hooks/freshness-guard.json',
};
const SKILL = '.claude/skills/freshness-guard/SKILL.md';

/** `obsx … --allow-write --json`, as installed on the PATH. */
function user(env = installedEnv(), start = built) {
  const run = (place, ...args) => start(place, [...args, '--allow-write', '--json'], { env });
  return Object.assign(run, { env });
}

const commandsIn = (text) =>
  Object.values(parseJson(text).hooks)
    .flat()
    .flatMap((entry) => entry.hooks ?? entry)
    .map(({ command, bash }) => command ?? bash);

describe.each(Object.keys(SETTINGS))('install %s', (agent) => {
  const file = SETTINGS[agent];
  const event = HOSTS[agent].events['pre-write'].name;
  const handler = '{ "type": "command", "command": "./lint" }';
  const theirs = HOSTS[agent].layout === 'flat' ? handler : `{ "matcher": "Bash", "hooks": [${handler}] }`;

  test.each([
    ['no settings', {}],
    ['other settings', { [file]: '{"permissions": {"allow": ["Read", "Grep"]}, /* ours */}' }],
    [
      'other hooks',
      { [file]: `\uFEFF{\r\n\t"hooks": {\r\n\t\t"${event}": [${theirs}]\r\n\t},\r\n\t"n": 1.50\r\n}\r\n` },
    ],
  ])('over %s: dry by default, repeatable, and removable without a trace', async (_name, files) => {
    const [repo, obsx] = [new GitRepo().write({ ...ITEM, ...files }), user(installedEnv(), inProcess)];
    const before = snapshot(repo.path);
    const dry = (await obsx(repo, 'install', agent, '--dry-run')).data;
    expect(snapshot(repo.path)).toEqual(before);
    expect((await obsx(repo, 'install', agent)).data).toEqual({ ...dry, dry_run: false });
    expect((await obsx(repo, 'install', agent)).data.changes).toEqual([]);
    expect(
      commandsIn(repo.read(file))
        .filter((command) => command !== './lint')
        .sort(),
    ).toEqual(
      [
        `obsx hook post-read --agent ${agent}`,
        `obsx hook pre-compact --agent ${agent} --allow-write`,
        `obsx hook pre-write --agent ${agent}`,
        `obsx hook session-end --agent ${agent} --allow-write`,
        `obsx hook session-start --agent ${agent}`,
        `obsx hook stop --agent ${agent}`,
      ].map((command) => `${command}${agent === 'cursor' ? " || echo '{}'" : ''} ; exit 0`),
    );
    expect(repo.has(SKILL)).toBe(agent === 'claude');
    await obsx(repo, 'install', agent, '--sessions');
    expect(commandsIn(repo.read(file)).filter((command) => command.includes('session-start'))).toEqual([
      expect.stringContaining(`obsx hook session-start --agent ${agent} --allow-write `),
    ]);
    await obsx(repo, 'uninstall', agent);
    expect(snapshot(repo.path)).toEqual(before);
  });

  test.each(['{"hooks": ', '[]', '{"hooks": {"SessionStart": {}}}'])(
    'leaves the settings %s alone',
    async (text) => {
      const repo = new GitRepo().write({ ...ITEM, [file]: text });
      const before = snapshot(repo.path);
      for (const verb of ['install', 'uninstall'])
        expect((await user({}, inProcess)(repo, verb, agent)).error).toMatchObject({
          type: 'SettingsError',
          message: expect.stringContaining(file),
        });
      expect(snapshot(repo.path)).toEqual(before);
    },
  );
});

describe('the installed command', () => {
  const startSession = (repo, cwd, env) => {
    const input = JSON.stringify({ cwd, hook_event_name: 'SessionStart', source: 'startup' });
    const [command] = commandsIn(repo.read(SETTINGS.claude));
    return execSync(command, { cwd, input, env: { ...process.env, ...env }, encoding: 'utf8' });
  };

  test('reaches a vault outside the repo, whatever its name, where another obsx is on the PATH', async () => {
    const [repo, bin] = [new GitRepo(), new Folder()];
    const vault = new Folder(join(scratch(), "Ana's $HOME notes")).write(ITEM);
    writeScripts(bin, { obsx: '#!/bin/sh\nexit 2\n' });
    const obsx = user({ PATH: bin.path + delimiter + installedEnv().PATH });
    const { warnings } = (await obsx(repo, 'install', 'claude', '--vault', vault.path)).data;
    expect(warnings).toEqual([
      expect.stringContaining('not on the PATH'),
      expect.stringContaining(vault.path),
    ]);
    expect(startSession(repo, repo.path, obsx.env)).toContain('ERP-1');
    await obsx(repo, 'uninstall', 'claude');
    expect(repo.has('.claude')).toBe(false);
  });

  test("finds the worktree's own copy of one of several vaults, from any folder", async () => {
    const [repo, obsx] = [new GitRepo(), user()];
    repo.commit('Start', {
      'a/Backlog/a.md': note({ id: 'A' }),
      'b/Backlog/b.md': note({ id: 'B' }),
      'src/x': '',
    });
    await obsx(repo, 'install', 'claude', '--vault', 'b');
    repo.git('worktree', 'add', '-q', '../topic');
    const worktree = new Folder(join(repo.path, '../topic')).write({
      'b/Backlog/c.md': note({ id: 'ONLY-HERE' }),
    });
    expect(repo.read(SETTINGS.claude)).not.toContain(repo.path);
    expect(startSession(repo, worktree.at('src'), obsx.env)).toContain('ONLY-HERE');
  });
});

describe('hooks in a shared file', () => {
  test.each([
    ['is missing', {}],
    ['crashes', { obsx: '#!/bin/sh\nexit 1\n' }],
    ['is another program', { obsx: '#!/bin/sh\nexit 2\n' }],
  ])('let the work go on where obsx %s', async (_name, scripts) => {
    const [repo, bin, obsx] = [new GitRepo().write(ITEM), new Folder(), user(installedEnv(), inProcess)];
    repo.git('config', 'core.hooksPath', '.githooks');
    for (const target of [...Object.keys(SETTINGS), 'git']) await obsx(repo, 'install', target);
    writeScripts(bin, scripts);
    const commands = [
      ...Object.values(SETTINGS).flatMap((file) => commandsIn(repo.read(file))),
      '.githooks/pre-commit',
    ];
    for (const command of commands) {
      const { status, stdout } = spawnSync('/bin/sh', ['-c', command], {
        cwd: repo.path,
        env: { PATH: bin.path },
        encoding: 'utf8',
      });
      expect([command, status, stdout]).toEqual([
        command,
        0,
        command.includes('--agent cursor') ? '{}\n' : '',
      ]);
    }
  });
});

describe('the hooks that release 0.1.0 installed', () => {
  function installed() {
    const vault = new Folder(join(scratch(), "Ana's notes")).write(ITEM);
    const filledIn = Object.entries(INSTALLED_BY_RELEASE).map(([path, text]) => [
      path,
      text
        .replaceAll('SCRIPT_PATH', BIN)
        .replaceAll('NODE_PATH', process.execPath)
        .replaceAll('PARENT_FOLDER', join(vault.path, '..')),
    ]);
    const repo = new GitRepo().write(ITEM);
    writeScripts(repo, Object.fromEntries(filledIn));
    return { repo, vault, obsx: user() };
  }

  test('still supply the pack and gate an edit and a commit', async () => {
    const { repo, vault, obsx } = installed();
    const content = note({ status: 'done' });
    for (const [file, notes] of [
      [SETTINGS.claude, repo],
      [SETTINGS.codex, repo],
      ['.claude/settings.local.json', vault],
    ]) {
      const input = JSON.stringify({
        tool_name: 'Write',
        tool_input: { file_path: notes.at('Backlog/a.md'), content },
      });
      const [pack, denial] = commandsIn(repo.read(file))
        .slice(0, 2)
        .map(
          (command) =>
            JSON.parse(execSync(command, { cwd: repo.path, input, env: { ...process.env, ...obsx.env } }))
              .hookSpecificOutput,
        );
      expect([pack.additionalContext, denial.permissionDecision]).toEqual([
        expect.stringContaining('ERP-1'),
        'deny',
      ]);
    }
    expect(() => repo.commit('Close', { 'Backlog/a.md': content })).toThrow('the commit is refused');
  });

  test('are named by doctor, gain the new events in their places, and can be removed', async () => {
    const { repo, obsx } = installed();
    repo.write({ [SETTINGS.claude]: repo.read(SETTINGS.claude).replace('"timeout": 30', '"timeout": 99') });
    const { code, data } = await obsx(repo, 'doctor');
    expect(code).toBe(1);
    expect(data.checks.find(({ name }) => name === 'codex hooks')).toMatchObject({
      status: 'fault',
      message: expect.stringContaining('post-read, stop will not run'),
    });
    await obsx(repo, 'install', 'claude');
    const { hooks } = JSON.parse(repo.read(SETTINGS.claude));
    expect(Object.keys(hooks)).toEqual([
      'SessionStart',
      'PreToolUse',
      'PreCompact',
      'SessionEnd',
      'PostToolUse',
      'Stop',
    ]);
    expect(hooks.SessionStart).toMatchObject([
      { hooks: [{ command: expect.stringMatching(/exit 0$/), timeout: 99 }] },
    ]);
    expect(repo.read(SKILL)).toBe(SKILL_TEXT);
    for (const target of [['claude'], ['claude', '--local'], ['codex'], ['git']])
      await obsx(repo, 'uninstall', ...target);
    expect(Object.keys(INSTALLED_BY_RELEASE).filter((path) => repo.has(path))).toEqual([]);
  });
});

test.each([
  ['claude', 'CLAUDE_CONFIG_DIR', 'settings.json'],
  ['codex', 'CODEX_HOME', 'hooks.json'],
  ['gemini', 'GEMINI_CLI_HOME', '.gemini/settings.json'],
  ['copilot', 'COPILOT_HOME', 'hooks/freshness-guard.json'],
])('install %s --user follows %s', async (agent, variable, file) => {
  const [moved, repo] = [new Folder(), new GitRepo().write(ITEM)];
  const obsx = user({ ...installedEnv(), [variable]: moved.path }, inProcess);
  await obsx(repo, 'install', agent, '--user');
  expect([moved.has(file), snapshot(obsx.env.HOME)]).toEqual([true, {}]);
  const { checks } = (await obsx(repo, 'doctor')).data;
  expect(checks.find(({ name }) => name === `${agent} hooks`).status).toBe('ok');
  await obsx(repo, 'uninstall', agent, '--user');
  expect(snapshot(moved.path)).toEqual({});
});

test('the hooks can be installed in a repo that has no vault', async () => {
  const [repo, obsx] = [new GitRepo(), user()];
  for (const target of ['cursor', 'git']) expect((await obsx(repo, 'install', target)).code).toBe(0);
  expect(repo.read(SETTINGS.cursor)).not.toContain('--vault');
});

test('--user and --local choose the file, and a skill that the user took over is kept', async () => {
  const [repo, obsx] = [new GitRepo().write({ ...ITEM, [SKILL]: 'Mine' }), user()];
  const paths = async (...args) => (await obsx(repo, ...args)).data.changes.map(({ path }) => path);
  expect(await paths('install', 'claude', '--local')).toEqual(['.claude/settings.local.json']);
  expect(await paths('uninstall', 'claude', '--local')).toEqual(['.claude/settings.local.json']);
  await obsx(new Folder(), 'install', 'claude', '--user');
  expect(new Folder(obsx.env.HOME).read(SKILL)).toMatch(/^---\nname: freshness-guard\n/);
  expect((await obsx(repo, 'install', 'git', '--user')).error.type).toBe('UsageError');
});

test('the commands of the skill run', async () => {
  const repo = new GitRepo();
  const head = repo.commit('Start', { ...ITEM, 'src/app.ts': '', 'README.md': '' });
  const env = { ...process.env, ...installedEnv() };
  const commands = SKILL_TEXT.match(/(?<=^ +)obsx .*/gm).map((line) =>
    line.replace('ID', 'ERP-1').replace('SHA', head).replace('FILE', 'README.md'),
  );
  for (const command of commands) execSync(command, { cwd: repo.path, env });
  expect(repo.read('Backlog/a.md')).toMatch(/status: done[^]*verification_source/);
});

test('install git says when core.hooksPath turns hooks off, or serves other repos too', async () => {
  const [repo, obsx] = [new GitRepo().write({ ...ITEM, off: '' }), user()];
  repo.git('config', 'core.hooksPath', 'off');
  expect((await obsx(repo, 'install', 'git')).error.message).toContain('turned off');
  repo.git('config', 'core.hooksPath', scratch());
  expect((await obsx(repo, 'install', 'git')).data.warnings).toEqual([expect.stringContaining('every repo')]);
});

test('install plugin copies the build, and uninstall leaves the other plugins', async () => {
  const [vault, obsx] = [new Folder().write({ '.obsidian/plugins/other/main.js': '' }), user()];
  const before = snapshot(vault.path);
  await obsx(vault, 'install', 'plugin');
  expect(snapshot(vault.at('.obsidian/plugins/freshness-guard'))).toEqual(
    snapshot(join(ROOT, 'dist/plugin')),
  );
  expect((await obsx(vault, 'install', 'plugin')).data.changes).toEqual([]);
  await obsx(vault, 'uninstall', 'plugin');
  expect(snapshot(vault.path)).toEqual(before);
});

describe('doctor', () => {
  async function doctor(obsx, place, ...flags) {
    const { code, data } = await obsx(place, 'doctor', ...flags);
    for (const { status, remedy } of data.checks) expect(remedy === null).toBe(status === 'ok');
    const those = (wanted) =>
      data.checks.filter(({ status }) => status === wanted).map(({ name, message }) => `${name}: ${message}`);
    return { code, faults: those('fault'), warnings: those('warning'), absent: those('absent') };
  }

  test('finds no fault in a whole installation', async () => {
    const [repo, obsx] = [new GitRepo(), user()];
    repo.commit('Start', ITEM);
    expect((await doctor(obsx, repo)).absent).toHaveLength(7);
    for (const target of ['git', ...Object.keys(SETTINGS), 'plugin']) await obsx(repo, 'install', target);
    expect((await doctor(obsx, repo)).warnings).toEqual(['plugin: installed, but not turned on']);
    repo.write({ '.obsidian/community-plugins.json': '["freshness-guard"]' });
    expect(await doctor(obsx, repo)).toEqual({ code: 0, faults: [], warnings: [], absent: [] });
    expect((await built(repo, ['doctor'], { env: obsx.env })).stdout).toMatch(
      /^ok +repo +erp in .*\(main\)/m,
    );
  });

  test('names each fault, and installing again mends the hooks', async () => {
    const [{ repo, vault }, obsx] = [project(), user()];
    for (const target of ['git', 'claude']) await obsx(repo, 'install', target, '--vault', vault.path);
    vault.write(ITEM).configure({ repos: { shop: '../shop' } });
    renameSync(vault.path, `${vault.path}2`);
    chmodSync(repo.at('.git/hooks/post-merge'), 0o644);
    repo.write({ [SETTINGS.codex]: '{' });
    const flags = ['--vault', '../vault2'];
    const { code, faults } = await doctor(obsx, repo, ...flags);
    expect([code, ...faults]).toEqual([
      1,
      expect.stringMatching(/^repo: shop .* no git repo/),
      expect.stringMatching(/^git hooks: .*post-merge will not run/),
      expect.stringMatching(/^claude hooks: .*vault is gone/),
      expect.stringMatching(/^codex hooks: .*cannot be read as JSON/),
    ]);
    for (const target of ['git', 'claude']) await obsx(repo, 'install', target, ...flags);
    expect((await doctor(obsx, repo, ...flags)).faults).toHaveLength(2);
  });

  test('goes on without a vault, settings, git or the program that a hook names', async () => {
    const repo = new GitRepo();
    expect((await doctor(user(), repo)).faults).toEqual([
      expect.stringMatching(/^vault: no vault was found/),
    ]);
    const bare = user({ PATH: scratch(), HOME: scratch() });
    await bare(repo.write(ITEM), 'install', 'claude');
    repo.write({ [SETTINGS.claude]: repo.read(SETTINGS.claude).replaceAll(BIN, '/gone/obsx.js') });
    expect((await doctor(bare, repo.configure({ maxAge: 1 }))).faults).toEqual([
      'git: git was not found',
      expect.stringMatching(/^settings: .*unknown key "maxAge"/),
      expect.stringMatching(/^claude hooks: .*\/gone\/obsx.js is gone/),
    ]);
  });

  test('warns of a shallow clone and of an empty backlog', async () => {
    const { repo } = project({ '.obsx/config.json': '{}' });
    repo.commit('More');
    expect(await doctor(user(), repo.clone('--depth', '1'))).toMatchObject({
      code: 0,
      warnings: [expect.stringContaining('shallow clone'), expect.stringContaining('No notes were checked')],
    });
  });
});

test("a user's own command that calls the hook is kept, and so is a skill that other settings need", async () => {
  const run = user();
  const own = 'obsx hook session-start && ./notify.sh';
  const settings = JSON.stringify({
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: own }] }] },
  });
  const repo = new GitRepo().write({ ...ITEM, [SETTINGS.claude]: settings });
  await run(repo, 'install', 'claude');
  await run(repo, 'install', 'claude', '--local');
  await run(repo, 'uninstall', 'claude', '--local');
  expect(repo.has(SKILL)).toBe(true);
  await run(repo, 'uninstall', 'claude');
  expect([repo.read(SETTINGS.claude), repo.has(SKILL)]).toEqual([settings, false]);
});
