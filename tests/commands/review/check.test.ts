import { expect, test } from 'vitest';
import { check, recordReview, review } from '../../../cli/library';
import { obsx } from '../../helpers/cli';
import { git } from '../../helpers/hooks';
import { conversation } from '../../helpers/hosts';
import {
  AUTH,
  counts,
  guided,
  holds,
  pressing,
  queue,
  quote,
  record,
  refutes,
  storeFiles,
} from '../../helpers/review';

const LONGER = { 'src/auth.ts': AUTH.replace('30', '45') };
const checked = async (repo, ...args) => (await obsx(repo, ['--json', 'check', ...args])).data;
const broken = async (repo, ...args) =>
  (await checked(repo, ...args)).broken.map(({ line, kind, status }) => `${line} ${kind} ${status}`);

test('a false block is a refuted statement with its reason, until it is judged again', async () => {
  const repo = guided();
  await record(repo, refutes(3));
  const { code, data } = await obsx(repo, ['--json', 'check']);
  expect([code, data.broken]).toMatchObject([
    0,
    [{ line: 3, kind: 'statement', status: 'refuted', confidence: 'likely', why: 'It is an hour.' }],
  ]);
  expect((await obsx(repo, ['check', '--fail-on', 'likely'])).code).toBe(1);
  repo.write(LONGER);
  expect([await broken(repo), await pressing(repo)]).toEqual([
    ['3 statement refuted'],
    ['AGENTS.md:3 evidence_changed'],
  ]);
  await record(repo, holds(3, quote('= 45')));
  expect(await broken(repo)).toEqual([]);
});

test('a reopened block is a changed statement, with the commit, its words and the diff', async () => {
  const repo = guided();
  await record(repo, holds(3));
  repo.write(LONGER);
  const [uncommitted] = (await checked(repo)).broken;
  expect(uncommitted).toMatchObject({
    status: 'changed',
    confidence: 'likely',
    removed_by: null,
    target: 'src/auth.ts',
  });
  const sha = repo.commit('Keep sessions longer');
  repo.commit('Comment', { 'src/auth.ts': `// More\n${LONGER['src/auth.ts']}` });
  expect((await checked(repo)).broken).toMatchObject([
    { removed_by: sha, fingerprint: uncommitted.fingerprint },
  ]);
  expect((await obsx(repo, ['check'])).stdout).toMatch(
    /"Sessions last half an hour." \(reopened\)[^]*obsx review/,
  );
  expect((await obsx(repo, ['check', '--all'])).stdout).toMatch(
    /\| Sessions last half an hour.\n +changed by \w{7} .* Keep sessions longer\n[^]*\+export const SESSION_MINUTES = 45;/,
  );
  expect((await obsx(repo, ['check', '--format', 'github'])).stdout).toMatch(
    /^::warning file=AGENTS.md,line=3.*\[-export const SESSION_MINUTES = 30;\]/m,
  );
  const [run] = JSON.parse((await obsx(repo, ['check', '--format', 'sarif'])).stdout).runs;
  expect(run.results).toMatchObject([{ ruleId: 'statement_changed', level: 'warning' }]);
});

test('the setting "rules" raises statements or turns them off, and they can be acknowledged', async () => {
  const repo = guided();
  await record(repo, refutes(3));
  expect((await obsx(repo.configure({ rules: { statement: 'certain' } }), ['check'])).code).toBe(1);
  expect(await broken(repo.configure({ rules: { statement: 'off' } }))).toEqual([]);
  await obsx(repo.configure({}), ['acknowledge', '--allow-write']);
  expect(await checked(repo)).toMatchObject({ broken: [], acknowledged: { length: 1 } });
});

