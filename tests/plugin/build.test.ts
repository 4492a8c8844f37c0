import { readdirSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ROOT } from '../helpers/cli';
import { Folder } from '../helpers/repo';

const root = new Folder(ROOT);
const json = (path) => JSON.parse(root.read(path));

test('the build gives the four files of a release, with main.js within 2.5 MB', () => {
  expect(readdirSync(root.at('dist/plugin'))).toEqual([
    'main.js',
    'manifest.json',
    'styles.css',
    'versions.json',
  ]);
  expect(statSync(root.at('dist/plugin/main.js')).size).toBeLessThanOrEqual(2_500_000);
});

test('main.js carries the licences of what it bundles, and leaves CodeMirror to Obsidian', () => {
  const source = root.read('dist/plugin/main.js');
  const notices = source.slice(source.lastIndexOf('/*!\nFreshness Guard'));
  const { devDependencies } = json('package.json');
  for (const name of ['gray-matter', 'simple-git', 'zod', 'web-tree-sitter', '@vscode/tree-sitter-wasm'])
    expect(notices).toContain(`\n${name} ${devDependencies[name]} (MIT)`);
  expect(notices).toContain(root.read('node_modules/zod/LICENSE').trim());
  expect(notices).not.toContain('@codemirror');
});

test("the manifest keeps the community directory's rules, and the package's version", () => {
  const { id, description, version, minAppVersion, isDesktopOnly } = json('dist/plugin/manifest.json');
  expect(id).not.toMatch(/obsidian|plugin$/);
  expect(description).toMatch(/^.{1,249}\.$/);
  expect(isDesktopOnly).toBe(true);
  expect(version).toBe(json('package.json').version);
  expect(json('dist/plugin/versions.json')[version]).toBe(minAppVersion);
});

test('the sample vault has the plugin in place and switched on', () => {
  const [id] = json('test-vault/.obsidian/community-plugins.json');
  expect(json(`test-vault/.obsidian/plugins/${id}/manifest.json`).id).toBe(id);
  expect(root.read(`test-vault/.obsidian/plugins/${id}/main.js`) === root.read('dist/plugin/main.js')).toBe(
    true,
  );
});
