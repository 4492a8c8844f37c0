import { readdirSync, symlinkSync, watch } from 'node:fs';
import { expect, test } from 'vitest';
import { built, creation, write } from '../../helpers/cli';
import { codeOf } from '../../helpers/references';
import { Folder, GitRepo } from '../../helpers/repo';

const LINE = 'See [a](/src/a.ts).\n';
const MOVE = { 'src/a.ts': null, 'lib/a.ts': codeOf('a') };

test('nothing is written through a symlink that leads out of the repo', async () => {
  const far = new Folder().write({ 'far.md': LINE, 'tasks/task.md': LINE });
  const repo = new GitRepo();
  symlinkSync(far.at('far.md'), repo.at('AGENTS.md'));
  symlinkSync(far.at('tasks'), repo.at('Backlog'));
  repo.commit('Start', { 'src/a.ts': codeOf('a'), 'README.md': LINE });
  repo.commit('Move', MOVE);

  const { repaired, warnings } = await write(repo, 'repair');
  expect(repaired.map(({ path }) => path)).toEqual(['README.md']);
  expect(warnings).toContainEqual(expect.stringMatching(/^AGENTS\.md leads outside/));
  expect((await write(repo, 'repair', 'AGENTS.md')).changes).toEqual([]);
  expect((await write(repo, 'repair', 'AGENTS.md', '--keep', 'src/a.ts')).kept).toEqual([]);
  const { error } = await creation(repo, 'verify', 'Backlog/task.md', '--repair', '--allow-write');
  expect(error.message).toMatch(/leads outside/);
  expect([far.read('far.md'), far.read('tasks/task.md')]).toEqual([LINE, LINE]);
});

test.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
  'a repair that %s ends leaves no file behind',
  async (signal) => {
    const repo = new GitRepo();
    const pages = Object.fromEntries(Array.from({ length: 400 }, (_, n) => [`docs/${n}.md`, LINE]));
    repo.commit('Start', { 'src/a.ts': codeOf('a'), ...pages });
    repo.commit('Move', MOVE);
    const run = built(repo, ['repair', '--allow-write']);
    const watcher = watch(repo.at('docs'), () => {
      watcher.close();
      run.child.kill(signal);
    });
    expect((await run).code).not.toBe(0);
    expect(readdirSync(repo.path, { recursive: true }).filter((name) => /\.obsx[-.]/.test(name))).toEqual([]);
  },
);
