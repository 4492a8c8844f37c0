import fc from 'fast-check';
import { expect, test } from 'vitest';
import { creation, findings, runFix, states, text, write } from '../helpers/cli';
import { frontmatter, items, snapshot } from '../helpers/notes';
import { daysAgo, Folder, GitRepo, note, NOW, project } from '../helpers/repo';

const OLD = { last_verified_at: daysAgo(30) };
const fieldsOf = (vault, id) => frontmatter(vault, `Backlog/${id}.md`);

test('verify sets the verification fields, and gives a commit only to an open note that rests on code', async () => {
  const { repo, vault, first } = project();
  const head = repo.commit('Second', { 'src/app.ts': '2' });
  vault.write(
    items({
      plain: { ...OLD, authority_level: 'conflicting' },
      grounded: { source_commit: first, authority_level: 'repo_grounded' },
      closed: { status: 'done', source_commit: first, authority_level: 'stale_needs_review' },
    }),
  );
  await write(
    vault,
    'verify',
    'PLAIN',
    'Backlog\\grounded.md',
    '--id',
    'closed',
    '--by',
    'ana',
    '--because',
    'read: it',
  );
  const stamp = { last_verified_at: NOW, last_verified_by: 'ana', verification_source: 'read: it' };
  expect(fieldsOf(vault, 'plain')).toEqual({
    id: 'plain',
    status: 'ready',
    authority_level: 'verified_current',
    baseline_commit: head,
    ...stamp,
  });
  expect(fieldsOf(vault, 'grounded')).toMatchObject({
    authority_level: 'repo_grounded',
    source_repo: 'erp',
    source_commit: head,
    baseline_commit: head,
  });
  expect(vault.read('Backlog/closed.md')).toContain(`source_commit: ${first}\n`);
  expect(await states(vault)).toEqual({ plain: 'fresh', grounded: 'fresh', closed: 'fresh' });
  expect((await creation(vault, 'status')).data.recent_events).toMatchObject(
    Array(3).fill({ event_type: 'note.verified', payload: { by: 'ana' } }),
  );
  expect((await creation(vault, 'can-complete', 'grounded')).data.evidence).toBe('unconfirmed');
});

test('a note that is fresh and verified is left alone, unless forced', async () => {
  const vault = new Folder().write(items({ a: { authority_level: 'verified_current' } }));
  const before = snapshot(vault);
  expect(await write(vault, 'verify', 'a')).toMatchObject({ changes: [], unchanged: [{ id: 'a' }] });
  expect(await text(vault, 'verify', 'a')).toContain('--force');
  expect(snapshot(vault)).toEqual(before);
  await write(vault, 'verify', 'a', '--force');
  expect(fieldsOf(vault, 'a')).toMatchObject({ last_verified_at: NOW, last_verified_by: 'tester' });
});

test('a passed valid_until is renewed, and one that is given must lie ahead', async () => {
  const vault = new Folder().write(items({ a: { valid_until: daysAgo(1) }, b: OLD }));
  await write(vault, 'verify', 'a');
  expect(fieldsOf(vault, 'a').valid_until).toBe(daysAgo(-7));
  expect((await creation(vault, 'verify', 'b', '--valid-until', daysAgo(1))).code).toBe(1);
  expect((await creation(vault, 'verify', 'b', '--valid-until', '03/04/2026')).code).toBe(2);
  await write(vault, 'verify', 'b', '--valid-until', '2026-06-01');
  expect((await write(vault, 'verify', 'b', '--valid-until', '2026-06-01')).changes).toEqual([]);
  expect(await states(vault, '--now', '2026-05-30')).toEqual({ a: 'stale', b: 'fresh' });
});

test('verify follows a moved source and drops a deleted one, in the diff', async () => {
  const { repo, vault } = project({ 'a.ts': 'export const a = 1;\n', 'b.ts': 'export const b = 2;\n' });
  await write(vault.write(items({ n: {} })), 'verify', 'n', '--source', 'a.ts', '--source', 'b.ts');
  repo.git('mv', 'a.ts', 'c.ts');
  repo.commit('Move', { 'b.ts': null });
  const [{ diff }] = (await write(vault, 'verify', 'n')).changes;
  expect(diff).toMatch(/^- +- a\.ts\n- +- b\.ts\n\+ +- c\.ts$/m);
  expect(fieldsOf(vault, 'n')).toMatchObject({
    sources: ['c.ts'],
    source_hashes: [expect.stringMatching(/^[0-9a-f]{64} {2}c\.ts$/)],
  });
  expect((await creation(vault, 'verify', 'n', '--source', 'nowhere.ts')).error.message).toContain(
    'nowhere.ts',
  );
});