test('holds and no_claim settle the likely references of that time, and one that breaks later is reported', async () => {
  const text =
    'Use a helper such as `src/a.ts` or `src/b.ts`.\n\nA file such as `src/a.ts` will do.\n\nAnother such as `src/a.ts`.\n';
  const repo = guided({ 'AGENTS.md': text, 'src/a.ts': 'let a;\n', 'src/b.ts': 'let b;\n' });
  repo.commit('Remove a', { 'src/a.ts': null });
  expect(await pressing(repo)).toEqual([1, 3, 5].map((line) => `AGENTS.md:${line} doubt`));
  await record(
    repo,
    holds(1),
    { path: 'AGENTS.md', line: 3, verdict: 'no_claim' },
    { path: 'AGENTS.md', line: 5, verdict: 'cannot_tell' },
  );
  await record(repo, holds(1, quote('RETRIES')));
  expect([await broken(repo), await pressing(repo)]).toEqual([['5 path gone'], []]);
  const { explained } = await checked(repo, '--explain', 'AGENTS.md:3');
  expect(explained).toMatchObject([{ result: 'hidden', signals: expect.arrayContaining(['settled']) }]);
  repo.commit('Remove b', { 'src/b.ts': null });
  expect([await broken(repo), await pressing(repo)]).toEqual([
    ['1 path gone', '5 path gone'],
    ['AGENTS.md:1 doubt'],
  ]);
});

test("the queue has changed evidence, then what is false, then doubts, then the rest, and agents' files first", async () => {
  const text = (name) =>
    `New in ${name}.\n\nA ${name} such as \`src/a.ts\`.\n\nFalse in ${name}.\n\nOld in ${name}.\n`;
  const repo = guided({
    'AGENTS.md': '',
    'CLAUDE.md': text('x'),
    'About/README.md': text('y'),
    'src/a.ts': 'let a;\n',
  });
  for (const path of ['CLAUDE.md', 'About/README.md'])
    await record(repo, refutes(5, quote('RETRIES'), path), holds(7, quote(), path));
  repo.commit('Change', { ...LONGER, 'src/a.ts': null });
  expect((await queue(repo)).blocks.map(({ path, why }) => `${path[0]} ${why}`)).toEqual(
    ['evidence_changed', 'false', 'doubt', 'new'].flatMap((why) => [`C ${why}`, `A ${why}`]),
  );
});

