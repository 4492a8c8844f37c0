import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from './helpers/cli';
import { installedEnv } from './helpers/hooks';
import { Folder, GitRepo, note } from './helpers/repo';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const manual = read('docs/ci.md');
const action = parse(read('action.yml'));
const [simple, scanning, preCommit] = [...manual.matchAll(/```yaml\n([^]*?)```/g)].map(([, text]) =>
  parse(text),
);
const inputsOf = ({ jobs }) =>
  jobs.notes.steps.find(({ uses }) => uses.includes('freshness-guard')).with ?? {};
const PULL_REQUEST = { GITHUB_EVENT_NAME: 'pull_request', GITHUB_BASE_REF: 'main' };

/** Runs the Action's last step as a runner would. The one before it builds obsx, which the tests have done. */
function runAction(checkout, inputs, variables = PULL_REQUEST, event = {}) {
  expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(Object.keys(inputs)));
  const runner = new Folder().write({ 'event.json': JSON.stringify(event), 'summary.md': '' });
  const step = action.runs.steps.at(-1);
  const fill = (text) =>
    text.replace(/\$\{\{ inputs\.(\S+) }}/, (_, name) => inputs[name] ?? action.inputs[name].default);
  const { status, stdout } = spawnSync('bash', ['-eo', 'pipefail', '-c', step.run], {
    cwd: checkout.at(fill(step['working-directory'])),
    encoding: 'utf8',
    env: {
      ...process.env,
      ...installedEnv(),
      ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)])),
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_EVENT_PATH: runner.at('event.json'),
      GITHUB_STEP_SUMMARY: runner.at('summary.md'),
      GITHUB_BASE_REF: '',
      ...variables,
    },
  });
  const annotations = stdout.match(/^::\w+ (?:file=[^,]+(?:,line=\d+)?|.*)/gm) ?? [];
  return { status, annotations, summary: runner.read('summary.md') };
}

/** A branch of a repo that has an old dead link and an old unproven completion. */
function branch() {
  const repo = new GitRepo();
  const first = repo.commit('Start', { 'src/app.ts': '1\n', 'README.md': '[Old](old.md)\n' });
  repo.commit('Plan', {
    'Backlog/a.md': note({ source_commit: first }, 'See `src/app.ts`.\n'),
    'Backlog/b.md': note({ status: 'done' }),
  });
  repo.git('switch', '-qc', 'topic');
  return repo;
}

test("the manual's workflow passes a harmless pull request, and fails on the line that another breaks", () => {
  const repo = branch();
  repo.commit('Add a blank line', { 'src/app.ts': '1\n\n' });
  expect(runAction(repo.clone('--depth', '1'), inputsOf(simple))).toEqual({
    status: 0,
    annotations: [],
    summary: expect.stringContaining('Left out 1 older warning'),
  });
  repo.commit('Remove the app', { 'src/app.ts': null });
  expect(runAction(repo.clone('--depth', '1'), inputsOf(simple))).toMatchObject({
    status: 1,
    annotations: ['::error file=Backlog/a.md,line=4'],
  });
});

test('the Action compares a push with the commit before it, and needs no vault', () => {
  const repo = new GitRepo();
  const before = repo.commit('Start', { 'README.md': '[Old](old.md)\n' });
  repo.commit('Add a page', { 'docs/a.md': '[New](new.md)\n' });
  const event = { before, ref: 'refs/heads/main', repository: { default_branch: 'main' } };
  expect(runAction(repo, {}, { GITHUB_EVENT_NAME: 'push' }, event)).toMatchObject({
    status: 1,
    annotations: ['::error file=docs/a.md,line=1'],
  });
});

test('the Action takes an input as text, and says what is wrong with it', () => {
  const since = 'my "old" $BRANCH';
  expect(runAction(branch(), { since, 'fail-on': 'none' })).toMatchObject({
    status: 2,
    annotations: [expect.stringContaining(`"${since}" names no commit`)],
  });
  expect(action.runs.steps.filter(({ run }) => run.includes('${{'))).toEqual([]);
});

test("the manual's workflow for code scanning writes all the warnings as SARIF", () => {
  const repo = branch();
  runAction(repo, inputsOf(scanning));
  const rulesIn = (name) =>
    JSON.parse(repo.read(`sarif/${name}.sarif`)).runs[0].results.map(({ ruleId }) => ruleId);
  expect(rulesIn('check')).toEqual(['broken_link']);
  expect(rulesIn('audit')).toContain('no_evidence');
});

test('the commands for other CI systems, and the hook for pre-commit, fail only on what is new', () => {
  const lines = /## On any other CI system[^]*?```sh\n([^]*?)\n```/.exec(manual)[1].split('\n');
  const hook = parse(read('.pre-commit-hooks.yaml')).find(({ id }) => id === preCommit.repos[0].hooks[0].id);
  const clone = branch().clone();
  const env = { ...process.env, ...installedEnv() };
  const exits = () =>
    [...lines, hook.entry].map((line) => spawnSync(line, { shell: true, cwd: clone.path, env }).status);
  expect(exits()).toEqual([0, 0, 0]);
  clone.git('rm', '-q', 'src/app.ts');
  expect(exits()).toEqual([1, 1, 1]);
});
