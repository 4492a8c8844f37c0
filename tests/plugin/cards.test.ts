import { statSync, utimesSync } from 'node:fs';
import { expect } from 'vitest';
import { findings } from '../helpers/cli';
import { daysAgo, GitRepo, project } from '../helpers/repo';
import { eventually, item, obsidian, test } from './helpers';

const PATH = 'Backlog/a.md';
const CSV = 'export function toCsv(rows) {\n  return rows.join("\\n");\n}\n';
const GONE = ['src/fax.ts', 'src/telex.ts', 'src/pager.ts'];
const OUTDATED = 'changed meanwhile, so nothing was written';

/** A repo that is its own vault. After the note was written, one file moved and three went. */
function withNote(body, path = PATH) {
  const repo = new GitRepo().configure(path === PATH ? {} : { documents: ['docs/**'] });
  repo.commit('Start', {
    'src/csv.ts': CSV,
    ...Object.fromEntries(GONE.map((file, index) => [file, `export const send${index} = '${file}';\n`])),
    [path]: path === PATH ? item('A-1', { last_verified_at: daysAgo(5) }, body) : body,
  });
  repo.commit('Move the export', { 'src/csv.ts': null, 'src/export/csv.ts': CSV });
  repo.commit('Drop old channels', Object.fromEntries(GONE.map((file) => [file, null])));
  return repo;
}

test.for(['source', 'preview'])('in %s mode, a card repairs only what it showed', async (mode) => {
  const repo = withNote('The export is in `src/csv.ts`.\n');
  const original = repo.read(PATH);
  const app = await obsidian(repo);
  await app.open(PATH, mode);
  await app.openCard('src/csv.ts');
  repo.commit('Move it again', { 'src/export/csv.ts': null, 'lib/csv.ts': CSV });
  await app.pressInCard('Repair');
  await app.sees(OUTDATED);
  expect(await app.call('editorText')).toBe(original);

  await app.panel.getByText('Move it again').or(app.panel.getByText('lib/csv.ts')).first().waitFor();
  await app.openCard('src/csv.ts', 'lib/csv.ts');
  await app.pressInCard('Repair');
  await eventually(() => app.call('editorText')).toBe(original.replace('src/csv.ts', 'lib/csv.ts'));
});

test('a card finds its line after an outside edit, and says so when the line is gone', async () => {
  const repo = withNote('The export is in `src/csv.ts`.\n\nFaxes go through `src/fax.ts`.\n');
  const app = await obsidian(repo);
  const editOutside = async (from, to) => {
    repo.write({ [PATH]: repo.read(PATH).replace(from, to) });
    await eventually(() => app.call('editorText')).toBe(repo.read(PATH));
  };
  await app.open(PATH);
  await app.openCard('src/csv.ts');
  await editOutside('The export', 'A new start.\n\nThe export');
  await app.pressInCard('Repair');
  await eventually(() => repo.read(PATH)).toContain('start.\n\nThe export is in `src/export/csv.ts`.');

  await app.openCard('src/fax.ts');
  await editOutside('`src/fax.ts`', 'nothing');
  await app.pressInCard('Keep');
  await app.sees(OUTDATED);
  expect(await app.call('editorText')).not.toContain('obsx-keep');
});

