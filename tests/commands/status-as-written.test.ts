import { describe, expect, test } from 'vitest';
import { creation, findings, obsx, states, write } from '../helpers/cli';
import { GitRepo, note, project } from '../helpers/repo';

/** Each spelling is a path and a text that turn the open note `Backlog/a.md` done. */
const COMPLETIONS = [
  ['Backlog/a.md', '# A\n\n**Status**: ✅ Completed (2026-03-01)\n'],
  ['Backlog/a.md', '# A\n\n## Status\n\nClosed\n'],
  ['Backlog/a.md', '# A\n\nstatus:: done\n'],
  ['Backlog/a.md', note({ status: '#done' }, '# A\n')],
  ['Backlog/a.md', note({ status: '[[Done]]' }, '# A\n')],
  ['Backlog/a.md', note({ status: true }, '# A\n')],
  ['Backlog/a.md', note({ completed: true }, '# A\n')],
  ['Backlog/completed/a.md', '# A\n'],
];

const vaultInRepo = (files) => {
  const repo = new GitRepo();
  repo.configure({}).commit('Start', { 'app.ts': '', ...files });
  return repo;
};

describe('the gate holds for every spelling', () => {
  test('of an agent that writes the note, and of a commit', async () => {
    const repo = vaultInRepo({ 'Backlog/a.md': '# A\n' });
    for (const [path, content] of COMPLETIONS) {
      const payload = {
        cwd: repo.path,
        tool_name: 'Write',
        tool_input: { file_path: repo.at(path), content },
      };
      const answer = await obsx(repo, ['hook', 'pre-write'], { input: JSON.stringify(payload) });
      expect(answer.stdout, content).toContain('"deny"');
      repo
        .write({ 'Backlog/a.md': null })
        .write({ [path]: content })
        .git('add', '-A');
      expect((await obsx(repo, ['hook', 'pre-commit'])).code, content).toBe(1);
      repo.git('reset', '-q', '--hard');
    }
  });

  test('of a command', async () => {
    const { vault } = project();
    vault.write({
      'Backlog/a.md': note({ id: 'a' }, 'Status: Open\n'),
      'Backlog/b.md': note({ id: 'b', done: false }),
    });
    for (const [id, status] of [
      ['a', '✅ Done'],
      ['a', 'closed'],
      ['b', 'done'],
      ['b', 'true'],
    ]) {
      const { error } = await creation(vault, 'backlog', 'update', id, '--status', status, '--allow-write');
      expect(error.type, status).toBe('CompletionRefused');
    }
  });
});

test("an update changes the status line where it stands, in the project's spelling", async () => {
  const { vault, first } = project();
  const story = (status) => note({ updated: '2026-03-15' }, `# Export\n\n**Status**: ${status}\n`);
  vault.write({ 'Backlog/task-042 - Export.md': story('To Do'), 'Backlog/task-7.md': story('IN PROGRESS') });
  await write(vault, 'backlog', 'update', 'task-42', '--status', 'in_progress');
  expect(vault.read('Backlog/task-042 - Export.md')).toBe(story('IN PROGRESS'));

  await write(vault, 'backlog', 'update', 'task-42', '--status', 'done', '--source-commit', first);
  expect(vault.read('Backlog/task-042 - Export.md').match(/^.*status.*$/gim)).toEqual(['**Status**: Done']);
  const { checks } = (await obsx(vault, ['doctor', '--json'])).data;
  expect(checks.find(({ name }) => name === 'statuses').message).toContain('read as open: IN PROGRESS (1).');
});

test('a note is found by an id without its zeros, but not by the start of a longer id', async () => {
  const { vault } = project();
  vault.write({
    'Backlog/a.md': note({ id: 'TASK-042' }),
    'Backlog/task-7.1 - Child.md': '',
    'Backlog/task-70-other.md': '',
    'Backlog/adr-0003-use-git.md': '',
  });
  const find = async (name) => {
    const { envelope } = await creation(vault, 'backlog', 'update', name, '--owner', 'me');
    return envelope.data?.path ?? envelope.error.type;
  };
  expect(await find('task-42')).toBe('Backlog/a.md');
  expect(await find('ADR-3')).toBe('Backlog/adr-0003-use-git.md');
  expect(await find('task-7.1')).toBe('Backlog/task-7.1 - Child.md');
  expect(await find('task-7')).toBe('NoteNotFound');
});

test('markers in a code fence are a conflict only while git has the note as unmerged', async () => {
  const sample = (line) => note({ id: 'a', staleness_policy: 'manual' }, `\`\`\`\n${line}\n\`\`\`\n`);
  const repo = vaultInRepo({ 'Backlog/ä.md': sample('one') });
  repo.git('checkout', '-q', '-b', 'side');
  repo.commit('Two', { 'Backlog/ä.md': sample('two') });
  repo.git('checkout', '-q', 'main');
  repo.commit('Three', { 'Backlog/ä.md': sample('three') });
  expect(() => repo.git('merge', 'side')).toThrow();

  expect((await findings(repo)).a).toMatchObject({ state: 'conflicting', codes: ['merge_markers'] });
  expect((await creation(repo, 'backlog', 'update', 'a', '--owner', 'me')).error.type).toBe(
    'NoteNotEditable',
  );
  repo.commit('Keep the markers as an example');
  expect(await states(repo)).toEqual({ a: 'fresh' });
});
