import { chmodSync, statSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { obsx } from '../../helpers/cli';
import { brief } from '../../helpers/references';
import { Folder, GitRepo } from '../../helpers/repo';

const brokenIn = async (repo) => (await obsx(repo, ['check', '--json'])).data.broken.map(brief);
const [CODE, EDITED] = ['function parseOrder() {}\n', '// Nothing is left here.\n'];

/** The file has the time of the index, so that git must read it to know whether it has changed. */
function setUp() {
  const repo = new GitRepo();
  const time = Math.floor(Date.now() / 1000) + 60;
  repo.write({ 'README.md': 'Call `parseOrder`.\n', 'a.ts': CODE });
  utimesSync(repo.at('a.ts'), time, time);
  repo.commit('Start');
  const edit = () => {
    repo.write({ 'a.ts': EDITED });
    utimesSync(repo.at('a.ts'), time, time);
    expect(statSync(repo.at('a.ts')).size).toBe(CODE.length);
  };
  return { repo, edit };
}

test('an edit of the same size and time is seen', async () => {
  const { repo, edit } = setUp();
  expect(await brokenIn(repo)).toEqual([]);
  edit();
  expect(await brokenIn(repo)).toEqual(['parseOrder gone']);
});

test('an edit is seen in a file that git was told to assume unchanged', async () => {
  const { repo, edit } = setUp();
  repo.git('update-index', '--assume-unchanged', 'a.ts');
  edit();
  expect(await brokenIn(repo)).toEqual(['parseOrder gone']);
});

test.skipIf(process.platform === 'win32').each([
  ['x', 'clean'],
  ['Two.Parts', 'process'],
  ['a=b', 'clean'],
])('the filter %s with a %s program is not run to compare a file', async (name, kind) => {
  const { repo, edit } = setUp();
  const tools = new Folder();
  tools.write({ filter: `#!/bin/sh\ntouch '${tools.at('ran')}'\ncat\n` });
  chmodSync(tools.at('filter'), 0o755);
  repo.write({ '.git/info/attributes': `*.ts filter=${name}\n` });
  repo.git('config', `filter.${name}.${kind}`, tools.at('filter'));
  repo.git('config', `filter.${name}.required`, 'true');
  expect(await brokenIn(repo)).toEqual([]);
  edit();
  expect([await brokenIn(repo), tools.has('ran')]).toEqual([['parseOrder gone'], false]);
});
