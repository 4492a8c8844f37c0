import { describe, expect, test } from 'vitest';
import { creation, findings, obsx, states, text, write } from '../helpers/cli';
import { NOW, project } from '../helpers/repo';
import { code, item } from '../helpers/history';

/** Three items to close, and one to keep. */
function backlog() {
  const { repo, vault, first } = project({ ...code(), 'src/fax.ts': 'export const fax = 1;\n' });
  const work = repo.commit('boxes-1: login', code());
  repo.commit('Drop fax', { 'src/fax.ts': null });
  vault.write({
    ...item('boxes-1', { source_commit: first, baseline_commit: first }, '- [x] Log in\n'),
    ...item('gone-1', { sources: ['src/fax.ts'] }),
    ...item('live-1'),
    ...item('there-1', { done_when: 'src/app.ts' }),
  });
  return { repo, vault, work, first };
}

const onTerminal = (vault, input, ...args) =>
  obsx(vault, ['creation', 'reap', '--json', '--now', NOW, ...args], { tty: true, input });
const ids = (list) => list.map(({ id }) => id);

test('--yes closes all that triage finds, through the gate and with the reason', async () => {
  const { vault, work, first } = backlog();
  const live = vault.read('Backlog/live-1.md');
  expect(await text(vault, 'reap', '--yes')).toMatch(/Would close 3 of 4 idle items[^]*\+status: archived/);
  const dry = (await creation(vault, 'reap')).data;
  const data = await write(vault, 'reap', '--yes');
  expect(data).toEqual({ ...dry, dry_run: false });
  expect(data.closed).toMatchObject([
    { id: 'boxes-1', status: 'done', source_commit: work },
    { id: 'gone-1', status: 'archived', source_commit: null },
    { id: 'there-1', status: 'done', source_commit: first },
  ]);
  expect(vault.read('Backlog/boxes-1.md')).toMatch(/close_reason: "already-done: every acceptance box/);
  expect(vault.read('Backlog/gone-1.md')).toMatch(/close_reason: "obsolete: src\/fax.ts was deleted/);
  expect(vault.read('Backlog/boxes-1.md')).not.toContain('baseline_commit');
  expect(vault.read('Backlog/live-1.md')).toBe(live);
  expect(await states(vault)).toMatchObject({
    'boxes-1': 'fresh',
    'gone-1': 'deprecated',
    'there-1': 'fresh',
  });
  expect((await creation(vault, 'status')).data.event_count).toBe(3);
  expect((await write(vault, 'reap')).changes).toEqual([]);
});

test('with no terminal and no --yes, nothing is closed', async () => {
  const { vault } = backlog();
  const before = await findings(vault);
  const run = await obsx(vault, ['creation', 'reap', '--json', '--now', NOW, '--allow-write'], {
    input: 'y\n',
  });
  expect(run.code).toBe(2);
  expect(run.error.hint).toContain('--yes');
  expect(await findings(vault)).toEqual(before);
});

describe('on a terminal', () => {
  test('each item is asked about, and only a yes closes it', async () => {
    const { vault } = backlog();
    const run = await onTerminal(vault, 'y\n\nYES\n', '--allow-write');
    expect(run.stderr).toMatch(/gone-1 +About gone-1\n {2}obsolete: .*\nClose it as archived\? \[y\/N\]/);
    expect(ids(run.data.closed)).toEqual(['boxes-1', 'there-1']);
    expect(run.data.skipped).toMatchObject([{ id: 'gone-1', cause: 'declined' }]);
    expect(run.code).toBe(0);
    expect(vault.read('Backlog/gone-1.md')).toContain('status: ready');
  });

  test('the end of input keeps the rest open', async () => {
    const { data } = await onTerminal(backlog().vault, 'y\n', '--allow-write');
    expect([ids(data.closed), ids(data.skipped)]).toEqual([['boxes-1'], ['gone-1', 'there-1']]);
  });

  test('a dry run asks nothing', async () => {
    const run = await onTerminal(backlog().vault, '');
    expect(run.stderr).not.toContain('[y/N]');
    expect(run.data.closed).toHaveLength(3);
  });
});

test('what a branch has added or deleted closes nothing until it is merged', async () => {
  const { repo, vault, first } = project({ ...code(), 'src/fax.ts': 'export const fax = 1;\n' });
  vault.write({
    ...item('gone-1', { source_commit: first, sources: ['src/fax.ts'] }),
    ...item('there-1', { done_when: 'src/mail.ts' }),
  });
  repo.git('switch', '-qc', 'topic');
  repo.commit('Send mail', { 'src/fax.ts': null, 'src/mail.ts': 'x' });
  expect((await creation(vault, 'reap')).data.closed).toEqual([]);
  repo.git('branch', '-f', 'main', 'topic');
  repo.git('switch', '-qc', 'older', first);
  expect(ids((await creation(vault, 'reap')).data.closed)).toEqual(['gone-1', 'there-1']);
});

test('the evidence for done_when is the commit that added the last of it', async () => {
  const { repo, vault } = project();
  const file = repo.commit('Begin', { 'src/mail/send.ts': '// sendMail comes later\n' });
  const symbol = repo.commit('Go on', { 'src/mail/send.ts': 'export function sendMail() {}\n' });
  repo.commit('Fix a typo', {
    'src/mail/send.ts': 'export function sendMail() {} // Sends.\n',
    'src/mail/b.ts': 'b',
  });
  vault.write({
    ...item('file-1', { done_when: ['src/app.ts', 'src/mail/send.ts'] }),
    ...item('folder-1', { done_when: ['src/mail/'] }),
    ...item('symbol-1', { done_when: ['src/mail/send.ts#sendMail', 'src/mail/send.ts'] }),
  });
  const { closed, warnings } = await write(vault, 'reap', '--yes');
  expect([closed.map(({ source_commit: sha }) => sha), warnings]).toEqual([[file, file, symbol], []]);
});

test('a commit that nothing ties to the item is a warning, or a refusal where a tie is required', async () => {
  const { vault } = project();
  const answer = JSON.stringify({ verdict: 'already-done', bead: 'task-1', reason: 'It is there.' });
  vault.write({ ...item('task-1'), 'answer.txt': `\`\`\`json\n${answer}\n\`\`\`\n` });
  const reap = ['reap', 'task-1', '--judge', 'cat answer.txt'];
  expect((await creation(vault, ...reap)).data.warnings).toEqual([expect.stringMatching(/nothing ties it/)]);
  vault.configure({ repos: { erp: '../erp' }, requireTiedEvidence: true });
  const run = await creation(vault, ...reap, '--yes', '--allow-write');
  expect(run.code).toBe(1);
  expect(run.data).toMatchObject({ changes: [], skipped: [{ id: 'task-1', cause: 'refused' }] });
  expect(await text(vault, ...reap)).toMatch(/Left open: task-1: .*requireTiedEvidence/);
});

test.skipIf(process.platform === 'win32')(
  'a note that is edited after it was judged stays open',
  async () => {
    const { vault } = backlog();
    const edit = 'echo "Still needed." >> Backlog/gone-1.md';
    const data = await write(vault, 'reap', '--yes', '--judge', edit);
    expect(ids(data.closed)).toEqual(['boxes-1', 'there-1']);
    expect(data.skipped).toMatchObject([{ id: 'gone-1', cause: 'changed' }]);
    expect(vault.read('Backlog/gone-1.md')).toMatch(/status: ready[^]*Still needed/);
  },
);
