import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from './helpers/cli';
import { installedEnv } from './helpers/hooks';
import { GitRepo, note } from './helpers/repo';

const workflow = parse(/```yaml\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/ci.md'), 'utf8'))[1]);
const commands = workflow.jobs.notes.steps.map(({ run }) => run).filter((run) => run?.startsWith('obsx '));

test('the workflow of the manual annotates and fails a pull request, given full history', () => {
  const repo = new GitRepo();
  const first = repo.commit('Start', { 'src/app.ts': '1\n' });
  const fields = { source_commit: first, updated: new Date().toISOString() };
  repo.commit('Plan', { 'Backlog/a.md': note(fields, 'See `src/app.ts`.\n') });
  repo.git('switch', '-qc', 'topic');
  repo.commit('Remove the app', { 'src/app.ts': null });
  const env = { ...process.env, ...installedEnv(), GITHUB_BASE_REF: 'main' };
  const runIn = ({ path }) =>
    commands.map((line) => spawnSync(line, { shell: true, cwd: path, env, encoding: 'utf8' }));

  expect(runIn(repo.clone())).toMatchObject([
    { status: 0, stdout: expect.stringMatching(/^::warning file=Backlog\/a\.md,/) },
    { status: 1, stdout: expect.stringContaining('Failed on: gone') },
  ]);
  expect(runIn(repo.clone('--depth', '1'))).toMatchObject([
    { status: 2 },
    { status: 0, stdout: expect.stringContaining('shallow clone') },
  ]);
});
