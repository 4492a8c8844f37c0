import { readdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { built, obsx } from '../../helpers/cli';
import { snapshot } from '../../helpers/notes';
import { brief, codeOf } from '../../helpers/references';
import { daysAgo, Folder, GitRepo } from '../../helpers/repo';

const EXPECTED = ['src/a.ts moved lib/a.ts', 'parseOrder moved readOrder'];
const BODY = '(text) {\n  return text.split(SEPARATOR).map((line) => line.trim());\n}\n';

function setUp() {
  const repo = new GitRepo();
  repo.commit('Start', {
    'README.md': 'See src/a.ts.\n\nCall `parseOrder`.\n',
    'src/a.ts': codeOf('a'),
    'b.ts': `function parseOrder${BODY}`,
  });
  repo.commit('Move', { 'src/a.ts': null, 'lib/a.ts': codeOf('a'), 'b.ts': `function readOrder${BODY}` });
  const cache = new Folder();
  const check = async (env = {}, run = obsx) =>
    (await run(repo, ['check', '--json'], { env: { XDG_CACHE_HOME: cache.path, ...env } })).data.broken.map(
      brief,
    );
  return {
    repo,
    cache,
    check,
    files: () => readdirSync(cache.at('obsx')).map((name) => cache.at(`obsx/${name}`)),
  };
}

test('the cache is in its own folder, and a second run writes nothing', async () => {
  const { repo, cache, check, files } = setUp();
  const before = snapshot(repo);
  expect(await check({ OBSX_NO_CACHE: '1' })).toEqual(EXPECTED);
  expect(cache.has('obsx')).toBe(false);
  expect(await check()).toEqual(EXPECTED);
  const filled = snapshot(cache);
  expect([await check(), files().length > 0]).toEqual([EXPECTED, true]);
  expect([snapshot(cache), snapshot(repo)]).toEqual([filled, before]);
});

test('names are found as they are now, though the cache was filled before edits and commits', async () => {
  const { repo, check } = setUp();
  const moved = EXPECTED.slice(0, 1);
  await check();
  repo.write({ 'c.ts': 'parseOrder();\n' });
  expect(await check()).toEqual(moved);
  repo.commit('Use the old name', { 'c.ts': 'parseOrder();\n' });
  expect(await check()).toEqual(moved);
  // A name that the cache lacks makes it search the new commit, which has the old name.
  repo.write({ 'README.md': 'See src/a.ts.\n\nCall `parseOrder`.\n\nIt needs `otherName`.\n' });
  expect(await check()).toEqual(moved);
  repo.write({ 'c.ts': 'readOrder();\n' });
  expect(await check()).toEqual(EXPECTED);
  repo.commit('Use the new name', { 'c.ts': 'readOrder();\n' });
  expect(await check()).toEqual(EXPECTED);
});

test('a cache that is damaged, or cannot be written, changes no result', async () => {
  const { repo, check, files } = setUp();
  await check();
  for (const damage of [(text) => text.replaceAll('Order', 'Other'), (text) => text.slice(0, -9), () => '']) {
    for (const file of files()) writeFileSync(file, damage(readFileSync(file, 'utf8')));
    expect(await check()).toEqual(EXPECTED);
  }
  expect(await check({ XDG_CACHE_HOME: `${files()[0]}/below-a-file` })).toEqual(EXPECTED);
  expect([await check({ XDG_CACHE_HOME: repo.at('cache') }), repo.has('cache')]).toEqual([EXPECTED, false]);
});

test('what a shallow clone could not see is not remembered once it has the history', async () => {
  const { repo, cache } = setUp();
  const clone = repo.clone('--depth', '1');
  const check = () => obsx(clone, ['check', '--json'], { env: { XDG_CACHE_HOME: cache.path } });
  expect(await check()).toMatchObject({ code: 2, data: { broken: [], unchecked: [{ path: 'README.md' }] } });
  clone.git('fetch', '-q', '--unshallow');
  expect((await check()).data.broken.map(brief)).toEqual(EXPECTED);
});

test('eight runs at once all give the result', async () => {
  const { check } = setUp();
  expect(await Promise.all(Array.from({ length: 8 }, () => check({}, built)))).toEqual(
    Array(8).fill(EXPECTED),
  );
  expect(await check({}, built)).toEqual(EXPECTED);
});

test('a run that is killed while it writes the cache changes no later result', async () => {
  const { repo, check } = setUp();
  for (const writes of [1, 3, 6]) {
    const cache = new Folder().write({ 'obsx/other': '' });
    const env = { XDG_CACHE_HOME: cache.path };
    const run = built(repo, ['check'], { env });
    let seen = 0;
    const watcher = watch(cache.at('obsx'), () => ++seen === writes && run.child.kill('SIGKILL'));
    await run;
    watcher.close();
    expect(await check(env, built)).toEqual(EXPECTED);
  }
});

test('what the cache knows of names holds for each file, on each branch and after each commit', async () => {
  const [repo, cache] = [new GitRepo(), new Folder()];
  const code = (...names) => names.map((name) => `function ${name}(${name.length}) {}\n`).join('\n');
  repo.commit('Start', { 'README.md': 'Call `firstName`.\n', 'a.ts': code('firstName', 'theSecondName') });
  repo.commit('Add a guide', { 'GUIDE.md': 'Call `theSecondName`, or `madeMuchLater`.\n' });
  repo.commit('Add a name', { 'b.ts': code('madeMuchLater') });
  const check = async (...paths) => {
    const run = async (env) =>
      (await obsx(repo, ['check', ...paths, '--json'], { env })).data.broken.map(brief);
    const cached = await run({ XDG_CACHE_HOME: cache.path });
    expect(cached).toEqual(await run({ OBSX_NO_CACHE: '1' }));
    return cached;
  };
  repo.git('checkout', '-q', '-b', 'side');
  repo.commit('Remove all', { 'a.ts': '', 'b.ts': null });
  expect(await check('GUIDE.md')).toEqual(['theSecondName gone', 'madeMuchLater gone']);
  expect(await check()).toEqual(['theSecondName gone', 'madeMuchLater gone', 'firstName gone']);
  repo.git('checkout', '-q', '-');
  expect(await check()).toEqual([]);
  repo.commit('Remove one', { 'a.ts': code('theSecondName') });
  const [{ removed_in }] = (await obsx(repo, ['check', '--json'], { env: { XDG_CACHE_HOME: cache.path } }))
    .data.broken;
  expect([await check(), removed_in.subject]).toEqual([['firstName gone'], 'Remove one']);
});

test('a name has the same result among few absent names as among many', async () => {
  const repo = new GitRepo().from(daysAgo(60));
  repo.commit('Start', { 'a.ts': 'function longGone() {}\n\nfunction justGone() {}\n' });
  repo.commit('Remove one', { 'a.ts': 'function justGone() {}\n' });
  for (let step = 0; step < 40; step++) repo.git('commit', '--allow-empty', '-qm', `Step ${step}`);
  repo.from(daysAgo(5));
  const others = Array.from({ length: 9 }, (_, index) => `\`neverThere${index}\``).join(' ');
  repo.commit('Write', {
    'README.md': 'Call `longGone`.\n\nCall `justGone`.\n',
    'AGENTS.md': `Call ${others}.\n`,
  });
  repo.commit('Remove the other', { 'a.ts': 'export {};\n' });
  const check = async (...paths) =>
    (await obsx(repo, ['check', '--json', ...paths], { env: { OBSX_NO_CACHE: '1' } })).data.broken.map(brief);
  expect([await check('README.md'), await check()]).toEqual([['justGone gone'], ['justGone gone']]);
});

test('a lost script is found among version bumps, after each commit and on each branch', async () => {
  const [repo, cache] = [new GitRepo(), new Folder()];
  const manifest = (version, ...names) => ({
    'package.json': JSON.stringify({
      version,
      scripts: Object.fromEntries(names.map((name) => [name, name])),
    }),
  });
  const readme = 'Run `npm run lint`, `npm run test:3.12` and `npm run unheard-of`.\n';
  repo.commit('Start', { 'README.md': readme, ...manifest('1.0.0', 'lint', 'test:3.12') });
  repo.commit('Bump', manifest('1.1.0', 'lint', 'test:3.12'));
  const causes = async () => {
    const { broken } = (await obsx(repo, ['check', '--json'], { env: { XDG_CACHE_HOME: cache.path } })).data;
    return broken.flatMap(({ removed_in }) => removed_in?.subject ?? []);
  };
  expect(await causes()).toEqual([]);
  repo.git('checkout', '-q', '-b', 'side');
  repo.commit('Drop lint', manifest('1.2.0', 'test:3.12'));
  expect(await causes()).toEqual(['Drop lint']);
  repo.commit('Bump', manifest('1.3.0', 'test:3.12'));
  expect(await causes()).toEqual(['Drop lint']);
  repo.git('checkout', '-q', '-');
  const bumped = manifest('1.1.1', 'lint', 'test:3.12')['package.json'].replaceAll('3.12', '3.13');
  repo.commit('Test on 3.13', { 'package.json': bumped });
  expect(await causes()).toEqual(['Test on 3.13']);
});
