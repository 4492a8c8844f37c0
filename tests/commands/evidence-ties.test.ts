import { describe, expect, test } from 'vitest';
import { offerOf } from '../../shared/backlog/writing/completion';
import { creation, findings, text, write } from '../helpers/cli';
import { code, evidence, gitProcesses, item, repoWithBacklog, verdicts } from '../helpers/history';
import { frontmatter } from '../helpers/notes';
import { daysAgo, GitRepo, note, project } from '../helpers/repo';

const ask = async (place, ...args) => (await creation(place, 'can-complete', ...args)).data;
const close = (place, id, ...flags) => write(place, 'backlog', 'update', id, '--status', 'done', ...flags);
const done = (id, fields = {}, body = '') => item(id, { status: 'done', ...fields }, body);

describe('the tie', () => {
  test('is the first that holds, in the audit as at the gate, and sets the authority', async () => {
    const repo = repoWithBacklog({ ...item('closed-1'), ...item('old-1'), 'src/cart.ts': 'let a;\n' });
    const named = repo.commit('named-1: work', code());
    const former = repo.commit('old-1: work', code());
    const closing = repo.commit('Work', { ...code(), ...done('closed-1') });
    const cart = repo.commit('Count', { 'src/cart.ts': 'const cartTotal = 1;\n' });
    const alike = repo.commit('Retry a payment that failed (#7)', code());
    repo.commit('Record', {
      ...done('named-1', { source_commit: named }),
      'Backlog/old-1.md': null,
      ...done('new-1', { title: 'About old-1', source_commit: former }),
      ...done('closed-1', { source_commit: closing }),
      ...done('path-1', { source_commit: cart }, '- [x] Change cart.ts\n'),
      ...done('name-1', { source_commit: cart }, 'Add `cartTotal`.\n'),
      ...done('glob-1', { source_commit: cart, done_when: ['src/c*.ts'] }),
      ...done('title-1', { source_commit: alike, title: 'Retry failed payments' }),
      ...done('pr-1', { source_pr: 7, title: 'Retry payments' }),
      ...done('said-1', { source_commit: cart, closed_because: 'The cart counts now' }),
      ...done('none-1', { source_commit: cart }),
    });
    const found = await findings(repo);
    const summary = ({ state, tie, authority_level: authority, codes }) =>
      [state, tie, authority, ...codes].join(' ');
    expect(Object.fromEntries(Object.entries(found).map(([id, one]) => [id, summary(one)]))).toEqual({
      'named-1': 'fresh names_id repo_grounded',
      'new-1': 'fresh names_id repo_grounded',
      'closed-1': 'fresh turned_done repo_grounded',
      'path-1': 'fresh touches_named repo_grounded',
      'name-1': 'fresh touches_named repo_grounded',
      'glob-1': 'fresh touches_named repo_grounded',
      'title-1': 'fresh title repo_grounded',
      'pr-1': 'fresh title repo_grounded',
      'said-1': 'fresh attested verified_current',
      'none-1': 'fresh none agent_reported_unverified evidence_untied',
    });
    for (const id of ['new-1', 'closed-1', 'name-1', 'none-1'])
      expect((await ask(repo, id)).tie).toBe(found[id].tie);
  });

  test('a session ties the commits that were made during it, and no others', async () => {
    const { repo, vault } = project();
    const before = repo.commit('One', code());
    vault.write({ ...item('task-1'), ...item('task-2') });
    await write(vault, 'sync', 'start', '--backlog-id', 'task-1');
    const during = repo.commit('Two', code());
    const tie = async (id, sha) => (await ask(vault, id, '--source-commit', sha)).tie;
    expect(await tie('task-1', during)).toBe('session');
    await write(vault, 'sync', 'end', '--report', 'Done');
    const after = repo.commit('Three', code());
    expect([await tie('task-1', before), await tie('task-1', during), await tie('task-1', after)]).toEqual([
      'none',
      'session',
      'none',
    ]);
    expect(await tie('task-2', during)).toBe('none');
  });

  test('a file that most commits change does not tie one that is mainly about others', async () => {
    const { repo, vault } = project();
    for (let count = 0; count < 6; count++) repo.commit('Change', code());
    const other = repo.commit('Other work', { ...code(), 'src/a.ts': 'a', 'src/b.ts': 'b' });
    vault.write({
      ...done('busy-1', { source_commit: other }, 'In src/app.ts.\n'),
      ...done('rare-1', { source_commit: other }, 'In src/a.ts.\n'),
    });
    expect(await findings(vault)).toMatchObject({
      'busy-1': { tie: 'none' },
      'rare-1': { tie: 'touches_named' },
    });
  });

  test('many completions take no more git processes than few', async () => {
    const repo = repoWithBacklog();
    const counts = [];
    for (let number = 1; number <= 8; number++) {
      const sha = repo.commit('Work', code());
      repo.commit('Close', done(`task-${number}`, { source_commit: sha }, 'About `someName`.\n'));
      if (number === 2 || number === 8) counts.push(await gitProcesses(repo, 'freshness-audit'));
    }
    expect(counts[1]).toBe(counts[0]);
  });
});

