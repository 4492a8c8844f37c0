import { describe, expect, test } from 'vitest';
import { changingLockFile, manyNames, manySymbols, wideFolder } from '../../../bench/growth-fixtures.mjs';
import { built, obsx } from '../../helpers/cli';
import { watchGit } from '../../helpers/fake-git';
import { Folder, NOW } from '../../helpers/repo';

const AUDIT = ['audit', '--json', '--now', NOW];
const env = { OBSX_NO_CACHE: '1' };

function vaultOf(make, size) {
  const root = new Folder();
  make(root.path, size);
  return root.at('vault');
}

describe.skipIf(process.platform === 'win32')('ten times the notes start no more git processes', () => {
  test.each([
    ['that quote names', manyNames, 'gone'],
    ['that rest on a folder', wideFolder, 'nearby'],
  ])('notes %s', async (_what, make, impact) => {
    const vaults = [3, 30].map((size) => [size, vaultOf(make, size)]);
    const git = watchGit();
    const asked = [];
    for (const [size, vault] of vaults) {
      const { stale } = (await obsx(vault, AUDIT, { env })).data;
      expect(stale.map((finding) => finding.impact)).toEqual(Array(size).fill(impact));
      asked.push(git.takeQuestions());
    }
    expect(asked[1]).toHaveLength(asked[0].length);
    // The time that git grep takes grows much faster than the number of words that it is given.
    expect(asked.flat().filter((question) => question.includes(' grep '))).toEqual([]);
  });
});

test.each([
  ['versions of a lock file', changingLockFile, 70],
  ['syntax trees of a long file', manySymbols, 20],
])('the audit does not keep the %s, and fits in a small heap', async (_what, make, size) => {
  const run = await built(vaultOf(make, size), AUDIT, { env, nodeFlags: ['--max-old-space-size=64'] });
  expect(run.data.stale).toHaveLength(size);
});
