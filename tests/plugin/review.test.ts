import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { obsx } from '../helpers/cli';
import { NOW, project } from '../helpers/repo';
import { eventually, obsidian, test } from './helpers';

const PATH = 'docs/login.md';
const auth = (minutes) => `export const limits = {\n  idle: ${minutes},\n  tries: 5,\n};\n`;
const FORM = 'export const form = ["name", "password"];\n';
const TEXT = `# Login

A session ends after half an hour
without a click.

- Five wrong tries lock the account.
- The form is in \`src/form.ts\`.
`;
const quote = (path, text) => [{ path, quote: text }];
const ROWS = [
  { line: 1, verdict: 'no_claim' },
  { line: 3, verdict: 'holds', evidence: quote('src/auth.ts', 'idle: 30,') },
  { line: 6, verdict: 'holds', evidence: quote('src/auth.ts', 'tries: 5,') },
  { line: 7, verdict: 'holds', evidence: quote('src/form.ts', 'export const form') },
];

function manual() {
  const { vault, repo } = project({ 'src/auth.ts': auth(30), 'src/form.ts': FORM });
  vault.configure({ repos: { erp: '../erp' }, documents: ['docs/**'] }).write({ [PATH]: TEXT });
  const record = async (rows) => {
    const input = rows.map((row) => JSON.stringify({ path: PATH, ...row })).join('\n');
    const args = ['--now', NOW, 'review', '--record', '-', '--allow-write'];
    expect((await obsx(vault, args, { input })).code).toBe(0);
  };
  return { vault, repo, record };
}

test('a reviewed note shows how much of it has evidence, and a block its own on request', async () => {
  const { vault, record } = manual();
  const app = await obsidian(vault);
  await app.open(PATH);
  expect(await app.call('command', 'block-evidence')).toBe(false);
  await record(ROWS.slice(0, 3));
  await app.banner.getByText('Evidence for 2 of 4 blocks (1 unreviewed, 1 with no claim)').waitFor();
  await app.banner.getByRole('button', { name: 'Show evidence' }).click();
  await eventually(() => app.dialog.locator('summary .fg-state').allTextContents()).toEqual([
    'No claim',
    'Holds',
    'Holds',
    'Unreviewed',
  ]);
  await app.press('Close');

  await app.call('select', 'Five wrong');
  await app.command('block-evidence');
  await eventually(() => app.dialog.locator('.fg-evidence').allInnerTexts()).toEqual([
    expect.stringMatching(/^A quote from src\/auth.ts:3\s+tries: 5,$/),
  ]);
});

test('a reopened block is marked and listed, and Still true speaks only of the diff that was shown', async () => {
  const { vault, repo, record } = manual();
  await record(ROWS);
  repo.commit('Shorten sessions', { 'src/auth.ts': auth(29) });
  const app = await obsidian(vault);
  expect([await app.rows('reopened'), await app.status.textContent()]).toEqual([[PATH], 'Nothing urgent']);
  await app.open(PATH);
  await eventually(app.underlined).toEqual(['A session ends after half an hour', 'without a click.']);
  expect(await app.banner.getByRole('button').allTextContents()).not.toContain('Verify');
  await app.openCard('without a click.', 'Shorten sessions');
  expect(await app.card.locator('.fg-block-words').textContent()).toContain('half an hour');
  expect(await app.card.locator('.is-removed, .is-added').allTextContents()).toEqual([
    expect.stringContaining('idle: 30'),
    expect.stringContaining('idle: 29'),
  ]);

  repo.write({ 'src/auth.ts': auth(31) });
  await app.pressInCard('Still true');
  await app.sees('nothing was written');
  await app.row(PATH).getByRole('button', { name: 'Read' }).click();
  await app.dialog.locator('.is-added', { hasText: 'idle: 31' }).waitFor();
  await app.press('Still true');
  await app.sees('All fresh');
  expect(vault.read(PATH)).toBe(TEXT);

  await app.undo('The block holds');
  await eventually(() => app.rows('reopened')).toEqual([PATH]);
});

test('a false block is urgent, is marked in the reading view, and its card leads to its line', async () => {
  const { vault, record } = manual();
  await record([{ ...ROWS[2], verdict: 'false', why: 'The sixth try locks it.' }]);
  const app = await obsidian(vault);
  expect(await app.status.textContent()).toBe('1 urgent');
  expect(await app.row(PATH).textContent()).toContain('The sixth try locks it.');
  await app.open(PATH, 'preview');
  await eventually(app.underlined).toEqual(['Five wrong tries lock the account.']);
  await app.openCard('Five wrong tries', 'The reader wrote: The sixth try locks it.');
  await app.pressInCard('Go to line 6');
  await app.page.locator('.cm-content:focus').waitFor();
  expect(await app.call('cursorLine')).toBe(6);

  await app.typeOver('Five', 'Six');
  await eventually(() => app.rows('reopened')).toEqual([PATH]);
  await app.openCard('Six wrong tries', 'edited after a reader found it false');
  await app.pressInCard('Still true');
  await app.sees('All fresh');
});

test('a repair in the editor keeps the verdict on its block', async () => {
  const { vault, repo, record } = manual();
  await record(ROWS);
  repo.commit('Move the form', { 'src/form.ts': null, 'ui/form.ts': FORM });
  const app = await obsidian(vault);
  await app.open(PATH);
  await app.openCard('src/form.ts', 'moved');
  await app.pressInCard('Repair');
  await eventually(() => vault.read(PATH)).toContain('ui/form.ts');
  await app.sees('All fresh');
  expect(await app.banner.textContent()).toContain('Evidence for 3 of 4 blocks');
});

test("an agent in the repo can record its verdicts with the brief's own command and ids", async () => {
  const { vault, repo } = manual();
  const app = await obsidian(vault);
  await app.open(PATH);
  await app.command('copy-brief');
  await app.sees('The brief for 4 blocks is copied');
  const brief = await app.page.evaluate(() => globalThis.navigator.clipboard.readText());
  const [, command] = /^obsx (review .*) <</m.exec(brief);
  const words = execFileSync('sh', ['-c', `printf '%s\\0' ${command}`], { encoding: 'utf8' }).split('\0');
  const [, id] = /^\[(\w+)\] 3-4/m.exec(brief);
  const input = JSON.stringify({ id, verdict: 'holds', evidence: ROWS[1].evidence });
  expect((await obsx(repo, words.slice(0, -1), { input })).code).toBe(0);
  await app.sees('Evidence for 1 of 4 blocks');
});
