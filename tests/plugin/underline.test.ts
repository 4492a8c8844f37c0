import { expect } from 'vitest';
import { states } from '../helpers/cli';
import { daysAgo, GitRepo } from '../helpers/repo';
import { eventually, item, obsidian, test } from './helpers';

const PATH = 'Backlog/a.md';
const CSV = 'export function toCsv(rows) {\n  return rows.join("\\n");\n}\n';
const BODY =
  'The export is in `src/csv.ts`, see [the code](../src/csv.ts).\n\nFaxes go through src/fax.ts today.\n';

/** A repo that is its own vault. One commit moves a file that three notes name, and the next deletes another. */
function afterMove() {
  const repo = new GitRepo().configure({ documents: ['docs/**'] });
  const written = { last_verified_at: daysAgo(5) };
  repo.commit('Start', {
    'src/csv.ts': CSV,
    'src/fax.ts': 'export const sendFax = 1;\n',
    [PATH]: item('A-1', written, BODY),
    'Backlog/b.md': item('B-2', written, 'Quote commas in src/csv.ts.\n'),
    'docs/export.md': '# Exports\n\nThey live in `src/csv.ts`.\n',
  });
  const move = repo.commit('Move the export', { 'src/csv.ts': null, 'src/export/csv.ts': CSV });
  repo.commit('Drop the fax', { 'src/fax.ts': null });
  return { repo, move };
}

test('the editor underlines wrong words; the card says why, and its repair is an edit that Undo takes back', async () => {
  const { repo, move } = afterMove();
  const original = repo.read(PATH);
  const app = await obsidian(repo);
  const { page } = app;
  await app.call('openNote', PATH);
  await eventually(app.underlined).toEqual(['src/csv.ts', '[the code](../src/csv.ts', 'src/fax.ts']);

  await app.typeOver('The export', 'Our own export');
  await page.locator('.fg-broken').first().hover();
  await app.card.waitFor();
  expect(await app.card.textContent()).toContain(
    `moved to src/export/csv.ts${move.slice(0, 7)}Move the export`,
  );
  await app.card.getByRole('button', { name: 'Repair' }).click();
  const edited = original.replace('The export', 'Our own export');
  await eventually(() => app.call('editorText')).toBe(edited.replace('`src/csv.ts`', '`src/export/csv.ts`'));
  await page.keyboard.press('Control+z');
  expect(await app.call('editorText')).toBe(edited);
  await eventually(app.underlined).toHaveLength(3);

  await page.getByText('[the code]').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Repair' }).click();
  await eventually(() => app.call('editorText')).toContain(
    '`src/csv.ts`, see [the code](../src/export/csv.ts)',
  );
});

test('by keyboard: the next reference, its changes, and Keep, which needs no save to take effect', async () => {
  const app = await obsidian(afterMove().repo);
  const { keyboard } = app.page;
  const goToNext = async () => {
    await app.command('next-reference');
    await app.card.locator('button:focus').waitFor();
  };
  await app.call('openNote', PATH);
  await eventually(app.underlined).toHaveLength(3);
  await app.call('select', 'Faxes');
  await goToNext();
  expect(await app.card.getByRole('button').allTextContents()).toEqual([
    'Keep',
    'Ignore block',
    'Show changes',
  ]);
  for (const key of ['Shift+Tab', 'Enter']) await keyboard.press(key);
  expect(await app.dialog.locator('.fg-cause').first().textContent()).toContain('Drop the fax');
  expect(await app.dialog.getByRole('button', { name: 'Still true' }).count()).toBe(0);
  await keyboard.press('Escape');

  await goToNext();
  expect(await app.card.textContent()).toContain('src/csv.ts moved');
  await keyboard.press('Escape');
  await app.page.locator('.cm-content:focus').waitFor();
  await app.call('select', 'Faxes');
  await goToNext();
  await keyboard.press('Enter');
  await eventually(() => app.call('editorText')).toMatch(/\n<!-- obsx-keep: src\/fax\.ts -->\n$/);
  await eventually(app.underlined).toHaveLength(2);
});

test('the reading view underlines them too, and repairs one in the file', async () => {
  const { repo } = afterMove();
  const original = repo.read(PATH);
  const app = await obsidian(repo);
  await app.call('openNote', PATH);
  await app.call('setMode', 'preview');
  await eventually(app.underlined).toEqual(['src/csv.ts', 'the code', 'src/fax.ts']);

  await app.page.getByRole('link', { name: 'the code' }).press('Enter');
  await app.page.keyboard.press('Enter');
  await eventually(app.underlined).toEqual(['src/csv.ts', 'src/fax.ts']);
  expect(repo.read(PATH)).toBe(original.replace('../src/csv.ts', '../src/export/csv.ts'));
  await app.undo('Repaired');
  await eventually(app.underlined).toHaveLength(3);
  await app.call('unload');
  expect(await app.page.locator('.fg-broken').count()).toBe(0);
});

test('the panel has one row for each commit, with one button; Repair all previews its diff', async () => {
  const { repo } = afterMove();
  const app = await obsidian(repo);
  const rows = app.panel.locator('[data-group="wrong"] .fg-row');
  expect(await rows.locator('.fg-row-name').allTextContents()).toEqual(['Drop the fax', 'Move the export']);
  expect(await app.status.textContent()).toBe('3 urgent');
  expect(await app.group('wrong').locator('.fg-group-count').textContent()).toBe('4');
  await rows.first().click();
  await eventually(() => app.call('activePath')).toBe(PATH);
  expect(await app.call('cursorLine')).toBe(9);
  await app.banner.getByRole('link', { name: 'Line 7' }).first().click();
  expect(await app.call('cursorLine')).toBe(7);
  expect(await app.banner.locator('.fg-id').textContent()).toBe('A-1');
  expect(await app.banner.getByRole('button').allTextContents()).not.toContain('Verify');

  expect(await rows.last().textContent()).toContain('src/csv.ts → src/export/csv.ts');
  await rows.last().locator('.fg-row-name').click();
  expect((await rows.locator('.fg-row-title').allTextContents()).slice(2)).toEqual([
    'A-1Item A-1',
    'B-2Item B-2',
    'Exports',
  ]);
  await app.panel.getByRole('button', { name: 'Repair…' }).click();
  await app.dialog.getByLabel('Exports').uncheck();
  await app.press('Repair 2 notes');
  await app.sees('Repaired 3 references in 2 notes');
  expect(await states(repo)).toEqual({ 'A-1': 'stale', 'B-2': 'fresh', 'docs/export.md': 'stale' });

  await eventually(() => app.status.textContent()).toBe('2 urgent');
  await app.panel.getByRole('button', { name: 'Repair all' }).click();
  await app.sees('History shows no successor for 1 other');
  expect(await app.dialog.locator('.is-added').textContent()).toContain('They live in `src/export/csv.ts`.');
  await app.press('Repair 1 note');
  await eventually(() => rows.locator('.fg-row-name').allTextContents()).toEqual(['Drop the fax']);
  expect(repo.read('docs/export.md')).toBe('# Exports\n\nThey live in `src/export/csv.ts`.\n');
});