test('typing right after a repair by keyboard overwrites nothing, and quick Keeps add one comment each', async () => {
  const repo = withNote(`See src/csv.ts\n\n${GONE.map((file) => `- It calls \`${file}\`.\n`).join('')}`);
  const app = await obsidian(repo);
  const pressFirstButton = async () => {
    await app.command('next-reference');
    await app.card.locator('button:focus').waitFor();
    await app.page.keyboard.press('Enter');
  };
  await app.open(PATH);
  await eventually(app.underlined).toHaveLength(4);
  await pressFirstButton();
  await app.page.keyboard.type(' first');
  await eventually(() => app.call('editorText')).toContain('See src/export/csv.ts first\n');

  await eventually(app.underlined).toEqual(GONE);
  for (let count = 0; count < GONE.length; count++) await pressFirstButton();
  expect(await app.call('command', 'next-reference')).toBe(false);
  await app.sees('All fresh');
  expect(repo.read(PATH).match(/(?<=obsx-keep: )\S+/g)).toEqual(GONE);
});

test('the comments of Keep and Ignore are hidden in the reading view, and leave its lists and tables whole', async () => {
  const repo = withNote(
    'It calls `src/fax.ts`.\n\n1. First\n2. Then `src/telex.ts`\n\n| File |\n|---|\n| `src/pager.ts` |\n\nSee `src/csv.ts`.\n',
  );
  const app = await obsidian(repo);
  const page = app.page.locator('.markdown-reading-view');
  const rendered = async () => [await page.innerText(), await page.locator('p, ol, li, tr').count()];
  await app.open(PATH, 'preview');
  const before = await rendered();
  for (const [file, button] of [...GONE.map((one) => [one, 'Ignore block']), ['src/csv.ts', 'Keep']]) {
    await app.openCard(file);
    await app.pressInCard(button);
    await eventually(app.underlined).not.toContain(file);
  }
  await app.sees('All fresh');
  expect(repo.read(PATH).match(/<!-- obsx-/g)).toHaveLength(4);
  expect(await rendered()).toEqual(before);
});

test('the reading view underlines a link whose target is defined elsewhere, and repairs the definition', async () => {
  const repo = withNote('Read [the export][csv] first.\n\n[csv]: ../src/csv.ts\n');
  const app = await obsidian(repo);
  await app.open(PATH, 'preview');
  await app.openCard('the export');
  await app.pressInCard('Repair');
  await eventually(() => repo.read(PATH)).toContain('[csv]: ../src/export/csv.ts\n');
  await eventually(app.underlined).toEqual([]);
});

test('a likely reference is quieter, folded and not urgent, and its folder can be marked as a record', async () => {
  const path = 'docs/team/tips.md';
  const repo = withNote('# Tips\n\nDo not edit `src/csv.ts`.\n', path);
  const app = await obsidian(repo);
  expect(await app.status.textContent()).toBe('Nothing urgent');
  expect(await app.group('likely').getAttribute('aria-expanded')).toBe('false');
  expect(await app.call('command', 'repair-all')).toBe(false);
  await app.open(path);
  expect(await app.banner.textContent()).toContain('1 possibly wrong line');
  await app.openCard('src/csv.ts', 'It may be meant. Its sentence denies or forbids it');
  const styleOf = (element) => globalThis.getComputedStyle(element).textDecorationStyle;
  expect(await app.page.locator('.fg-broken').evaluate(styleOf)).toBe('dotted');

  await app.pressInCard('Mark as a record…');
  await app.dialog.getByLabel('Record').selectOption({ label: 'The folder docs/team (1 note)' });
  await app.press('Mark as a record');
  await app.sees('All fresh');
  expect(JSON.parse(repo.read('.obsx/config.json')).records).toEqual(['docs/team/**']);
  await eventually(app.underlined).toEqual([]);

  await app.undo('no longer checked');
  await app.banner.getByRole('button', { name: 'Verify' }).click();
  await app.sees('All fresh');
  expect(repo.read(path)).toContain('settled_references');
});

test('in a vault outside git, mending one line of an undated note leaves the others marked, and the note as old', async () => {
  const files = Object.fromEntries(GONE.map((file) => [file, `export const from = '${file}';\n`]));
  const { vault, repo } = project({ ...files, 'src/csv.ts': CSV });
  repo.commit('Tidy up', { 'src/csv.ts': null, 'lib/csv.ts': CSV, 'src/fax.ts': null, 'src/telex.ts': null });
  const body = 'Start\n\nFix `src/csv.ts`.\n\nFix `src/fax.ts`.\n\nFix `src/telex.ts`.\n';
  vault.write({ [PATH]: item('A', { last_verified_at: undefined }, body) });
  utimesSync(vault.at(PATH), new Date(daysAgo(30)), new Date(daysAgo(30)));
  const app = await obsidian(vault);
  await app.open(PATH, 'preview');
  await app.banner.getByRole('button', { name: 'Repair' }).click();
  await eventually(app.underlined).toEqual(['src/fax.ts', 'src/telex.ts']);
  await app.openCard('src/fax.ts');
  await app.pressInCard('Keep');
  await eventually(app.underlined).toEqual(['src/telex.ts']);
  expect(statSync(vault.at(PATH)).mtimeMs).toBeLessThan(Date.parse(daysAgo(29)));
  expect((await findings(vault)).A.codes).toContain('too_old');

  await app.call('setMode', 'source');
  await app.typeOver('Start', 'Begin');
  await app.command('audit');
  await app.sees('1 note: 1 stale (1 urgent)');
  expect(await app.underlined()).toEqual(['src/telex.ts']);
});
