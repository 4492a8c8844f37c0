import { expect } from 'vitest';
import { creation } from '../helpers/cli';
import { daysAgo, Folder } from '../helpers/repo';
import { sampleVault } from '../helpers/sample';
import { backlog, eventually, item, obsidian, test } from './helpers';

const old = { last_verified_at: daysAgo(30) };

test('the panel lists the same findings as the command line on the sample vault', async () => {
  const vault = sampleVault();
  const { data } = await creation(vault, 'freshness-audit');
  const app = await obsidian(vault);
  const folded = app.panel.locator('[aria-expanded="false"]');
  const foldedKeys = await folded.evaluateAll((headers) =>
    headers.map((one) => one.parentElement.dataset.group),
  );
  expect(foldedKeys).toEqual(['old-unproven', 'nearby', 'none', 'deprecated', 'fresh']);
  const urgent = (await app.rows()).length - data.unknown.length;
  expect(await app.status.textContent()).toBe(`${urgent} urgent`);
  for (const key of foldedKeys) await app.group(key).locator('.fg-group-title').click();

  const states = ['unproven', 'conflicting', 'stale', 'invalid', 'unknown', 'deprecated', 'fresh'];
  const findings = states.flatMap((state) => data[state]);
  const shown = await app.panel
    .locator('.fg-row')
    .evaluateAll((rows) => rows.map((row) => [row.dataset.path, row.closest('.fg-group').dataset.state]));
  expect(shown.sort()).toEqual(findings.map(({ state, path }) => [path, state]).sort());
  for (const { id, path, title, reasons, broken } of findings) {
    const text = await app.row(path).textContent();
    if (id !== path) expect(text).toContain(id);
    expect(text).toContain(broken[0]?.removed_in.subject ?? title);
    if (reasons.length === 1 && broken.length === 0) expect(text).toContain(reasons[0].message);
  }
  for (const state of states) {
    expect(await app.panel.locator(`.fg-chip[data-state="${state}"]`).textContent()).toBe(
      `${data[state].length} ${state}`,
    );
  }
});

test('the filter and the chart narrow the list, and nothing overflows 280 pixels', async () => {
  const app = await obsidian(sampleVault(), { sidebar: 280, theme: 'dark' });
  const overflow = (element) => element.scrollWidth - element.clientWidth;
  expect(await app.panel.locator('.fg-scroll').evaluate(overflow)).toBe(0);

  const filter = app.panel.getByRole('searchbox');
  await filter.fill('CSV moved');
  await eventually(() => app.rows()).toEqual(['Backlog/erp/csv-quoting.md']);
  await filter.fill('no such thing');
  await app.sees('No note matches the filter.');
  await filter.fill('');
  await app.panel.locator('.fg-chip[data-state="deprecated"]').click();
  await eventually(() => app.rows()).toEqual(['Backlog/archive/fax-orders.md']);
});

test('the list is worked with the keyboard alone', async () => {
  const { vault } = backlog(() => ({ a: item('A', { status: 'done' }), b: item('B', { status: 'done' }) }));
  const app = await obsidian(vault);
  const { keyboard } = app.page;
  const focused = () =>
    app.page.evaluate(() => document.activeElement.dataset.path ?? document.activeElement.ariaLabel);
  await app.command('open-panel');
  await keyboard.press('ArrowLeft');
  expect(await app.rows()).toEqual([]);
  for (const key of ['ArrowRight', 'ArrowDown', 'Enter']) await keyboard.press(key);
  await eventually(() => app.call('activePath')).toBe('Backlog/a.md');

  await app.command('open-panel');
  await eventually(focused).toBe('Backlog/a.md');
  for (const key of ['Tab', 'Tab']) await keyboard.press(key);
  expect(await focused()).toBe('Archive');
  await keyboard.press('Enter');
  await eventually(focused).toBe('Backlog/b.md');
  expect(vault.read('Backlog/a.md')).toContain('status: archived');
});

test('a long group is drawn a page at a time, and a folded one not at all', async () => {
  const notes = Array.from({ length: 80 }, (_, index) => [
    [`done-${index}`, item(`D-${index}`, { status: 'done' })],
    [`old-${index}`, item(`O-${index}`, old)],
  ]);
  const app = await obsidian(backlog(() => Object.fromEntries(notes.flat())).vault);
  expect(await app.rows()).toHaveLength(5);
  await app.panel.getByText('Show 50 more of 75').click();
  await app.panel.getByText('Show 25 more').click();
  expect(await app.rows()).toHaveLength(80);
});

