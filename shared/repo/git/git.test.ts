import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { Folder, GitRepo } from '../../../tests/helpers/repo';
import { findProgram } from '../../base/programs';
import { Git } from './git';
import { parseRemote, readRemotes } from './remotes';

function script(name, body) {
  const folder = new Folder().write({ [name]: `#!/bin/sh\n${body}\n` });
  chmodSync(folder.at(name), 0o755);
  return { folder, gitPath: folder.at(name) };
}

describe('output', () => {
  const bytes = Buffer.alloc(3_000_000, Buffer.from([0, 255, 10, 128]));
  let repo, git, show;
  beforeEach(() => {
    repo = new GitRepo();
    git = new Git(repo.path, {});
    const id = execFileSync('git', ['hash-object', '-w', '--stdin'], { cwd: repo.path, input: bytes });
    show = ['cat-file', 'blob', id.toString().trim()];
  });

  test('bytes arrive unchanged, either all at once or piece by piece', async () => {
    expect((await git.run(show)).equals(bytes)).toBe(true);
    const chunks = [];
    expect(await git.run(show, { onChunk: (chunk) => chunks.push(chunk) < 0 })).toHaveLength(0);
    expect(Buffer.concat(chunks).equals(bytes)).toBe(true);
  });

  test('a host that pauses gets all the bytes in order, in small pieces', async () => {
    const pace = () => new Promise((resolve) => setImmediate(resolve));
    const pieces = [];
    const onChunk = (piece) => pieces.push(piece) < 0;
    await new Git(repo.path, { pace, pacesGitOutput: true }).run(show, { onChunk });
    expect(Buffer.concat(pieces).equals(bytes)).toBe(true);
    expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThanOrEqual(8192);
  });

  test('a reader that has had enough gets no more', async () => {
    const onChunk = vi.fn(() => true);
    await git.run(show, { onChunk });
    expect(onChunk).toHaveBeenCalledOnce();
  });

  test("a reader's own error rejects the call", async () => {
    const onChunk = () => JSON.parse('{');
    await expect(git.run(show, { onChunk })).rejects.toThrow(SyntaxError);
  });

  test('an abort rejects the call that is running', async () => {
    const controller = new AbortController();
    const onChunk = () => !!controller.abort(new Error('closing'));
    const running = new Git(repo.path, { signal: controller.signal }).run(show, { onChunk });
    await expect(running).rejects.toThrow('closing');
  });

  test('a silent exit 1 is a failure, unless it means "none"', async () => {
    const ask = ['config', 'no.such'];
    await expect(git.text(ask)).rejects.toThrow('git config failed: exit 1');
    expect(await git.text(ask, { mayFindNothing: true })).toBe('');
  });
});

describe.skipIf(process.platform === 'win32')('the program', () => {
  test('a path with spaces and brackets works, and prints no warning', async () => {
    const warn = vi.spyOn(console, 'warn');
    const { gitPath } = script('Program Files (x86)/git', `exec '${findProgram('git', process.env)}' "$@"`);
    expect(await new Git(new GitRepo().path, { gitPath }).text(['version'])).toMatch(/^git version/);
    expect(warn).not.toHaveBeenCalled();
  });

  test.each([
    'xcode-select: note: No developer tools were found, requesting install.',
    'xcrun: error: invalid active developer path (/Library/Developer/CommandLineTools)',
  ])("Apple's placeholder is named, and started once: %s", async (message) => {
    const { folder, gitPath } = script('git', `echo start >> "$0.log"; echo '${message}' >&2; exit 1`);
    for (const git of [new Git(folder.path, { gitPath }), new Git(folder.path, { gitPath })]) {
      await expect(git.text(['version'])).rejects.toMatchObject({
        code: 'git_unavailable',
        cause: 'git_missing',
        hint: expect.stringContaining('xcode-select --install'),
      });
      expect(readRemotes(git)).toEqual([]);
    }
    expect(folder.read('git.log')).toBe('start\n');
  });
});

describe('remotes', () => {
  test.each([
    ['https://Example.com/acme/erp.git', 'example.com', 'acme', 'erp'],
    ['https://me:secret@example.com:8443/group/sub/erp/', 'example.com', 'group/sub', 'erp'],
    ['git@example.com:acme/erp.js.git', 'example.com', 'acme', 'erp.js'],
    ['ssh://git@example.com:22/acme/erp', 'example.com', 'acme', 'erp'],
    ['server:erp', 'server', null, 'erp'],
    ['/srv/git/erp/.git', null, null, 'erp'],
    ['file:///srv/git/erp.git', null, null, 'erp'],
    ['C:\\code\\erp', null, null, 'erp'],
  ])('%s', (url, host, owner, name) => {
    expect(parseRemote(url)).toEqual({ host, owner, name });
  });

  test("a submodule's URL is no remote, and one in an included file is", () => {
    const repo = new GitRepo().write({ '.git/more': '[remote "up"]\n\tURL = git@example.com:acme/erp\n' });
    repo.git('config', 'submodule.lib.url', 'https://example.com/acme/lib.git');
    repo.git('config', 'include.path', 'more');
    expect(readRemotes(new Git(repo.path, {}))).toEqual([
      { host: 'example.com', owner: 'acme', name: 'erp' },
    ]);
  });
});
