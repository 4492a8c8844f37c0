import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { obsx } from '../../helpers/cli';
import { codeOf } from '../../helpers/references';
import { Folder, GitRepo, NOW } from '../../helpers/repo';

function setUp(files, command = 'check') {
  const [repo, cache] = [new GitRepo(), new Folder()];
  repo.commit('Start', files);
  const run = async (env, place = repo) =>
    (await obsx(place, [command, '--json', '--now', NOW], { env })).data;
  const cached = (place) => run({ XDG_CACHE_HOME: cache.path }, place);
  /** Each change must alter the reply, and the cache must not hide that. */
  const expectEachToShow = async (changes, place) => {
    for (const [name, change] of Object.entries(changes)) {
      const before = await cached(place);
      change();
      const after = await run({ OBSX_NO_CACHE: '1' }, place);
      expect(after, name).not.toEqual(before);
      expect([await cached(place), await cached(place)], name).toEqual([after, after]);
    }
  };
  return { repo, cache, cached, expectEachToShow };
}

test('a check that is repeated needs nothing but its kept results', async () => {
  const { repo, cache, cached } = setUp({ 'README.md': 'See src/a.ts.\n', 'src/a.ts': codeOf('a') });
  repo.commit('Move', { 'src/a.ts': null, 'lib/a.ts': codeOf('a') });
  const first = await cached();
  const ofHistory = () => readdirSync(cache.at('obsx')).filter((name) => /-(changes|graph)-/.test(name));
  expect([first.broken.length, ofHistory().length]).toEqual([1, 2]);
  for (const name of ofHistory()) rmSync(cache.at(`obsx/${name}`));
  expect([await cached(), ofHistory()]).toEqual([first, []]);
});

test('kept results follow what git does not track', async () => {
  const { repo, expectEachToShow } = setUp({
    'README.md': 'See [the report](out/report.md#totals).\n\nSee src/a.ts.\n\nCall `oldShop`.\n',
    '.gitignore': 'out/\n',
    'src/a.ts': codeOf('a'),
    'b.ts': 'function oldShop() {}\n',
  });
  repo.commit('Remove', { 'src/a.ts': null, 'b.ts': 'export {};\n' });
  const outside = new Folder().write({ ignore: '' });
  repo.git('config', 'core.excludesFile', outside.at('ignore'));
  await expectEachToShow({
    'an ignored page comes': () => repo.write({ 'out/report.md': '# Totals\n' }),
    'it is edited, and keeps its size': () => repo.write({ 'out/report.md': '# Prices\n' }),
    "the user's own list ignores a path": () => outside.write({ ignore: 'src/\n' }),
    'another list is chosen': () => repo.git('config', 'core.excludesFile', outside.at('none')),
    'a remote has the name': () => repo.git('remote', 'add', 'origin', outside.at('oldShop.git')),
    'the remote goes': () => repo.git('remote', 'remove', 'origin'),
    'an untracked file has the name': () => repo.write({ 'c.ts': 'oldShop();\n' }),
    'it is edited, and keeps its size too': () => repo.write({ 'c.ts': 'newShop();\n' }),
    'a symlink brings the folder back': () => {
      rmSync(repo.at('src'), { recursive: true });
      symlinkSync(outside.write({ 'a.ts': '' }).path, repo.at('src'));
    },
  });
});

test("an audit's kept results follow sources, settings and commits", async () => {
  const { repo, expectEachToShow } = setUp({ 'src/a.ts': codeOf('a'), 'lib/b.ts': codeOf('b') }, 'audit');
  const sha = repo.git('rev-parse', 'HEAD').trim();
  const head = `---\nstatus: ready\nsource_commit: "${sha}"\nlast_verified_at: ${NOW}\nsources: [src, lib/b.ts]\n---\n`;
  repo.commit('Plan', { 'Backlog/a.md': `${head}\nMend src/a.ts.\n` });
  await expectEachToShow({
    'a file comes to a listed folder': () => repo.write({ 'src/new.ts': codeOf('new') }),
    'a listed file is edited': () => repo.write({ 'lib/b.ts': codeOf('c') }),
    'a named file is removed': () => repo.commit('Remove', { 'src/a.ts': null }),
    'a rule is turned off': () => repo.write({ '.obsx/config.json': '{ "rules": { "path": "off" } }' }),
  });
});
