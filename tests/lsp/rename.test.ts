import { mkdirSync, renameSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { planRename } from '../../shared/engine/project/rename';
import { openWorkspace } from '../../cli/open-workspace';
import { replaceSpans } from '../../shared/document/markdown/span';
import { uriOf } from '../helpers/editor.mjs';
import { note, project } from '../helpers/repo';
import { GUIDE, ORDERS, shop, startEditor, underlined } from './helpers';

/** Renames as an editor does: it asks, applies the edit, and then moves the file. Gives the edited texts. */
async function rename(editor, repo, from, to) {
  const files = [{ oldUri: uriOf(repo.at(from)), newUri: uriOf(repo.at(to)) }];
  const edit = await editor.request('workspace/willRenameFiles', { files });
  await editor.applyEdit(edit ?? {});
  mkdirSync(dirname(repo.at(to)), { recursive: true });
  renameSync(repo.at(from), repo.at(to));
  await editor.notify('workspace/didRenameFiles', { files });
  const edited = (edit?.documentChanges ?? []).map(({ textDocument }) => fileURLToPath(textDocument.uri));
  return Object.fromEntries(edited.map((file) => [relative(repo.path, file), editor.text(file)]));
}

/** The same edits, straight from the core. */
async function planned(repo, from, to) {
  const workspace = await openWorkspace(repo.path, {}, { cwd: repo.path, env: { OBSX_NO_CACHE: '1' } });
  const plans = await planRename(workspace, [{ from: repo.at(from), to: repo.at(to) }], new Map());
  return Object.fromEntries(
    plans.map(({ file, text, edits }) => [relative(repo.path, file), replaceSpans(text, edits)]),
  );
}

test('renaming a file repairs the live documents that cite it, open or not, and no record', async () => {
  const { repo, guide } = shop({
    'docs/flow.md': '\uFEFF🎉 See [orders.ts](../src/orders.ts#L2).\r\n\r\nOr `orders.ts`.\r\n',
    'CHANGELOG.md': GUIDE,
  });
  const editor = await startEditor(repo);
  await editor.open(guide);
  await editor.type(guide, 'Not saved yet.\n\n', 0);
  expect(await rename(editor, repo, 'src/orders.ts', 'src/shop/sales.ts')).toEqual({
    'AGENTS.md': `Not saved yet.\n\n${GUIDE.replace('orders.ts', 'shop/sales.ts')}`,
    'docs/flow.md': '🎉 See [sales.ts](../src/shop/sales.ts#L2).\r\n\r\nOr `sales.ts`.\r\n',
  });
  await editor.type(guide, '\n[Old](src/orders.ts)\n');
  await underlined(editor, guide, 'src/orders.ts');
});

test('it needs no open document, and a rename that no document cites has no edit', async () => {
  const { repo } = shop({ 'src/other.ts': 'export const other = 1;\n' });
  const editor = await startEditor(repo);
  expect(await rename(editor, repo, 'src/other.ts', 'src/else.ts')).toEqual({});
  expect(await rename(editor, repo, 'src', 'lib')).toEqual({ 'AGENTS.md': GUIDE.replace('src/', 'lib/') });
});

test('an open note of a vault outside the repo is repaired too', async () => {
  const { repo, vault, first } = project({ 'src/orders.ts': ORDERS });
  vault.write({ 'Backlog/a.md': note({ status: 'ready', source_commit: `"${first}"` }, GUIDE) });
  const editor = await startEditor(repo);
  await editor.open(vault.at('Backlog/a.md'));
  const edited = await rename(editor, repo, 'src/orders.ts', 'src/sales.ts');
  expect(edited).toEqual({
    '../vault/Backlog/a.md': vault.read('Backlog/a.md').replace('orders.ts', 'sales.ts'),
  });
});

test('a document that moves keeps its own links, and those within a moved folder stay as they are', async () => {
  const { repo } = shop({
    'README.md': 'Read [the flow](docs/flow.md#steps), in `docs/`.\n',
    'docs/README.md': '# Docs\n',
    'docs/flow.md':
      '# Steps\n\n[Up](../README.md), [beside](./README.md), [code](../src/), [dead](../none.md).\n',
  });
  expect((await planned(repo, 'docs', 'site/pages'))['README.md']).toContain('in `site/pages/`');
  expect(await planned(repo, 'docs', 'site/my pages')).toEqual({
    'README.md': 'Read [the flow](site/my%20pages/flow.md#steps), in `site/my pages/`.\n',
    'docs/flow.md':
      '# Steps\n\n[Up](../../README.md), [beside](./README.md), [code](../../src/), [dead](../none.md).\n',
  });
  const moved = await planned(repo, 'docs/flow.md', 'flow.md');
  expect(moved['docs/flow.md']).toContain('[Up](README.md), [beside](./docs/README.md), [code](src/)');
});

test.for(['src/my orders.ts', 'src/old code/orders.ts', 'old code/orders.ts'])(
  'a code span follows its file to %s, and a command, which would need quotes, stays',
  async (to) => {
    const text = 'See `src/orders.ts`.\n';
    const { repo } = shop({ 'AGENTS.md': text, 'README.md': 'Run `node src/orders.ts`.\n' });
    const edited = await planned(repo, 'src/orders.ts', to);
    expect(edited).toEqual({ 'AGENTS.md': text.replace('src/orders.ts', to) });
    repo.commit('Move the orders', { ...edited, 'src/orders.ts': null, [to]: ORDERS });
    const editor = await startEditor(repo);
    await editor.open(repo.at('AGENTS.md'));
    expect(await editor.diagnostics(repo.at('AGENTS.md'))).toEqual([]);
  },
);

test('what history could only guess is known: an empty file, a copy, an edited file and a new one', async () => {
  const text = 'See `pkg/__init__.py`, `src/orders.ts` and `src/gone.ts`.\n';
  const { repo } = shop({
    'AGENTS.md': text,
    'pkg/__init__.py': '',
    'src/copy.ts': ORDERS,
    'src/gone.ts': 'a;\n',
  });
  repo.write({ 'src/orders.ts': 'export const allNew = 1;\n', 'src/gone.ts': null, 'src/fresh.ts': 'b;\n' });
  repo.write({ 'docs/new.md': 'See `src/fresh.ts` and [it](../src/fresh.ts).\n' }).git('add', 'docs');
  for (const [from, to] of [
    ['pkg/__init__.py', 'core/__init__.py'],
    ['src/orders.ts', 'src/sales.py'],
  ])
    expect(await planned(repo, from, to)).toEqual({ 'AGENTS.md': text.replace(from, to) });
  expect(await planned(repo, 'src/fresh.ts', 'src/crisp.ts')).toEqual({
    'docs/new.md': 'See `src/crisp.ts` and [it](../src/crisp.ts).\n',
  });
  expect(await planned(repo, 'src/orders.ts', '../elsewhere.ts')).toEqual({});
});
