import { expect } from 'vitest';
import { daysAgo, GitRepo } from '../helpers/repo';
import { backlog, eventually, item, obsidian, test } from './helpers';

const PATH = 'Backlog/a.md';
const old = { last_verified_at: daysAgo(30) };
const parser = (least) => `export function parseOrder(count) {\n  return count >= ${least};\n}\n`;
const CLAIM = '`parseOrder` in `src/order.ts` accepts 0.\n';

test('an old undated task stays stale when a blank line is typed into it and committed', async () => {
  const repo = new GitRepo().from(daysAgo(730)).configure({});
  repo.commit('Start', {
    'src/order.ts': parser(0),
    [PATH]: item('A', { last_verified_at: undefined }, CLAIM),
  });
  repo.commit('Refuse empty orders', { 'src/order.ts': parser(1) });
  const app = await obsidian(repo);
  await app.open(PATH);
  await app.typeOver('0.', '0.\n');
  await app.call('save');
  const head = repo.from(daysAgo(0.1)).commit('Add a blank line');
  await app.panel.locator('.fg-repo', { hasText: head.slice(0, 7) }).waitFor();
  expect(await app.banner.textContent()).toMatch(/Stale.*parseOrder/);
});

test('Verify says what it watches, and a changed body makes the note stale', async () => {
  const { vault, repo } = backlog(({ repo }) => {
    repo.commit('Add orders', { 'src/order.ts': parser(0) });
    return { a: item('A', old, CLAIM) };
  });
  const app = await obsidian(vault);
  await app.open(PATH);
  await app.banner.getByRole('button', { name: 'Verify' }).click();
  await app.notice('Watched: parseOrder, src/order.ts; its age.').getByText('Not watched: whether').waitFor();
  await app.sees('All fresh');

  repo.from(daysAgo(-0.1)).commit('Refuse empty orders', { 'src/order.ts': parser(1) });
  await eventually(() => app.banner.textContent()).toMatch(/Stale.*parseOrder/);
  await app.group('nearby').waitFor();
});

test('a done note is never shown as fresh once its top is damaged, or it is emptied', async () => {
  const done = (id) => item(id, { status: 'done' });
  const { vault } = backlog(() => ({
    above: `A remark\n${done('A')}`,
    doubled: `---\n${done('B')}`,
    opening: done('C').replace('---', '==='),
    empty: '',
  }));
  const app = await obsidian(vault);
  expect(await app.rows('invalid')).toHaveLength(3);
  expect(await app.rows('unknown')).toEqual(['Backlog/empty.md']);
  await app.open('Backlog/above.md');
  expect(await app.banner.textContent()).toContain('outside the frontmatter');
});

test('triage leaves alone what is under way, asks for a restoring, or held before it was written', async () => {
  const { vault } = backlog(({ repo }) => {
    const before = repo.from(daysAgo(60)).commit('Add dark mode', {
      'src/dark.ts': 'export const darkMode = 1;\n',
      'src/light.ts': 'light();\n',
    });
    repo.from(daysAgo(20)).commit('Tidy', { 'src/dark.ts': null });
    const lost = { ...old, source_commit: `"${before}"`, sources: ['src/dark.ts'] };
    return {
      begun: item('B', { ...lost, status: 'in_progress' }, '- [x] One\n- [ ] Two\n'),
      restore: item('R', {
        title: 'Restore dark mode',
        sources: lost.sources,
        last_verified_at: daysAgo(16),
      }),
      held: item('H', { ...old, created_at: daysAgo(40), done_when: ['src/light.ts'] }),
      obsolete: item('O', { ...lost, title: 'Tune the contrast' }),
    };
  });
  const app = await obsidian(vault);
  await app.command('triage');
  await eventually(() => app.dialog.innerText()).toContain('1 of 4 idle items can be closed');
  expect(await app.dialog.locator('.fg-proposal').getAttribute('data-path')).toBe('Backlog/obsolete.md');
});

test('triage leaves alone an item that asked for the removal, and one whose code was folded into another file', async () => {
  const code = (name) => `export function ${name}(address) {
  const socket = connectWithRetries(address, '${name}');
  socket.setKeepAlive(true, ${name.length}_000);
  return wrapInProtocol(socket, '${name}');
}
`;
  const { vault } = backlog(({ repo }) => {
    const before = repo.from(daysAgo(60)).commit('Add connections', {
      'src/gateway.ts': 'export const gatewayPort = 8080;\n',
      'src/proxy.ts': code('openProxy'),
      'src/net.ts': parser(0),
    });
    repo.from(daysAgo(20)).commit('Slim down', {
      'src/gateway.ts': null,
      'src/proxy.ts': null,
      'src/net.ts': parser(0) + code('openProxy'),
    });
    const about = (source, title) => ({ ...old, source_commit: `"${before}"`, sources: [source], title });
    return {
      cleanup: item('C', about('src/gateway.ts', '[cleanup] Remove the gateway')),
      folded: item('F', about('src/proxy.ts', 'Log slow connections')),
      obsolete: item('O', about('src/gateway.ts', 'Raise the timeout')),
    };
  });
  const app = await obsidian(vault);
  await app.command('triage');
  await eventually(() => app.dialog.innerText()).toContain('1 of 3 idle items can be closed');
  await app.dialog.getByText('2 notes left alone').click();
  const reasonFor = (title) =>
    app.dialog.locator('.fg-left-alone .fg-choice', { hasText: title }).innerText();
  expect(await reasonFor('[cleanup] Remove the gateway')).toContain('may be done');
  expect(await reasonFor('Log slow connections')).toContain('lives on in src/net.ts');

  await app.press('Close 1 item');
  await app.sees('Closed 1 item');
  const statusOf = (name) => /^status: (.*)/m.exec(vault.read(`Backlog/${name}.md`))[1];
  expect(['cleanup', 'folded', 'obsolete'].map(statusOf)).toEqual(['ready', 'ready', 'archived']);
});
