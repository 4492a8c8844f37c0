import { expect, test } from 'vitest';
import { code, item, repoWithBacklog } from '../helpers/history';
import { conversation } from '../helpers/hosts';
import { task, twoProjects } from '../helpers/projects';
import { note } from '../helpers/repo';

test.each(['api', 'vault'])(
  'in a vault outside git, stop in %s names once each item that any tool closed without evidence',
  async (where) => {
    const made = twoProjects();
    const { api, vault, at } = made;
    const old = note({ status: 'done' }, '# Old work\n');
    vault.write({
      'Backlog/api/a.md': task({ id: 'API-1' }),
      'Backlog/api/b.md': task({ id: 'API-2' }),
      'Backlog/api/old.md': old,
      'Backlog/api/torn.md': '---\nstatus: done\nid: [\n---\n',
    });
    const agent = conversation(made[where], undefined, { flags: at });
    await agent.start();
    expect(await agent.stop()).toBeNull();
    vault.write({
      'Backlog/api/a.md': task({ id: 'API-1', status: 'Done' }),
      'Backlog/api/b.md': task({
        id: 'API-2',
        status: 'done',
        source_commit: api.commit('API-2: pay', code()),
      }),
      'Backlog/api/old.md': null,
      'Backlog/api/moved.md': old,
      'Backlog/api/torn.md': note({ status: 'done', id: 'API-3' }),
      'Backlog/web/new.md': task({ id: 'WEB-1', status: 'done', source_commit: '1234abc' }),
    });
    const said = await agent.stop();
    expect(said.match(/^- \S+/gm)).toEqual(['- API-1', '- WEB-1']);
    expect(said).toMatch(/2 items were closed without evidence[^]*not found in web[^]*find-evidence/);
    expect(await agent.stop()).toBeNull();
  },
);

test('in a repo, it needs no start, sees a committed completion, and passes over those of another branch', async () => {
  const repo = repoWithBacklog({
    ...item('task-1'),
    ...item('task-2'),
    ...item('old-1', { status: 'done' }),
  });
  repo.git('switch', '-qc', 'theirs');
  repo.commit('Close it', item('task-2', { status: 'done' }));
  repo.git('switch', '-q', 'main');
  const agent = conversation(repo);
  await agent.start();
  repo.git('switch', '-q', 'theirs');
  expect(await agent.stop()).toBeNull();

  repo.write(item('task-1', { status: 'done' }));
  expect((await conversation(repo, undefined, { id: 'unstarted' }).stop()).match(/^- \S+/gm)).toEqual([
    '- task-1',
  ]);
  repo.commit('Add the form', code());
  expect((await agent.stop()).match(/^- \S+/gm)).toEqual(['- task-1']);
});