describe('closing with a commit that may be other work', () => {
  function forgotten() {
    const { repo, vault } = project();
    const work = repo.commit('Retry payments', { 'src/pay.ts': 'retry' });
    const head = repo.commit('Fix a typo', code());
    vault.write(item('task-1', { title: 'Retry failed payments' }, '- [x] Once\n- [ ] Twice\n'));
    return { repo, vault, work, head };
  }

  test('is allowed with warnings, and better commits are offered', async () => {
    const { repo, vault, work } = forgotten();
    repo.write({ 'src/new.ts': 'forgotten', 'src/pay.ts': 'retry' });
    expect(await ask(vault, 'task-1', '--source-commit', 'HEAD')).toMatchObject({
      allowed: true,
      evidence: 'verified',
      tie: 'none',
      suggestions: [
        { source_commit: work, subject: 'Retry payments', why: expect.stringContaining('"retry"') },
      ],
    });
    expect(await text(vault, 'can-complete', 'task-1', '--source-commit', 'HEAD')).toMatch(
      /^Allowed, with a warning/,
    );
    expect((await close(vault, 'task-1', '--source-commit', 'HEAD')).warnings).toEqual([
      expect.stringMatching(`nothing ties it.*--because.*${work.slice(0, 7)}`),
      '1 of 2 acceptance boxes is not ticked',
      expect.stringContaining('uncommitted changes to src/new.ts;'),
    ]);
  });

  test('--because attests it, for that commit only', async () => {
    const { vault, head } = forgotten();
    vault.configure({ repos: { erp: '../erp' }, requireTiedEvidence: true });
    const update = (...flags) => creation(vault, 'backlog', 'update', 'task-1', ...flags, '--allow-write');
    expect((await update('--because', 'It is')).error.type).toBe('UsageError');
    expect((await update('--status', 'done', '--because', 'It is')).error.type).toBe('CompletionRefused');
    expect((await update('--status', 'done', '--source-commit', head)).error.message).toContain(
      'requireTiedEvidence',
    );
    expect((await ask(vault, 'task-1', '--source-commit', head, '--because', 'It is')).tie).toBe('attested');

    await close(vault, 'task-1', '--source-commit', head, '--because', 'The typo: it broke "retries"');
    expect(frontmatter(vault, 'Backlog/task-1.md').closed_because).toBe('The typo: it broke "retries"');
    expect((await update('--source-commit', head)).data.changes).toEqual([]);
    expect((await update('--source-commit', 'HEAD~2')).error.type).toBe('CompletionRefused');
    await update('--status', 'ready');
    expect(frontmatter(vault, 'Backlog/task-1.md')).not.toHaveProperty('closed_because');
  });

  test('a commit that is older than the item is unconfirmed, unless it names the item or is attested', async () => {
    const repo = new GitRepo().from(daysAgo(270));
    repo.commit('Start', code());
    const old = repo.commit('named-1: work', code());
    const fields = { source_commit: old, updated: daysAgo(1) };
    repo.from(daysAgo(3)).commit('File them', { ...item('filed-1', fields), ...done('imported-1', fields) });
    repo.write({
      ...done('filed-1', fields),
      ...done('created-1', { ...fields, created: daysAgo(3) }),
      ...done('named-1', { ...fields, created: daysAgo(3) }),
      ...done('said-1', { ...fields, created: daysAgo(3), closed_because: 'It was there already' }),
    });
    const states = async () =>
      Object.values(await findings(repo))
        .map(({ id, state }) => `${id} ${state}`)
        .sort();
    const expected = (state) => [
      `created-1 ${state}`,
      `filed-1 ${state}`,
      'imported-1 fresh',
      'named-1 fresh',
      'said-1 fresh',
    ];
    repo.configure({ requireVerifiedEvidence: true });
    expect(await states()).toEqual(expected('unknown'));
    repo.configure({ requireTiedEvidence: true });
    expect(await states()).toEqual(expected('unproven').with(2, 'imported-1 unproven'));
  });

  test('bare digits are not taken for a PR', async () => {
    const { vault } = forgotten();
    expect(['123456', '#123456', '42'].map(offerOf)).toEqual([
      { source_commit: '123456' },
      { source_pr: '#123456' },
      { source_pr: '42' },
    ]);
    expect(await ask(vault, 'task-1', '--source-commit', '123456')).toMatchObject({
      allowed: false,
      reason: expect.stringContaining('#123456'),
    });
  });
});

