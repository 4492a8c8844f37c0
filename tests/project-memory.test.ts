import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { openProject } from '../cli/open-project';
import { declaresOwnNames } from '../shared/repo/code/file-kinds';
import { WORK_TREE } from '../shared/repo/git/revision';
import { GitRepo } from './helpers/repo';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** Each round has a text of this size. That is far more than all else by which a round changes the memory in use. */
const LARGE = 'Words and more words. '.repeat(50_000);
const ROUNDS = 12;

async function bytesInUse() {
  await setImmediate();
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** How many large texts are still in memory for some rounds of work, after two in which code is loaded. */
async function textsKeptBy(work) {
  for (const round of [ROUNDS, ROUNDS + 1]) await work(round);
  const before = await bytesInUse();
  for (let round = 0; round < ROUNDS; round++) await work(round);
  return ((await bytesInUse()) - before) / LARGE.length;
}

const guide = (word) =>
  `Call \`loadTheOrders${word}\` in \`src/orders/part-${word}.ts\`, or [see](src/pages/${word}-page.md#top-${word}).
Run \`npm run build-all-of-${word}\` with \`--without-part-${word}\`. It uses \`some-package-${word}\` and \`src/gone.ts\`.\n`;

function open() {
  const repo = new GitRepo();
  const files = { 'package.json': '{ "scripts": {} }', 'lib/package.json': '{}', 'src/gone.ts': 'let a;\n' };
  repo.commit('Start', { 'AGENTS.md': guide('one'), ...files });
  repo.commit('Remove', { 'src/gone.ts': null });
  const project = openProject(repo.path, {}, { cwd: repo.path, env: { OBSX_NO_CACHE: '1' } });
  const check = async (text) =>
    expect((await project.check(repo.at('AGENTS.md'), text)).broken.map((one) => one.text)).toContain(
      'src/gone.ts',
    );
  return { repo, project, check };
}

test('a project does not keep each text that was typed', async () => {
  const { check } = open();
  const type = (round) => check(`${guide(round)}\n\`\`\`log\n${LARGE}\n\`\`\`\n`);
  expect(await textsKeptBy(type)).toBeLessThan(ROUNDS / 3);
});

test('asking what kind a file is does not keep the listing that its path was cut from', async () => {
  const ask = (round) => declaresOwnNames(`src/orders/part-${round}.ts\0${LARGE}`.split('\0')[0]);
  expect(await textsKeptBy(ask)).toBeLessThan(ROUNDS / 3);
});

test('a project lets go of what it read of an earlier commit', async () => {
  const { repo, project, check } = open();
  await check(guide('two'));
  const earlier = await project.use(async ({ repos, readRevision }) =>
    [repos.current, await readRevision(repos.current, WORK_TREE)].map((one) => new WeakRef(one)),
  );
  repo.commit('Add', { 'src/new.ts': 'let b;\n' });
  await check(guide('three'));
  await bytesInUse();
  expect(earlier.map((one) => one.deref() === undefined)).toEqual([true, true]);
});
