import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../helpers/cli';
import { watchGit } from '../helpers/fake-git';
import { shop, startEditor } from './helpers';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');

test('VS Code is told to keep the extension off in an untrusted workspace', () => {
  const { capabilities } = JSON.parse(read('editors/vscode/package.json'));
  expect(capabilities.untrustedWorkspaces.supported).toBe(false);
});

test('the release packages the extension, and attaches it', () => {
  expect(read('.github/workflows/release-plugin.yml')).toMatch(
    /npm run vsix\n[^]*gh release create[^]*\.vsix/,
  );
});

test('the server starts no git until it is given a document', async () => {
  const { repo, guide } = shop();
  const git = watchGit();
  const editor = await startEditor(repo);
  await editor.request('textDocument/hover', {
    textDocument: { uri: 'untitled:1' },
    position: { line: 0, character: 0 },
  });
  expect(git.takeQuestions()).toEqual([]);
  await editor.open(guide);
  await editor.diagnostics(guide);
  expect(git.takeQuestions()).not.toEqual([]);
});