describe('find-evidence', () => {
  test('takes the squash that names an item for the parts that it adds as done', async () => {
    const repo = repoWithBacklog();
    const parts = [1, 2, 3, 4, 5].map((number) => `task-9.${number}`);
    const sha = repo.commit(
      'Test it all (task-9) (#4)',
      Object.assign(code(), ...[...parts, 'task-8'].map((id) => done(id))),
    );
    expect(await evidence(repo)).toEqual(Object.fromEntries(parts.map((id) => [id, sha])));
  });

  test('takes neither a cleanup that closes items nor the commit that files them', async () => {
    const repo = repoWithBacklog({ ...item('epic-1'), ...item('epic-2'), 'examples/a.ts': 'a\nb\n' });
    repo.commit('Odds and ends', { ...done('epic-1'), ...done('epic-2'), 'examples/a.ts': 'a\n' });
    repo.commit('Speed up the export\n\nNew: task-3', { ...code(), ...item('task-3') });
    repo.commit('Done', done('task-3'));
    expect(await evidence(repo)).toEqual({});
  });

  test('takes a commit that changes only a document, even one beside the items', async () => {
    const repo = repoWithBacklog(item('task-1')).configure({ documents: ['Backlog/guide.md'] });
    const sha = repo.commit('task-1: write the guide', {
      'Backlog/guide.md': '# Guide\n',
      ...done('task-1'),
    });
    expect(await evidence(repo)).toEqual({ 'task-1': sha });
  });

  test('knows a note with its status in the body by the id in its file name', async () => {
    const repo = repoWithBacklog({ 'Backlog/task-4.2-login.md': '# Login\n\n**Status**: Completed\n' });
    const sha = repo.commit('Add a form (task 4.2)', code());
    expect(await evidence(repo)).toEqual({ 'Backlog/task-4.2-login.md': sha });
  });
});

test('suggestions go by rare words, named files and dates, and never close or write', async () => {
  const repo = new GitRepo().from(daysAgo(90));
  repo.commit('Start', code());
  repo.commit('Export invoices as CSV', code());
  repo.from(daysAgo(20));
  const undone = repo.commit('Export invoices as CSV, at last', { 'src/old.ts': 'x' });
  repo.git('revert', '--no-edit', undone);
  const byWords = repo.commit('CSV export for invoices', code());
  const byFile = repo.commit('Quote fields', { 'src/quote.ts': 'x' });
  repo.commit('Something else', code());
  const fields = { title: 'Export invoices as CSV', created: daysAgo(30) };
  repo.write({
    ...item('open-1', fields),
    ...done('done-1', { created: daysAgo(30) }, 'See src/quote.ts.\n'),
    'Backlog/idle.md': note({ id: 'idle-1', title: 'Scan barcodes', updated: daysAgo(30) }),
  });
  const suggested = [{ source_commit: byWords, subject: 'CSV export for invoices', probable: true }];
  expect(await verdicts(repo)).toMatchObject({
    'open-1': { verdict: 'fresh', suggestions: suggested },
    'idle-1': { suggestions: [] },
  });
  expect(await text(repo, 'triage')).toMatch(
    new RegExp(`keep \\(2\\)[^]*probably done in ${byWords.slice(0, 7)}`),
  );
  expect((await creation(repo, 'explain', 'open-1')).data.suggestions).toMatchObject(suggested);
  expect(await write(repo, 'find-evidence')).toMatchObject({
    changes: [],
    not_found: [
      {
        id: 'done-1',
        suggestions: [{ source_commit: byFile, why: expect.stringContaining('src/quote.ts') }],
      },
    ],
  });
  expect((await write(repo, 'reap', '--yes')).changes).toEqual([]);
});
