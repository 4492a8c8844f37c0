import { execSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { obsx, write } from '../helpers/cli';
import { installedEnv, snapshot, writeScripts } from '../helpers/hooks';
import { conversation, PROTOCOLS } from '../helpers/hosts';
import { items } from '../helpers/notes';
import { daysAgo, Folder, GitRepo, project, scratch } from '../helpers/repo';

const CODE = {
  'src/csv.ts': 'export function writeCsv() {\n  return "rows";\n}\n',
  'src/tax.ts': 'export const rate = 19;\n',
  'src/old.ts': 'export const legacy = true;\n',
};

/** A repo with no vault, whose README has been wrong about `src/old.ts` for a while. */
function repoWithDocs(files = {}) {
  const repo = new GitRepo();
  repo.commit('Start', {
    ...CODE,
    'AGENTS.md': '# Rules\n\nExports are in `src/csv.ts`.\n',
    'docs/tax.md': 'The rate is in `src/tax.ts`.\n',
    'README.md': 'Start at `src/old.ts`.\n',
    ...files,
  });
  repo.commit('Drop the old code', { 'src/old.ts': null });
  return repo;
}

describe('post-read', () => {
  test('names the lines of a note outside the repo, and says nothing of age, code or records', async () => {
    const { repo, vault, first } = project({ ...CODE, 'CHANGELOG.md': 'See `src/old.ts`.\n' });
    repo.commit('Drop the old code', { 'src/old.ts': null });
    vault.write(
      items({
        wrong: { source_commit: first, body: 'Look in `src/old.ts`.' },
        aged: { last_verified_at: daysAgo(90) },
        claim: { status: 'done' },
        clash: { authority_level: 'conflicting' },
        replaced: { authority_level: 'deprecated' },
      }),
    );
    const { read } = conversation(repo);
    expect(await read(vault.at('Backlog/wrong.md'))).toMatch(
      /wrong\.md has 1 broken reference:\n- line \d+: .*src\/old\.ts/,
    );
    expect(await read(vault.at('Backlog/claim.md'))).toContain('unproven');
    expect(await read(vault.at('Backlog/clash.md'))).toContain('conflicting');
    expect(await read(vault.at('Backlog/replaced.md'))).toContain('deprecated');
    const elsewhere = new Folder().write({ 'a.md': '[gone](b.md)' });
    for (const file of [
      vault.at('Backlog/aged.md'),
      repo.at('CHANGELOG.md'),
      repo.at('src/csv.ts'),
      repo.at('absent.md'),
      elsewhere.at('a.md'),
    ])
      expect([file, await read(file)]).toEqual([file, null]);
  });

  test('what session-start has cached follows every kind of change, also one to an ignored note', async () => {
    const repo = repoWithDocs({
      '.gitignore': 'Backlog/private.md\n',
      ...items({ a: { body: 'See `src/tax.ts`.' } }),
    });
    const env = { HOME: scratch(), XDG_CACHE_HOME: scratch(), OBSX_NO_CACHE: '' };
    const cached = conversation(repo, PROTOCOLS.claude, { env });
    await cached.start();
    expect(readdirSync(join(env.XDG_CACHE_HOME, 'obsx')).join()).toContain('read-warnings');
    const said = async () => [
      await cached.read(repo.at('docs/tax.md')),
      await cached.read(repo.at('Backlog/a.md')),
    ];
    const gone = expect.stringContaining('src/tax.ts');
    expect(await said()).toEqual([null, null]);
    repo.write({ 'src/tax.ts': null });
    expect(await said()).toEqual([gone, gone]);
    repo.git('checkout', '--', 'src');
    repo.write({ 'Backlog/private.md': repo.read('Backlog/a.md') });
    expect(await said()).toEqual([null, expect.stringContaining('conflicting')]);
    repo.write({ 'Backlog/private.md': '# Another\n' });
    expect(await said()).toEqual([null, null]);
    repo.commit('Drop the tax', { 'src/tax.ts': null });
    expect(await said()).toEqual([gone, gone]);
  });

  test('what was acknowledged takes one line, here and in the pack', async () => {
    const repo = repoWithDocs({
      'AGENTS.md': 'See `src/old.ts`.\n',
      ...items({ a: { body: 'See `src/old.ts`.' } }),
    });
    await write(repo, 'acknowledge');
    const chat = conversation(repo);
    expect(await chat.read(repo.at('AGENTS.md'))).toMatch(/has 1 broken reference:\n- on line 1$/);
    const [, warnings] = (await chat.start()).split(/^## .*/m);
    expect(warnings.trim()).toMatch(/^Old debt.*: 3 files with acknowledged warnings\.$/);
  });

  test('keeps to 800 characters, and counts what it leaves out', async () => {
    const links = Array.from({ length: 60 }, (_, n) => `[Page](a-page-with-a-long-name-${n}.md)\n`).join('');
    const repo = repoWithDocs({ 'docs/a.md': links, 'docs/b.md': links });
    const one = await conversation(repo).read(repo.at('docs/a.md'));
    expect(one).toMatch(/60 broken references:\n- line 1: [^]*also on lines [\d, ]+ and \d+ more$/);
    const { hook } = conversation(repo, PROTOCOLS.codex);
    const reply = await hook('post-read', {
      tool_name: 'Bash',
      tool_input: { command: 'cat docs/a.md docs/b.md' },
    });
    const both = reply.hookSpecificOutput.additionalContext;
    expect(both).toMatch(/docs\/a\.md has 60[^]*docs\/b\.md has 60[^]*more$/);
    expect(Math.max(one.length, both.length)).toBeLessThanOrEqual(800);
  });
});

describe('stop', () => {
  test('lists what the conversation broke, committed or not, and its repair works', async () => {
    const repo = repoWithDocs();
    const chat = conversation(repo);
    expect(await chat.start()).toMatch(/README\.md:1: .*src\/old\.ts/);
    expect(await chat.stop()).toBeNull();
    repo.git('mv', 'src/csv.ts', 'src/export.ts');
    repo.commit('Rename');
    repo.write({ 'src/tax.ts': null });
    await chat.start({ source: 'compact' });
    const before = snapshot(repo.path);
    const said = await chat.stop();
    expect(said).toMatch(/broke 2 references[^]*AGENTS\.md:3: .*src\/export\.ts\n- docs\/tax\.md:1: /);
    expect(said).not.toContain('old.ts');
    expect(snapshot(repo.path)).toEqual(before);
    expect(await chat.stop()).toBeNull();
    execSync(/obsx repair AGENTS.*/.exec(said)[0], {
      cwd: repo.path,
      env: { ...process.env, ...installedEnv() },
    });
    expect(repo.read('AGENTS.md')).toContain('`src/export.ts`');
  });

  test('lists the lines that still name a renamed flag or a dropped dependency', async () => {
    const manifest = (dependencies) => JSON.stringify({ name: 'shop', dependencies });
    const option = (flag) => `program.option('${flag}', 'Show what would be sent');\n`;
    const repo = repoWithDocs({
      'package.json': manifest({ chalk: '5', zod: '4' }),
      'src/cli.ts': option('--dry-run'),
      'AGENTS.md': 'Colours come from `chalk`.\n\n```sh\nshop sync --dry-run\ngit push --dry-run\n```\n',
    });
    const chat = conversation(repo);
    await chat.start();
    repo.write({ 'package.json': manifest({ zod: '4' }), 'src/cli.ts': option('--preview') });
    expect((await chat.stop()).match(/AGENTS\.md:\d.*/g)).toEqual([
      expect.stringMatching(/:4: .*--dry-run .* is now --preview/),
      expect.stringMatching(/:1: .*chalk is no longer a dependency/),
    ]);
  });

  test('never names what was uncommitted at the start, and keeps conversations apart', async () => {
    const [repo, env] = [repoWithDocs(), { HOME: scratch() }];
    const [first, second] = ['a', 'b'].map((id) => conversation(repo, PROTOCOLS.claude, { id, env }));
    await first.start();
    repo.write({ 'src/tax.ts': null });
    await second.start();
    repo.commit('Drop the tax');
    expect([await second.stop(), await first.stop()]).toEqual([
      null,
      expect.stringContaining('docs/tax.md:1'),
    ]);
  });

  test('holds a new break back while it has just sent the agent back, and tells it at the next stop', async () => {
    const repo = repoWithDocs();
    const chat = conversation(repo);
    await chat.start();
    repo.write({ 'src/tax.ts': null });
    await chat.stop();
    repo.write({ 'src/csv.ts': null });
    expect(await chat.stop(true)).toBeNull();
    expect(await chat.stop()).toMatch(/broke 1 reference.*\n- AGENTS\.md:3/);
  });

  test('does not blame the agent for a branch that it switched to', async () => {
    const repo = repoWithDocs();
    repo.git('switch', '-qc', 'theirs');
    repo.commit('Drop the tax', { 'src/tax.ts': null });
    repo.git('switch', '-q', 'main');
    const chat = conversation(repo);
    await chat.start();
    repo.git('switch', '-q', 'theirs');
    expect(await chat.stop()).toBeNull();
  });

  test.each([
    ['has no starting point', () => {}],
    [
      'finds it damaged',
      async (chat, state) => {
        await chat.start();
        state.write({
          [`obsx/conversations/${readdirSync(state.at('obsx/conversations'))[0]}`]: '{"head": 1',
        });
      },
    ],
    [
      'cannot keep one',
      async (chat, state) => {
        state.write({ obsx: 'a file' });
        await chat.start();
      },
    ],
  ])('compares with HEAD when it %s', async (_name, prepare) => {
    const [repo, state] = [repoWithDocs(), new Folder()];
    const chat = conversation(repo, PROTOCOLS.claude, { env: { XDG_STATE_HOME: state.path } });
    await prepare(chat, state);
    repo.commit('Drop the tax', { 'src/tax.ts': null });
    repo.write({ 'src/csv.ts': null });
    expect(await chat.stop()).toMatch(/broke 1 reference.*\n- AGENTS\.md:3/);
  });

  test('lets Cursor end when the user has interrupted it', async () => {
    const repo = repoWithDocs().write({ 'src/csv.ts': null });
    expect(
      await conversation(repo, PROTOCOLS.cursor).hook('stop', { status: 'aborted', loop_count: 0 }),
    ).toBeNull();
  });
});

test('session-start says nothing in a repo that has no backlog and nothing wrong, and records no session', async () => {
  const repo = repoWithDocs({ 'README.md': 'Hello\n' });
  expect(await conversation(repo, PROTOCOLS.claude, { flags: ['--allow-write'] }).start()).toBeNull();
  expect(repo.isClean).toBe(true);
});

test('a hook that runs out of time says what it has, and what it left unchecked', async () => {
  const repo = repoWithDocs();
  repo.write({ 'src/csv.ts': null });
  const [bin, git] = [new Folder(), execSync('command -v git', { encoding: 'utf8' }).trim()];
  writeScripts(bin, { git: `#!/bin/sh\ncase "$*" in *--raw*) exec sleep 30;; esac\nexec ${git} "$@"\n` });
  vi.stubEnv('PATH', bin.path + delimiter + process.env.PATH);
  onTestFinished(() => vi.unstubAllEnvs());
  const chat = conversation(repo, PROTOCOLS.claude, {
    env: { OBSX_HOOK_TIMEOUT_MS: '1500', OBSX_NO_CACHE: '1' },
  });
  const pack = await chat.start();
  expect(pack).toMatch(/Left unchecked: .*AGENTS\.md.*ran out of time/);
  expect(pack).not.toContain('None.');
  expect(await chat.read(repo.at('AGENTS.md'))).toMatch(/ran out of time.*AGENTS\.md unchecked/);
  expect((await chat.hook('stop', {})).systemMessage).toMatch(/Left unchecked: .*ran out of time/);
});

test('pre-commit mentions only what the staged change breaks, also in a repo with no vault', async () => {
  const repo = repoWithDocs();
  const preCommit = () => obsx(repo, ['hook', 'pre-commit'], { env: { HOME: join(repo.path, '..') } });
  repo.write({ 'src/tax.ts': 'export const rate = 19; // percent\n' }).git('add', '-A');
  expect(await preCommit()).toMatchObject({ code: 0, stdout: '', stderr: '' });
  repo.git('mv', 'src/csv.ts', 'src/export.ts');
  repo.write({ 'src/tax.ts': null });
  const { code, stdout } = await preCommit();
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(
      /^obsx: this commit breaks 1 reference\n- AGENTS\.md:3: .*\n.*obsx repair AGENTS\.md --allow-write\n$/,
    ),
  ]);
});
