import { expect } from 'vitest';
import { creation } from '../helpers/cli';
import { NOW } from '../helpers/repo';
import { backlog, eventually, item, obsidian, test } from './helpers';

const clipboard = ({ page }) => page.evaluate(() => navigator.clipboard.readText());

test('a session from start to end, as the command line then sees it', async () => {
  const { vault, repo } = backlog(() => ({ a: item('A', {}, 'See src/app.ts.\n') }));
  const status = async () => (await creation(vault, 'status')).data;
  const app = await obsidian(vault);
  expect(await app.call('command', 'checkpoint')).toBe(false);
  await app.call('openNote', 'Backlog/a.md');

  await app.panel.getByRole('button', { name: 'Start session' }).click();
  await app.press('Start and copy the context pack');
  await app.sees('The session has started');
  expect(await clipboard(app)).toContain('## Stale context warnings');
  const session = `sessions/${(await status()).active_session}.md`;
  expect(vault.read(session)).toContain('backlog_item: A');

  await app.panel.getByRole('button', { name: 'Checkpoint session' }).click();
  await app.dialog.getByLabel('Summary').fill('Half way');
  await app.page.keyboard.press('Control+Enter');
  await app.sees('The checkpoint is saved');

  repo.from(NOW).commit('Do the work', { 'src/app.ts': 'export const app = 2;\n' });
  await app.command('end-session');
  await app.dialog.getByLabel('Report').fill('All done');
  await app.press('End session');
  await app.sees('The session has ended: 1 commit, 1 note affected');
  await app.panel.getByRole('button', { name: 'Start session' }).waitFor();

  const { active_session, recent_events } = await status();
  expect(active_session).toBeNull();
  expect(recent_events.map(({ event_type }) => event_type).sort()).toEqual([
    'checkpoint.created',
    'session.end',
    'session.start',
  ]);
  expect(vault.read(session)).toContain('All done');
  expect(vault.read('Backlog/a.md')).toContain('status: ready');
});

test('copying the context pack writes nothing, and saving it satisfies the check', async () => {
  const { vault } = backlog(() => ({ a: item('A', { status: 'done' }) }));
  const app = await obsidian(vault);
  await app.command('copy-pack');
  await eventually(() => clipboard(app)).toMatch(/## Stale context warnings[^]*Item A/);
  expect(vault.has('context')).toBe(false);

  await app.command('save-pack');
  await app.sees('The context pack is saved in context/packs/all.md');
  expect((await creation(vault, 'context-pack', '--check')).data.state).toBe('fresh');
  await app.command('save-pack');
  await app.sees('context/packs/all.md is up to date');
});

test('two sessions can be told apart, and a typed report survives a click outside', async () => {
  const { vault } = backlog(() => ({ a: item('A-1'), b: item('B-2') }));
  const start = async (id) =>
    (await creation(vault, 'sync', 'start', '--backlog-id', id, '--allow-write')).data;
  const [first, second] = [await start('A-1'), await start('B-2')];
  const app = await obsidian(vault);
  await app.command('end-session');
  const session = app.dialog.getByLabel('Session');
  expect(await session.locator('option').allTextContents()).toEqual([
    'Choose a session',
    expect.stringContaining('Item B-2'),
    expect.stringContaining('Item A-1'),
  ]);
  await app.dialog.getByLabel('Report').fill('A long report');
  await app.page.mouse.click(5, 400);
  await app.sees('Press Cancel to discard');
  await app.press('End session');
  await app.sees('Session is needed.');
  await session.selectOption(first.session_id);
  await app.press('End session');
  await app.sees('The session has ended');
  expect(vault.read(first.path)).toContain('A long report');
  expect(vault.read(second.path)).toContain('status: active');
});