test('verify refuses a note that mentions a path that has gone, and changes its text only with --repair', async () => {
  const { repo, vault, first } = project();
  vault.write({ 'Backlog/a.md': note({ id: 'a', source_commit: first }, 'See src/app.ts.\n') });
  repo.git('mv', 'src/app.ts', 'src/main.ts');
  repo.commit('Rename');
  const before = snapshot(vault);
  expect((await creation(vault, 'verify', 'a', '--allow-write')).error).toMatchObject({
    type: 'VerifyRefused',
    message: expect.stringContaining('line 5: src/app.ts moved to src/main.ts'),
  });
  expect(snapshot(vault)).toEqual(before);
  await write(vault, 'verify', 'a', '--repair');
  expect(vault.read('Backlog/a.md')).toContain('See src/main.ts.');
  expect(await states(vault)).toEqual({ a: 'fresh' });
});

test('--pin makes sources of what the note names, and --unchanged takes the notes that nothing touched', async () => {
  const { repo, vault, first } = project({
    'src/a.ts': 'export function parseOrder() {}\n',
    'src/b.ts': '1',
  });
  const about = (body, more = {}) => ({ source_commit: first, body, ...more });
  vault.write(
    items({
      same: about('`parseOrder` in src/a.ts'),
      near: about('See src/b.ts'),
      vague: about('Some day'),
      child: about('See src/a.ts', { derived_from: 'near' }),
    }),
  );
  repo.commit('Second', { 'src/b.ts': '2' });
  expect(await write(vault, 'verify', '--unchanged')).toMatchObject({
    verified: [{ id: 'same' }],
    warnings: [expect.stringContaining('child')],
  });
  expect((await write(vault, 'verify', 'same', 'vague', '--pin')).warnings).toEqual([
    expect.stringContaining('vague'),
  ]);
  expect(fieldsOf(vault, 'same').sources).toEqual(['src/a.ts#parseOrder']);
  repo.commit('Third', { 'src/b.ts': '3' });
  expect(await states(vault)).toEqual({ same: 'fresh', near: 'stale', vague: 'stale', child: 'stale' });
});

test.each([
  ['an upstream note', { a: { derived_from: 'up' }, up: OLD }, 'up'],
  ['a duplicate id', { a: OLD, twin: { id: 'a' } }, 'twin.md'],
  ['a completion without evidence', { a: { status: 'done' } }, 'evidence'],
  ['a dropped note', { a: { status: 'archived' } }, 'archived'],
])('%s stops the whole run, and is named', async (_name, notes, words) => {
  const vault = new Folder().write(items({ ...notes, other: OLD }));
  const before = snapshot(vault);
  const { code, error } = await creation(vault, 'verify', 'other', 'a', '--allow-write');
  expect([code, error.type, error.message]).toEqual([1, 'VerifyRefused', expect.stringContaining(words)]);
  expect(snapshot(vault)).toEqual(before);
});

test('a refusal leads to the upstream note that is at fault, however deep', async () => {
  const vault = new Folder().write(
    items({ a: { derived_from: 'b' }, b: { derived_from: 'c' }, c: { valid_until: 'soon' } }),
  );
  const { error } = await creation(vault, 'verify', 'a', '--upstream');
  expect(error.hint).toBe("First, for Backlog/c.md: Correct valid_until in the note's frontmatter.");
});

test('notes are judged together, also where one is the source of another', async () => {
  const vault = new Folder().write({
    ...items({ child: { derived_from: '[[Spec]]', sources: ['[[Spec]]'] } }),
    'Spec.md': note(OLD),
  });
  await write(vault, 'verify', 'child', 'Spec.md');
  expect(await states(vault)).toEqual({ child: 'fresh' });
});

test.each(['', 'docs/vault'])(
  'with the vault at "%s" in the repo, committing a verified note stales nothing',
  async (folder) => {
    const repo = new GitRepo();
    const first = repo.commit('Start', { 'a.ts': '1' });
    const vault = new Folder(repo.at(folder)).write(items({ a: { source_commit: first } }));
    repo.commit('Move on', { 'a.ts': '2' });
    await write(vault, 'verify', 'a');
    await write(vault, 'sync', 'start');
    await write(vault, 'sync', 'checkpoint', '--summary', 'Half');
    repo.commit('Verify');
    expect(await states(repo.clone())).toEqual({ a: 'fresh' });
    expect((await write(vault, 'verify', 'a')).changes).toEqual([]);
    expect(repo.isClean).toBe(true);
  },
);

test('a fix carries the flags that find the same vault, repo and note', async () => {
  const { repo, first } = project();
  repo.commit('Second', { 'src/app.ts': '2' });
  const vault = new Folder(new Folder().at("Ana's notes")).write({
    '-a b/$(x).md': note({ source_commit: first }),
    'id.md': note({ id: '--force', ...OLD }),
  });
  const flags = ['--vault', vault.path, '--repo', repo.path, '--include', '**/*.md', '--strict'];
  const elsewhere = new Folder();
  for (const { fix } of Object.values(await findings(elsewhere, ...flags))) await runFix(elsewhere, fix);
  expect(Object.values(await states(elsewhere, ...flags))).toEqual(['fresh', 'fresh']);
});

