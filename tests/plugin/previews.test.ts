import { expect } from 'vitest';
import { findings, states } from '../helpers/cli';
import { daysAgo } from '../helpers/repo';
import { backlog, eventually, item, obsidian, test } from './helpers';

const old = { last_verified_at: daysAgo(30) };
const proposal = (app, name) => app.dialog.locator(`.fg-proposal[data-path="Backlog/${name}.md"]`);

test('Find evidence shows each commit and diff, and writes only the notes that stay ticked', async () => {
  const done = (id) => item(id, { status: 'done' });
  const { vault, repo } = backlog(() => ({ a: done('A-1'), b: done('B-2'), c: done('C-3') }));
  const work = repo.commit('A-1 Fix the login', { 'src/login.ts': 'fixed' });
  repo.commit('B-2 Fix the logout', { 'src/logout.ts': 'fixed' });
  const app = await obsidian(vault);
  await app.panel.getByRole('button', { name: 'Find evidence' }).click();
  await app.sees('History has evidence for 2 of 3 unproven completions');
  expect(await proposal(app, 'a').textContent()).toContain('A-1 Fix the login (names it)');
  expect(await proposal(app, 'a').locator('.is-added').last().textContent()).toContain(work);
  await app.dialog.getByText('1 note left alone').click();
  await app.sees('no landed commit');
  expect(vault.read('Backlog/a.md')).toBe(done('A-1'));

  await app.dialog.getByLabel('Select all').uncheck();
  expect(await app.dialog.getByRole('button', { name: 'Add evidence to 0 notes' }).isDisabled()).toBe(true);
  await proposal(app, 'a').getByRole('checkbox').check();
  await app.press('Add evidence to 1 note');
  await eventually(() => app.rows('unproven')).toEqual(['Backlog/b.md', 'Backlog/c.md']);
  expect(await states(vault)).toEqual({ 'A-1': 'fresh', 'B-2': 'unproven', 'C-3': 'unproven' });
});

function idleItems() {
  const { vault, repo } = backlog(() => ({}));
  const before = repo.commit('Add fax', { 'src/fax.ts': 'export const sendFax = 1;\n' });
  repo.commit('Drop fax', { 'src/fax.ts': null });
  repo.commit('Add export', { 'src/export.ts': 'export const toCsv = () => "a, b";\n' });
  vault.write({
    'Backlog/done.md': item('D', { ...old, done_when: ['src/export.ts'] }),
    'Backlog/gone.md': item('G', { ...old, source_commit: `"${before}"`, sources: ['src/fax.ts'] }),
    'Backlog/idle.md': item('I', old),
  });
  return { vault, repo };
}

test('triage closes what is done through the gate, archives what is obsolete, and keeps the rest', async () => {
  const { vault } = idleItems();
  const app = await obsidian(vault);
  await app.command('triage');
  await app.sees('2 of 3 idle items can be closed');
  await app.press('Cancel');
  expect(await states(vault)).toEqual({ D: 'stale', G: 'stale', I: 'stale' });

  await app.command('triage');
  await app.press('Close 2 items');
  await app.sees('Closed 2 items');
  expect(await findings(vault)).toMatchObject({
    D: { status: 'done', state: 'fresh' },
    G: { status: 'archived' },
    I: { status: 'ready' },
  });
  expect(vault.read('Backlog/gone.md')).toMatch(/close_reason: .*obsolete: .*src\/fax\.ts/);
});

test('a preview that has gone out of date is shown again, not written', async () => {
  const { vault } = idleItems();
  const app = await obsidian(vault);
  await app.call('openNote', 'Backlog/done.md');
  await app.command('triage');
  await proposal(app, 'done').waitFor();
  vault.write({ 'Backlog/done.md': item('D', { ...old, title: 'Edited', done_when: ['src/app.ts'] }) });
  await eventually(() => app.call('editorText')).toContain('Edited');
  await app.press('Close 2 items');
  await app.sees('nothing was written');
  expect(await proposal(app, 'done').textContent()).toContain('src/app.ts');
  expect(vault.read('Backlog/gone.md')).toContain('status: ready');
});

test('unchanged notes are verified together, and a derived note with its upstream', async () => {
  const { vault } = backlog(({ first }) => ({
    a: item('A', { ...old, source_commit: `"${first}"` }, 'See src/app.ts.\n'),
    b: item('B', old),
    c: item('C', { derived_from: 'B' }),
  }));
  const app = await obsidian(vault);
  await app.command('verify-unchanged');
  await app.press('Verify 1 note');
  await app.sees('Verified 1 note');
  expect(await states(vault)).toEqual({ A: 'fresh', B: 'stale', C: 'stale' });

  await app.call('openNote', 'Backlog/c.md');
  await app.banner.getByRole('button', { name: 'Verify' }).click();
  await app.press('Verify 2 notes');
  await app.sees('All fresh');
});

test("triage shows the gate's warnings before it writes, and an edit of a note's words outdates the preview", async () => {
  const { vault, repo } = idleItems();
  const body = '## Acceptance criteria\n\n- [ ] It quotes commas\n';
  vault.write({ 'Backlog/done.md': item('D', { ...old, done_when: ['src/export.ts'] }, body) });
  repo.write({ 'src/export.ts': 'export const toCsv = () => "a; b";\n' });
  const app = await obsidian(vault);
  await app.command('triage');
  await app.dialog.getByText(/^Warning: D: /).waitFor();

  vault.write({ 'Backlog/gone.md': `${vault.read('Backlog/gone.md')}We still need this.\n` });
  await app.call('openNote', 'Backlog/gone.md');
  await app.press('Close 2 items');
  await app.sees('nothing was written');
  expect(vault.read('Backlog/done.md')).toContain('status: ready');
});
