import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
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
    text
      .replace('${{ runner.temp }}', variables.RUNNER_TEMP ?? runner.path)
      .replace(/\$\{\{ inputs\.(\S+) }}/, (_, name) => inputs[name] ?? action.inputs[name].default);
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

/** Checks one commit out as actions/checkout does: it fetches only that ref, and names no default branch. */
function checkOut(origin, ref, ...flags) {
  origin.git('config', 'uploadpack.allowFilter', 'true');
  origin.git('config', 'uploadpack.allowAnySHA1InWant', 'true');
  const checkout = new GitRepo();
  checkout.git('remote', 'add', 'origin', pathToFileURL(origin.path).href);
  checkout.git('fetch', '-q', '--no-tags', ...flags, 'origin', `+${ref}:refs/remotes/pull/1/merge`);
  checkout.git('checkout', '-q', '--detach', 'refs/remotes/pull/1/merge');
  return checkout;
}

test.each([
  ['--depth=1'],
  ['--depth=500'],
  ['--filter=blob:none'],
  ['--filter=tree:0'],
  ['--depth=1 --filter=blob:none'],
])('the Action finds what a pull request broke in a checkout with %s', (flags) => {
  const repo = branch();
  repo.commit('Edit the app', { 'src/app.ts': 'export const version = 2;\n' });
  repo.git('update-ref', 'refs/pull/1/merge', repo.commit('Remove the app', { 'src/app.ts': null }));
  repo.git('switch', '-q', 'main');
  repo.git('branch', '-qD', 'topic');
  expect(runAction(checkOut(repo, 'refs/pull/1/merge', ...flags.split(' ')), {})).toMatchObject({
    status: 1,
    annotations: ['::error file=Backlog/a.md,line=4'],
  });
});

test('in a merge queue, evidence has landed when it is in the default branch, whatever that is called', () => {
  const repo = new GitRepo();
  repo.commit('Start', { 'Backlog/a.md': note({ id: 'ERP-1', status: 'ready' }) });
  repo.git('switch', '-qc', 'develop');
  const work = repo.commit('ERP-1 Add the app', { 'src/app.ts': '1\n' });
  repo.git('switch', '-qc', 'gh-readonly-queue/develop/pr-1');
  repo.commit('Close', { 'Backlog/a.md': note({ id: 'ERP-1', status: 'pr_merged', source_commit: work }) });
  const event = { merge_group: { base_sha: work }, repository: { default_branch: 'develop' } };
  const variables = { GITHUB_EVENT_NAME: 'merge_group', RUNNER_TEMP: new Folder().path };
  const checkout = checkOut(repo, 'refs/heads/gh-readonly-queue/develop/pr-1', '--depth=1');
  expect(runAction(checkout, {}, variables, event)).toMatchObject({ status: 0, annotations: [] });
  const kept = action.runs.steps.find(({ uses }) => uses?.startsWith('actions/cache')).with.path;
  expect(readdirSync(join(kept.replace('${{ runner.temp }}', variables.RUNNER_TEMP), 'obsx'))).not.toEqual(
    [],
  );
});

test('the Action takes an input as text, and says what is wrong with it', () => {
  const since = 'my "old" $BRANCH';
  expect(runAction(branch(), { since, 'fail-on': 'none' })).toMatchObject({
    status: 2,
    annotations: [expect.stringContaining(`"${since}" names no commit`)],
  });
  expect(action.runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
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
