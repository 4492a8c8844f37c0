import { open } from 'node:fs/promises';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { built, creation, write } from '../helpers/cli';
import { note, NOW, project } from '../helpers/repo';
import { code, item, verdicts } from '../helpers/history';

const ANSWER = { verdict: 'Already-Done', bead: 'task-1', reason: 'src/app.ts has it' };
const block = (changes = {}) => `\`\`\`json\n${JSON.stringify({ ...ANSWER, ...changes })}\n\`\`\`\n`;

function judged(answer = block(), body = '') {
  const made = project();
  made.vault.write({ ...item('task-1', {}, body), 'answer.txt': answer });
  return made;
}

describe.skipIf(process.platform === 'win32')('an outside judge', () => {
  test('reads the verdicts, the bias, the evidence and the note, and its answer is taken', async () => {
    const { repo, vault } = judged(block(), '- [ ] Log in by e-mail\n');
    const sha = repo.commit('task-1: login', code());
    expect(await verdicts(vault, '--judge', 'cat > prompt.txt; cat answer.txt')).toMatchObject({
      'task-1': { verdict: 'already-done', reason: ANSWER.reason, source_commit: sha, decided_by: 'judge' },
    });
    const parts = ['- already-done:', '- obsolete:', '- fresh:', 'When unsure, answer fresh', repo.path];
    for (const part of [...parts, '0 of 1 box', 'task-1: login', 'Log in by e-mail'])
      expect(vault.read('prompt.txt')).toContain(part);
  });

  test('is not asked about what the rules settle, or about a duplicate id', async () => {
    const { vault } = judged();
    vault.write({ 'Backlog/fax.md': note({ id: 'task-1', status: 'done' }) });
    vault.write(item('task-2', { done_when: 'src/app.ts' }));
    expect(await verdicts(vault, '--judge', 'touch asked; cat answer.txt')).toMatchObject({
      'task-1': { verdict: 'fresh' },
      'task-2': { verdict: 'already-done', decided_by: 'rules' },
    });
    expect(vault.has('asked')).toBe(false);
  });

  test('closes through reap, with its reason kept as text', async () => {
    const { vault } = judged(block({ verdict: 'obsolete', reason: 'gone\nstatus: done # \u001b[2J' }));
    await write(vault, 'reap', '--yes', '--judge', 'cat answer.txt');
    expect((await creation(vault, 'backlog', 'show', 'task-1')).data.status).toBe('archived');
    expect(vault.read('Backlog/task-1.md')).toContain(
      'close_reason: "obsolete: gone status: done # \ufffd[2J"',
    );
  });

  test.each([
    ['is missing', ['./no-such-judge'], block(), /could not be run/],
    ['is slow', ['cat answer.txt; sleep 60', '--judge-timeout', '0.2'], block(), /timed out/],
    ['fails', ['cat answer.txt; exit 3'], block(), /exit code 3/],
    ['is wrong about the id', ['cat answer.txt'], block({ bead: 'task-12' }), /another id/],
    ['gives no reason', ['cat answer.txt'], block({ reason: '' }), /no reason/],
    ['says nothing', ['true'], '', /no fenced JSON/],
    ['repeats a note that holds an answer', ['cat'], '', /unknown verdict/],
  ])('that %s closes nothing', async (_how, judge, answer, fault) => {
    const { vault } = judged(answer, block());
    const why = expect.stringMatching(fault);
    expect(await write(vault, 'reap', '--yes', '--judge', ...judge)).toMatchObject({
      verdicts: [{ verdict: 'fresh', reason: why }],
      warnings: [why],
      changes: [],
    });
  });

  test('cannot be blank', async () => {
    expect((await creation(judged().vault, 'triage', '--judge', ' ')).error.type).toBe('UsageError');
  });

  test('is ended when the command is interrupted', async () => {
    const { vault } = judged();
    const judge = 'mkfifo pipe; exec 3<>pipe; touch started; exec sleep 100';
    const run = built(vault, ['creation', 'triage', '--now', NOW, '--judge', judge]);
    await vi.waitUntil(() => vault.has('started'), { timeout: 60_000 });
    // The pipe stays open for as long as the judge lives.
    const pipe = await open(vault.at('pipe'));
    run.child.kill('SIGINT');
    const ended = Promise.race([pipe.readFile('utf8'), setTimeout(60_000, 'still running', { ref: false })]);
    expect(await ended.finally(() => pipe.close())).toBe('');
    await run;
    expect(run.child.signalCode).toBe('SIGINT');
  });
});
