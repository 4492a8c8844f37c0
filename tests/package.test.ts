import { execFile } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { built, ROOT } from './helpers/cli';
import { daysAgo, Folder, GitRepo, note, NOW, project } from './helpers/repo';

const AUDIT = ['audit', '--json', '--now', NOW];
const INSTALL_MS = 900_000;

// Under `npm test`, these would point the inner npm at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(?:package|lifecycle|config_(?:local_)?prefix)/i.test(name),
  ),
);
const sh = async (folder, program, ...args) =>
  (await promisify(execFile)(program, args, { cwd: folder.path ?? folder, env })).stdout;

/** The project's files as they are now, committed or not, in a repo of their own. */
async function sourceRepo() {
  const repo = new GitRepo();
  const files = (await sh(ROOT, 'git', 'ls-files', '-coz', '--exclude-standard')).split('\0');
  for (const file of files.filter((path) => path && existsSync(join(ROOT, path))))
    cpSync(join(ROOT, file), repo.at(file));
  repo.commit('The project');
  return repo;
}

async function expectWorkingInstall(bin) {
  const { repo, vault, first } = project();
  repo.commit('Move on', { 'src/app.ts': 'export const app = 2;\n' });
  vault.write({
    'Backlog/a.md': note({ id: 'a', source_commit: first, sources: ['src/app.ts#app'], updated: daysAgo(1) }),
    'Backlog/b.md': note({ id: 'b', status: 'done', updated: daysAgo(1) }),
  });
  const { data } = JSON.parse(await sh(vault, bin, ...AUDIT));
  expect(data).toMatchObject({ stale: [{ id: 'a', impact: 'direct' }], unproven: [{ id: 'b' }] });
  expect(data).toEqual((await built(vault, AUDIT)).data);
  return vault;
}

test(
  'the tarball installs, audits from elsewhere, and is a typed library',
  { timeout: INSTALL_MS },
  async () => {
    const source = await sourceRepo();
    symlinkSync(join(ROOT, 'node_modules'), source.at('node_modules'), 'junction');
    // pre-commit takes all that this prints for the name of the file.
    const printed = await sh(source, 'npm', 'pack');
    expect(printed).toMatch(/^obsx-[\d.]+\.tgz\n$/);
    const tarball = source.at(printed.trim());
    const prefix = new Folder();
    await sh(prefix, 'npm', 'install', '--global', '--offline', '--prefix', prefix.path, tarball);
    const vault = await expectWorkingInstall(prefix.at('bin/obsx'));

    await sh(vault, prefix.at('bin/obsx'), 'install', 'plugin', '--allow-write');
    expect(vault.read('.obsidian/plugins/freshness-guard/main.js')).toBe(source.read('dist/plugin/main.js'));

    const user = new Folder(prefix.at('lib')).write({
      'use.mts': `import { audit, canComplete, type Finding, type Report, type Verdict } from 'obsx';
      const report: Report = await audit({ vault: ${JSON.stringify(vault.path)}, now: '${NOW}' });
      const stale: readonly Finding[] = report.stale;
      const verdict: Verdict = canComplete({ status: 'done' });
      console.log(JSON.stringify([stale.map(({ id }) => id), verdict]));`,
    });
    await sh(
      user,
      process.execPath,
      join(ROOT, 'node_modules/typescript/bin/tsc'),
      '--strict',
      '--module',
      'nodenext',
      'use.mts',
    );
    expect(JSON.parse(await sh(user, process.execPath, 'use.mjs'))).toEqual([
      ['a'],
      { allowed: false, reason: 'completion requires repo evidence', evidence: 'missing' },
    ]);
  },
);

test('a git URL installs and audits from elsewhere', { timeout: INSTALL_MS }, async () => {
  const source = await sourceRepo();
  const user = new Folder().write({ 'package.json': '{}' });
  // From npm 12 on, git URLs have to be allowed.
  user.write({ '.npmrc': 'allow-git=all\n' });
  await sh(user, 'npm', 'install', '--prefer-offline', `git+file://${source.path}`);
  await expectWorkingInstall(user.at('node_modules/.bin/obsx'));
});
