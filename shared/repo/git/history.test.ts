import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GitRepo } from '../../../tests/helpers/repo';
import { Git } from './git';
import { loadHistory } from './history';
import { readRefs } from './refs';

/** Each commit is `[seconds, ...indexes of its parents]`; `main` is the last. */
async function graph(commits) {
  const repo = new GitRepo();
  const input = commits.map(([seconds, ...parents], index) => {
    const links = parents.map((parent, at) => `${at === 0 ? 'from' : 'merge'} :${parent + 1}\n`).join('');
    const message = `Commit ${index}`;
    const who = `committer Test <test@example.com> ${1_700_000_000 + seconds} +0000`;
    return `reset refs/heads/main\ncommit refs/heads/main\nmark :${index + 1}\n${who}\ndata ${message.length}\n${message}\n${links}\n`;
  });
  execFileSync('git', ['fast-import', '--quiet', '--export-marks=.git/marks'], {
    cwd: repo.path,
    input: input.join(''),
  });
  const git = new Git(repo.path, {});
  const refs = await readRefs(git);
  // `rev-list a..b` itself goes wrong under clock skew, so each side is listed whole.
  const ancestors = (sha) => new Set(repo.git('rev-list', sha).split('\n'));
  const ofHead = ancestors('HEAD');
  return {
    repo,
    shas: repo.read('.git/marks').match(/\w{40}/g),
    load: (reach) => loadHistory(git, refs, reach),
    truth(sha) {
      const own = ancestors(sha);
      return { behind: [...ofHead].filter((commit) => !own.has(commit)).length, isInHead: ofHead.has(sha) };
    },
  };
}

test("a commit's position agrees with git on any graph, whatever the clocks said", async () => {
  const commit = fc.tuple(fc.nat(1000), fc.array(fc.nat(4), { maxLength: 3 }));
  await fc.assert(
    fc.asyncProperty(fc.array(commit, { minLength: 6, maxLength: 14 }), async (drawn) => {
      const { shas, load, truth } = await graph(
        drawn.map(([seconds, steps], index) => [
          seconds,
          ...new Set(steps.map((step) => index - 1 - step).filter((parent) => parent >= 0)),
        ]),
      );
      const history = await load({ commits: shas });
      for (const sha of shas) expect(history.position(sha)).toMatchObject(truth(sha));
    }),
    { numRuns: 15 },
  );
});

test.each([
  ['a straight line', (index) => [index * 60, index - 1]],
  [
    'branches that are always open',
    (index) => [index * 60, index - 2, ...(index % 7 === 0 ? [index - 3] : [])],
  ],
  [
    'skewed clocks',
    (index) => [index * 60 - (index % 11) * 300, index - 2, ...(index % 7 === 0 ? [index - 3] : [])],
  ],
])('a long history of %s is cut short, and still gives the same answers', async (_name, shape) => {
  const length = 8000;
  const { repo, shas, load, truth } = await graph(
    Array.from({ length }, (_, index) => shape(index).filter((value, at) => at === 0 || value >= 0)),
  );
  const asked = [1, 2, 9, 50, 333].map((back) => shas[length - back]);
  const history = await load({ commits: asked });
  expect(history.commits.size).toBeLessThan(length);
  for (const sha of asked) expect(history.position(sha)).toMatchObject(truth(sha));
  expect(history.position(asked[3]).behind).toBe(
    Number(repo.git('rev-list', '--count', `${asked[3]}..HEAD`)),
  );
});