test('a title full of HTML shows as text everywhere', async () => {
  const title = '<img src=x onerror=alert(1)><b>bold</b> &amp;';
  const { vault } = backlog(({ repo }) => {
    repo.commit('A-1 <i>slanted</i>', { 'src/a.ts': 'a' });
    return { a: item('A-1', { title: JSON.stringify(title), status: 'done', source_pr: '"<u>x</u>"' }) };
  });
  const app = await obsidian(vault);
  expect(await app.row('Backlog/a.md').locator('.fg-row-name').textContent()).toBe(title);
  await app.row('Backlog/a.md').click();
  await eventually(() => app.banner.textContent()).toContain('<u>x</u>');
  await app.banner.getByRole('button', { name: 'Add evidence' }).click();
  await eventually(() => app.dialog.textContent()).toContain('<i>slanted</i>');
  expect(await app.dialog.textContent()).toContain(title);
  await app.press('Archive instead');
  await app.sees(`Archived “${title}”`);
  expect(await app.page.locator('img:not(.cm-widgetBuffer), b, i, u').count()).toBe(0);
});

test('without a backlog the panel says where it looked, and a first item makes it all fresh', async () => {
  const { vault } = backlog(() => ({}));
  const app = await obsidian(vault);
  await app.sees('No note matches Backlog/**/*.md');
  expect(await app.status.textContent()).toBe('No backlog');

  await app.panel.locator('.fg-message').getByRole('button', { name: 'New item' }).click();
  await app.press('Add item');
  await app.sees('Title is needed.');
  await app.page.keyboard.type('Fix: login');
  await app.page.keyboard.press('Enter');
  await app.sees('All fresh');
  const [added] = (await creation(vault, 'backlog', 'list')).data.items;
  expect(added).toMatchObject({ title: 'Fix: login', state: 'fresh' });
  await eventually(() => app.call('activePath')).toBe(added.path);
});

test('without a repo the age rules work, and the panel leads to the setting', async () => {
  const { repo } = backlog(() => ({}));
  const vault = new Folder().write({ 'Backlog/a.md': item('A', old) });
  const app = await obsidian(vault);
  await app.panel.getByRole('button', { name: 'Not now' }).click();
  await eventually(() => app.panel.locator('.fg-message-title').allTextContents()).toEqual(['No repo yet']);
  expect(await app.status.textContent()).toBe('Partly checked');

  await app.panel.locator('.fg-message').getByRole('button', { name: 'Open settings' }).click();
  await app.press('Add a folder…');
  await app.press('Use this repo');
  await app.sees('is not in a git repo');
  await app.dialog.getByLabel('Folder', { exact: true }).fill(repo.at('..'));
  await app.press('erp');
  await app.press('Use this repo');
  await app.press('Done');
  await app.sees(`erp · main · ${repo.head.slice(0, 7)}`);
  expect(await app.panel.locator('.fg-message').count()).toBe(0);
});

test('without git the age rules and the gate work, and the remedy is given once', async () => {
  const { vault } = backlog(({ first }) => ({
    a: item('A', { source_commit: `"${first}"` }),
    b: item('B', { source_commit: `"${first}"` }),
    c: item('C', old),
  }));
  const app = await obsidian(vault, { storage: { 'freshness-guard:git-path': vault.at('no-git') } });
  expect(await app.panel.locator('.fg-message-title').allTextContents()).toEqual(['Git is unavailable']);
  expect(await app.rows('unknown')).toEqual(['Backlog/a.md', 'Backlog/b.md']);
  expect(await app.panel.locator('.fg-chip[data-state="stale"]').textContent()).toBe('1 stale');

  await app.call('openNote', 'Backlog/c.md');
  await app.typeOver('ready', 'done');
  await app.press('Restore “ready”');
  await app.sees('is ready again');

  await app.call('openSettings');
  await app.dialog.getByLabel('Git path').fill('git');
  await app.page.keyboard.press('Tab');
  await eventually(() => app.panel.locator('.fg-message').count()).toBe(0);
  expect(await app.call('storage')).toMatchObject({ 'freshness-guard:git-path': 'git' });
  expect(vault.read('.obsx/config.json')).not.toContain('git');
});

test('old debt is folded and not counted; Acknowledge puts it away until it has a new cause', async () => {
  const { vault, repo } = backlog(({ first }) => ({
    a: item('A', { ...old, status: 'done' }),
    b: item('B', { ...old, source_commit: `"${first}"` }, 'See src/app.ts.\n'),
  }));
  const app = await obsidian(vault);
  const headings = () => app.panel.locator('.fg-group-title').allTextContents();
  const debt = ['Old debt · 2', 'Done without evidence', 'Stale: what it names is unchanged'];
  expect([await headings(), await app.rows(), await app.status.textContent()]).toEqual([
    debt,
    [],
    'Nothing urgent',
  ]);

  await app.panel.getByRole('button', { name: 'Acknowledge', exact: true }).click();
  await eventually(headings).toEqual(['Acknowledged']);
  await app.undo('Acknowledged 2 notes');
  await eventually(headings).toEqual(debt);
  await creation(vault, 'acknowledge', '--allow-write');
  await eventually(headings).toEqual(['Acknowledged']);

  repo.commit('Drop the app', { 'src/app.ts': null });
  await eventually(headings).toEqual(['Wrong lines', 'Acknowledged']);
  await app.panel.getByRole('button', { name: 'Bring back' }).click();
  await eventually(headings).toEqual(['Wrong lines', 'Old debt · 1', 'Done without evidence']);
});