test("every stale note's fix makes it fresh in one run, and a second run writes nothing", async () => {
  const code = (n) => `export function one() {\n  return ${n};\n}\nexport function two() {\n  return 2;\n}\n`;
  const { repo, first } = project({
    'src/same.ts': '0',
    'src/edit.ts': code(1),
    'src/gone.ts': 'gone',
    'src/old.ts': 'moves',
    'lib/a.ts': '1',
  });
  repo.git('switch', '-qc', 'side');
  const side = repo.commit('Side', { 'src/same.ts': 'side' });
  repo.git('switch', '-q', 'main');
  repo.git('mv', 'src/old.ts', 'src/new.ts');
  const head = repo.commit('Move on', {
    'src/edit.ts': `// New\n${code(9)}`,
    'src/gone.ts': null,
    'lib/b.ts': '1',
  });
  repo.write({ 'lib/a.ts': 'not committed' });

  const maybe = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
  const some = (...values) => fc.option(fc.subarray(values, { maxLength: 2 }), { nil: undefined, freq: 2 });
  const fields = fc.record({
    status: maybe('ready', 'In Progress'),
    last_verified_at: maybe(daysAgo(1), daysAgo(4.9995), daysAgo(30), '1 January 2026'),
    created: fc.constant(daysAgo(40)),
    authority_level: maybe(
      'repo_grounded',
      'verified_current',
      'fresh_user_instruction',
      'stale_needs_review',
    ),
    staleness_policy: maybe('repo-commit', 'ttl', 'manual'),
    valid_until: maybe(daysAgo(2), '2026-03-01', daysAgo(-9)),
    review_cycle_days: maybe(1, 60),
    source_commit: maybe(first, first.slice(0, 7), side, head, 'a'.repeat(40)),
    sources: some(
      'src/same.ts',
      'src/edit.ts',
      'src/edit.ts#one',
      'src/edit.ts:4-6',
      'src/gone.ts',
      'src/old.ts',
      'lib/',
      'src/*.ts',
      '[[Spec]]',
    ),
    source_hashes: some(`${'0'.repeat(64)}  src/edit.ts`, `${'0'.repeat(64)}  src/gone.ts`),
    derived_from: some('n0', '[[n1]]', 'n2', 'nobody'),
    body: maybe('See src/gone.ts and src/old.ts', 'See src/old.ts', '`one()` in src/edit.ts'),
  });
  let fixed = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(fields, { minLength: 3, maxLength: 3 }),
      fc.boolean(),
      fc.boolean(),
      async (notes, strict, isCrlf) => {
        const files = items(Object.fromEntries(notes.map((one, index) => [`n${index}`, one])));
        const saved = Object.entries(files).map(([path, content]) => [
          path,
          isCrlf ? content.replaceAll('\n', '\r\n') : content,
        ]);
        const vault = new Folder()
          .configure({ repos: { erp: repo.path }, strict })
          .write({ ...Object.fromEntries(saved), 'Spec.md': '# Spec\n' });
        // No command can mend a mention of a deleted file, so its fix names the line for a person to edit.
        for (const { path, broken, fix } of Object.values(await findings(vault))) {
          const gone = broken.find(({ status, confidence }) => status === 'gone' && confidence === 'certain');
          if (!gone) continue;
          expect(fix).toContain(`Edit line ${gone.line} (src/gone.ts)`);
          vault.write({ [path]: vault.read(path).replace('See src/gone.ts and ', 'See ') });
        }
        for (const id of ['n2', 'n1', 'n0']) {
          const { state, fix } = (await findings(vault))[id];
          if (state !== 'stale') continue;
          await runFix(vault, fix);
          expect((await states(vault))[id]).toBe('fresh');
          const before = snapshot(vault);
          await runFix(vault, fix);
          expect(snapshot(vault)).toEqual(before);
          fixed++;
        }
      },
    ),
    { numRuns: 15, endOnFailure: true },
  );
  expect(fixed).toBeGreaterThan(15);
});

test('a range that was pinned over an uncommitted shift is not shifted twice', async () => {
  const lines = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('');
  const { repo, vault, first } = project({ 'a.txt': lines });
  vault.write(items({ a: { source_commit: first, sources: ['a.txt:10-12'] } }));
  repo.write({ 'a.txt': `x\ny\n${lines}` });
  await write(vault, 'verify', 'a');
  repo.commit('Edit', { 'a.txt': `x\ny\n${lines.replace('line 11', 'edited')}` });
  await write(vault, 'verify', 'a');
  expect(frontmatter(vault, 'Backlog/a.md').sources).toEqual(['a.txt:12-14']);
});