test("check ends by saying how much of the agents' files has been reviewed", async () => {
  const repo = guided({ 'README.md': 'Other.\n' });
  const lastLine = async () => (await obsx(repo, ['check'])).stdout.trim().split('\n').at(-1);
  expect(await lastLine()).toMatch(/^Reviewed in the agents' files: 0 of 3 blocks\..*obsx review$/);
  await record(repo, { ...holds(1), end_line: 5 });
  expect(await lastLine()).toBe("Reviewed in the agents' files: 3 of 3 blocks.");
  expect((await checked(repo)).coverage).toMatchObject({ blocks: 3, holds: 3 });
});

test('a damaged store makes check say that it could not tell', async () => {
  const repo = guided().write({ '.obsx/reviews/a.jsonl': '<<<<<<< HEAD\n=======\n>>>>>>> theirs\n' });
  const { code, stdout } = await obsx(repo, ['check']);
  expect([code, stdout]).toEqual([
    2,
    expect.stringContaining('.obsx/reviews/a.jsonl:1 is a conflict marker'),
  ]);
});

test('check --since has the blocks that the change reopened, also where it recorded them itself', async () => {
  const repo = guided();
  await record(repo, holds(3));
  const base = repo.commit('Keep sessions longer', LONGER);
  expect(await broken(repo, '--since', base)).toEqual([]);
  repo.commit('Add a port', { 'src/port.ts': 'const PORT = 80;\n' });
  await record(repo, holds(5, quote('PORT = 80', 'src/port.ts')));
  repo.commit('Change the port', { 'src/port.ts': 'const PORT = 81;\n' });
  expect(await broken(repo, '--since', base)).toEqual(['5 statement changed']);
});

test('--since has a block that the change made false, but not one that it only found false', async () => {
  const repo = guided();
  const base = repo.commit('Comment', { 'src/other.ts': '// Other\n' });
  repo.commit('Keep sessions longer', LONGER);
  await record(
    repo,
    refutes(3, quote(LONGER['src/auth.ts'].split('\n')[0])),
    refutes(5, quote('RETRIES = 3')),
  );
  expect(await broken(repo, '--since', base)).toEqual(['3 statement refuted']);
});

test('a block that a squash brought in reopened is new in that change alone', async () => {
  const repo = guided();
  await record(repo.write({ 'src/port.ts': 'const PORT = 80;\n' }), holds(3, quote('= 80', 'src/port.ts')));
  repo.commit('Squash', { 'src/port.ts': 'const PORT = 81;\n' });
  repo.commit('Comment', { 'src/other.ts': '// Other\n' });
  for (const [ref, count] of [
    ['HEAD~2', 1],
    ['HEAD~', 0],
  ])
    expect([await broken(repo, '--since', ref), await pressing(repo, '--since', ref)]).toMatchObject([
      { length: count },
      { length: count },
    ]);
});

test('--since takes no damaged verdict for an old warning', async () => {
  const repo = guided();
  await record(repo, holds(3));
  const base = repo.commit('Review');
  repo.commit('Damage', { ...LONGER, [storeFiles(repo)[0]]: '{"version":1,"path":"AGENTS.md",' });
  expect((await obsx(repo, ['check', '--since', base])).code).toBe(2);
});

test('repair carries verdicts over, with their evidence', async () => {
  const repo = guided({
    'AGENTS.md': '# Guide\n\nSee `src/auth.ts` for the length.\n\nRetries are in `src/auth.ts`.\n',
  });
  await record(repo, holds(3), refutes(5, quote('RETRIES')));
  repo.git('mv', 'src/auth.ts', 'src/login.ts');
  repo.commit('Rename');
  await obsx(repo, ['repair', '--allow-write']);
  expect(repo.read('AGENTS.md')).toContain('src/login.ts');
  expect(await counts(repo)).toEqual({ holds: 1, false: 1, unreviewed: 1 });
  repo.write({ 'src/login.ts': LONGER['src/auth.ts'] });
  expect(await broken(repo)).toEqual(['3 statement changed', '5 statement refuted']);
});

test('stop gives the agent five of the blocks that its own changes reopened, once', async () => {
  const repo = guided({ 'AGENTS.md': Array.from({ length: 8 }, (_, n) => `- Claim ${n}`).join('\n') });
  await record(repo, holds(1), { ...holds(2, { glob: 'src/*' }), end_line: 8 });
  repo.commit('Keep sessions longer', LONGER);
  const agent = conversation(repo);
  await agent.start();
  expect(await agent.stop()).toBeFalsy();
  repo.write({ 'src/new.ts': '' });
  const said = await agent.stop();
  expect(said).toMatch(
    /reopened 7 reviewed blocks[^]*\| - Claim 1\n {2}@@ src\/\*\n {2}\+src\/new.ts[^]*obsx review AGENTS.md/,
  );
  expect(said.match(/^- AGENTS.md:\d/gm)).toEqual([2, 3, 4, 5, 6].map((line) => `- AGENTS.md:${line}`));
  expect(await agent.stop()).toBeFalsy();
});

test('post-read names false and reopened blocks, as soon as they are recorded', async () => {
  const repo = guided();
  const { read } = conversation(repo);
  await record(repo, holds(3));
  expect(await read(repo.at('AGENTS.md'))).toBeFalsy();
  await record(repo, refutes(5));
  repo.write(LONGER);
  expect(await read(repo.at('AGENTS.md'))).toMatch(/line 3: .*reopened[^]*line 5: .*false: It is an hour/);
});

test('pre-commit names the blocks that the staged change reopens, and lets it pass', async () => {
  const repo = guided();
  await record(repo, holds(3), holds(5, quote('RETRIES = 3')));
  git(repo.write(LONGER), 'add', '.');
  repo.write({ 'src/auth.ts': '' });
  const { code, stdout, stderr } = await obsx(repo, ['hook', 'pre-commit']);
  expect([code, (stdout + stderr).match(/AGENTS.md:\d/g)]).toEqual([0, ['AGENTS.md:3']]);
});

test('the library gives the queue, and records', async () => {
  const cwd = guided().path;
  const [, { id }] = (await review({ cwd, limit: 2 })).blocks;
  const verdicts = [{ ...refutes(3), id }, 'nonsense'];
  expect(await recordReview({ cwd, verdicts })).toMatchObject({
    recorded: { length: 1 },
    rejected: { length: 1 },
  });
  expect((await check({ cwd })).broken).toEqual([]);
  await recordReview({ cwd, verdicts, allowWrite: true });
  expect((await check({ cwd })).broken.length).toBe(1);
});

test('check --explain lists a statement', async () => {
  const repo = guided();
  await record(repo, refutes(3));
  const { data } = await obsx(repo, ['--json', 'check', '--explain', 'AGENTS.md:3']);
  expect(data.explained).toMatchObject([{ kind: 'statement', result: 'likely', signals: ['reviewed'] }]);
});
