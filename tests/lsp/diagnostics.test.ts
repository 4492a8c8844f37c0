import { renameSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { watchGit } from '../helpers/fake-git';
import { Folder, note, project } from '../helpers/repo';
import { GUIDE, moveOrders, ORDERS, shop, startEditor, underlined } from './helpers';

test('a commit underlines a line unasked and names its cause, and a checkout takes that back', async () => {
  const { repo, guide } = shop();
  const editor = await startEditor(repo);
  await editor.open(guide);
  await underlined(editor, guide);
  const sha = moveOrders(repo).slice(0, 7);
  const [found] = await editor.diagnostics(guide, ([one]) => one?.message.includes(sha));
  expect(found).toMatchObject({
    text: 'src/orders.ts',
    severity: 1,
    source: 'obsx',
    code: 'cited_path_gone',
  });
  expect(found.message).toBe(`src/orders.ts moved to src/shop/sales.ts; broken by ${sha} (Move the orders)`);
  repo.git('checkout', '-q', 'HEAD~');
  await underlined(editor, guide);
  expect(await editor.stop()).toBe(0);
});

test('what is only likely is a warning, whose repair is offered and not preferred', async () => {
  const { repo, guide } = shop({ 'AGENTS.md': 'Do not edit `src/orders.ts`.\n' });
  moveOrders(repo);
  const editor = await startEditor(repo);
  await editor.open(guide);
  expect(await underlined(editor, guide, 'src/orders.ts')).toMatchObject([{ severity: 2 }]);
  expect(await editor.hoverAt(guide, 'orders')).toContain('Its sentence denies or forbids it.');
  expect((await editor.actionsAt(guide, 'orders'))[0]).toMatchObject({ isPreferred: false });
  expect(await editor.actionsAt(guide, 'orders', ['source.fixAll'])).toEqual([]);
});

test('they follow code that another program saves, also in a folder that is new', async () => {
  const { repo, guide } = shop();
  const editor = await startEditor(repo);
  await editor.open(guide);
  await underlined(editor, guide);
  repo.write({ 'src/orders.tmp': ORDERS.replace(/export function saveOrders[^]*/, '') });
  renameSync(repo.at('src/orders.tmp'), repo.at('src/orders.ts'));
  const [found] = await underlined(editor, guide, 'saveOrders');
  expect(found.message).toContain('broken by changes that are not committed');
  repo.write({ 'lib/deep/save.ts': 'export function saveOrders() {}\n' });
  await underlined(editor, guide);
  repo.write({ 'lib/deep/save.ts': '\n' });
  await underlined(editor, guide, 'saveOrders');
  repo.write({ src: null });
  await underlined(editor, guide, 'src/orders.ts', 'saveOrders');
});

test('they follow the typed text, and no keystroke starts git', async () => {
  const { repo, guide } = shop({ '.gitignore': 'dist/\n' });
  moveOrders(repo);
  const git = watchGit();
  const editor = await startEditor(repo);
  await editor.open(guide);
  await underlined(editor, guide, 'src/orders.ts');
  // The first edit waits for the server to finish getting ready.
  await editor.type(guide, '\n');
  await editor.diagnostics(guide);
  expect(git.takeQuestions()).not.toEqual([]);
  for (const key of 'Use `loadOrders`, `newName`, [a](./dist/a.md) and [b](./docs/b.md).') {
    await editor.type(guide, key);
    await editor.diagnostics(guide);
  }
  await underlined(editor, guide, 'src/orders.ts', './docs/b.md');
  expect(git.takeQuestions()).toEqual([]);
  await editor.close(guide);
  await underlined(editor, guide);
});

test.each([
  ['emoji', '# Guide\n\n👩‍💻 é 🎉 `src/orders.ts`\n', { line: 2, character: 12 }],
  ['CRLF', '# Guide\r\n\r\n- One\r\n- See `src/orders.ts`\r\n', { line: 3, character: 7 }],
  ['a byte order mark', '\uFEFFSee `src/orders.ts`\n', { line: 0, character: 6 }],
])('columns are right with %s, and so is the repair', async (_name, text, start) => {
  const { repo, guide } = shop({ 'AGENTS.md': text });
  moveOrders(repo);
  const editor = await startEditor(repo);
  await editor.open(guide);
  expect((await underlined(editor, guide, 'src/orders.ts'))[0].range.start).toEqual(start);
  await editor.run((await editor.actionsAt(guide, 'src/orders.ts'))[0]);
  expect(editor.text(guide)).toBe(text.replace('src/orders.ts', 'src/shop/sales.ts'));
});

test('each document is held against its own repo, whatever folder the server started in', async () => {
  const [one, other] = [shop(), shop()];
  const { repo, vault, first } = project({ 'src/orders.ts': ORDERS });
  vault.write({ 'Backlog/a.md': note({ status: 'ready', source_commit: `"${first}"` }, GUIDE) });
  symlinkSync(one.repo.path, vault.at('../linked'));
  const [linked, task] = [vault.at('../linked/AGENTS.md'), vault.at('Backlog/a.md')];
  const editor = await startEditor(new Folder());
  for (const file of [linked, other.guide, task]) await editor.open(file);
  for (const file of [linked, other.guide, task]) await underlined(editor, file);
  moveOrders(one.repo);
  moveOrders(repo);
  await underlined(editor, linked, 'src/orders.ts');
  await underlined(editor, task, 'src/orders.ts');
  await underlined(editor, other.guide);
  expect(editor.messages).toEqual([]);
});

test('a project that slept sees what happened meanwhile', async () => {
  const { repo, guide } = shop();
  const editor = await startEditor(repo);
  await editor.open(guide);
  await underlined(editor, guide);
  await editor.close(guide);
  await underlined(editor, guide);
  repo.write({ 'src/orders.ts': null });
  await editor.open(guide);
  await underlined(editor, guide, 'src/orders.ts', 'saveOrders');
});

test('a record, a text that was never saved, and what is no Markdown get no underline', async () => {
  const { repo } = shop({ 'CHANGELOG.md': GUIDE });
  moveOrders(repo);
  const editor = await startEditor(repo);
  const textDocument = { uri: 'untitled:Untitled-1', languageId: 'markdown', version: 1, text: GUIDE };
  await editor.notify('textDocument/didOpen', { textDocument });
  await editor.open(repo.at('src/shop/sales.ts'));
  await editor.open(repo.at('CHANGELOG.md'));
  await editor.open(repo.at('new/page.md'), { text: '[Gone](gone.md)\n' });
  expect(await editor.diagnostics(repo.at('CHANGELOG.md'))).toEqual([]);
  expect(await editor.diagnostics(repo.at('new/page.md'))).toEqual([]);
  expect(await editor.actionsAt(repo.at('src/shop/sales.ts'), 'loadOrders')).toEqual([]);
  repo.write({ 'new/page.md': '[Gone](gone.md)\n' });
  await underlined(editor, repo.at('new/page.md'), 'gone.md');
  expect(editor.messages).toEqual([]);
});

async function typeThrice(editor, file) {
  for (const words of ['One. ', 'Two. ', 'Three. ']) {
    await editor.type(file, words);
    await editor.diagnostics(file);
  }
}

test('outside any repo, links are checked, and one message says that the rest is not', async () => {
  const folder = new Folder().write({ 'a.md': `${GUIDE}\n[Next](b.md)\n` });
  const editor = await startEditor(folder);
  await editor.open(folder.at('a.md'));
  await underlined(editor, folder.at('a.md'), 'b.md');
  await typeThrice(editor, folder.at('a.md'));
  expect(editor.messages).toEqual([expect.stringContaining('there is no repo to check it against')]);
});

test('without git, one message says so', async () => {
  const { repo, guide } = shop({ 'README.md': GUIDE });
  const editor = await startEditor(repo, { env: { PATH: new Folder().path } });
  await editor.open(guide);
  await editor.open(repo.at('README.md'));
  await typeThrice(editor, guide);
  expect(editor.messages).toEqual([expect.stringMatching(/Not everything could be checked: git /)]);
});

test('broken settings get one message, and the checks resume when they are mended', async () => {
  const { repo, guide } = shop({ '.obsx/config.json': '{"maxAgeDays": "soon"}' });
  moveOrders(repo);
  const editor = await startEditor(repo);
  await editor.open(guide);
  await typeThrice(editor, guide);
  expect(editor.messages).toEqual([expect.stringMatching(/Nothing could be checked: .*maxAgeDays/)]);
  repo.configure({});
  await underlined(editor, guide, 'src/orders.ts');
  repo.configure({ keep: ['src/orders.ts'] });
  await underlined(editor, guide);
  expect(editor.messages).toHaveLength(1);
});
