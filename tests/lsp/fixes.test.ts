import { expect, test } from 'vitest';
import { GUIDE, moveOrders, ORDERS, shop, startEditor, underlined } from './helpers';

async function afterMove(files = {}, options = {}, version = 1) {
  const { repo, guide } = shop(files);
  const sha = moveOrders(repo, 'Move `it` to [here](https://example.com)');
  const editor = await startEditor(repo, options);
  await editor.open(guide, { version });
  await editor.diagnostics(guide);
  return { repo, guide, editor, sha };
}

const titled = (actions, start) => actions.find(({ title }) => title.startsWith(start));

test.each([
  ['Repair', GUIDE.replace('src/orders.ts', 'src/shop/sales.ts')],
  ['Keep', `${GUIDE}\n<!-- obsx-keep: src/orders.ts -->\n`],
  ['Ignore', GUIDE.replace('Start', '<!-- obsx-ignore -->\nStart')],
])('%s settles the line, and writes no file', async (start, expected) => {
  const { repo, guide, editor } = await afterMove();
  const actions = await editor.actionsAt(guide, 'Start');
  expect(actions.map(({ title, isPreferred }) => [title, isPreferred])).toEqual([
    ['Repair: src/shop/sales.ts', true],
    ['Keep src/orders.ts in this file', undefined],
    ['Ignore this block', undefined],
  ]);
  await editor.run(titled(actions, start));
  expect(editor.text(guide)).toBe(expected);
  expect(await editor.diagnostics(guide)).toEqual([]);
  expect(repo.isClean).toBe(true);
});

test('a guess is offered, and is neither preferred nor part of the repair of a whole file', async () => {
  const text = 'See `src/orders.ts`, [it](src/orders.ts#L1) and `lib/tax.ts`.\n';
  const { repo, guide } = shop({ 'AGENTS.md': text, 'lib/tax.ts': 'export const rate = 19;\n' });
  moveOrders(repo);
  repo.commit('Write the tax anew', { 'lib/tax.ts': null, 'money/tax.ts': 'export class Levy {}\n' });
  const editor = await startEditor(repo);
  await editor.open(guide);
  const [all, ...others] = await editor.actionsAt(guide, 'See', ['source.fixAll']);
  expect([all.title, others]).toEqual(['Repair 2 references in this file', []]);
  await editor.run(all);
  await underlined(editor, guide, 'lib/tax.ts');
  const [guess] = await editor.actionsAt(guide, 'lib/tax.ts');
  expect([guess.title, guess.isPreferred]).toEqual(['Take the guess: money/tax.ts', undefined]);
  await editor.run(guess);
  expect(editor.text(guide)).toBe(
    'See `src/shop/sales.ts`, [it](src/shop/sales.ts#L1) and `money/tax.ts`.\n',
  );
});

test('a fix names the version that it is for, which is that of the newest text', async () => {
  const { guide, editor } = await afterMove();
  await editor.type(guide, 'A new first line.\n\n', 0);
  const [repair] = await editor.actionsAt(guide, 'src/orders.ts');
  expect(repair.edit.documentChanges).toMatchObject([
    { textDocument: { version: 2 }, edits: [{ range: { start: { line: 4 } } }] },
  ]);
});

test.each([
  ['takes no versions', { capabilities: { workspace: { applyEdit: true } } }, 1],
  ['says that it overlooks them', { options: { fixesAsCommands: true } }, 1],
  ['counts from version 0', {}, 0],
])('for an editor that %s, the server refuses an outdated fix', async (_name, options, version) => {
  const { guide, editor } = await afterMove({}, options, version);
  const [outdated] = await editor.actionsAt(guide, 'src/orders.ts');
  await editor.type(guide, 'New. ', GUIDE.indexOf('Start'));
  const typed = editor.text(guide);
  await editor.run(outdated);
  expect([editor.text(guide), editor.messages]).toEqual([typed, [expect.stringContaining('has changed')]]);
  await editor.run((await editor.actionsAt(guide, 'src/orders.ts'))[0]);
  expect(editor.text(guide)).toBe(typed.replace('src/orders.ts', 'src/shop/sales.ts'));
});

test("a hover gives the cause, and the commit's subject stays text", async () => {
  const { guide, editor, sha } = await afterMove({ 'src/other.ts': ORDERS.toUpperCase() });
  expect(await editor.hoverAt(guide, 'Start')).toBeNull();
  expect(await editor.hoverAt(guide, 'orders.ts')).toBe(
    `\`src/orders.ts\` was broken on 2026-03-11 by \`\` ${sha.slice(0, 7)} (Move \`it\` to [here](https://example.com)) \`\`.` +
      '\n\nIt is now `src/shop/sales.ts`.',
  );
});
