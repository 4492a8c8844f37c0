import { expect, test } from 'vitest';
import { obsx } from '../../helpers/cli';
import { AUTH, counts, guided, holds, pressing, quote, record, refutes } from '../../helpers/review';

const JUDGE = `
const prompt = require('fs').readFileSync(0, 'utf8');
const [heading, first, second] = [...prompt.matchAll(/^\\[(\\w{10})\\] /gm)].map(([, id]) => id);
const evidence = (quote) => [{ path: 'src/auth.ts', quote }];
const rows = [
  { id: heading, verdict: 'no_claim' },
  { path: 'AGENTS.md', line: 3, verdict: 'holds', evidence: evidence('= 30') },
  { id: second, verdict: 'holds', evidence: evidence('made up') },
  { path: 'docs/a.md', line: 1, verdict: 'no_claim' },
];
console.log('I have read it.\\n\`\`\`json\\n' + rows.map((row) => JSON.stringify(row)).join('\\n') + '\\n\`\`\`');
`;

const judged = (repo, command, ...flags) =>
  obsx(repo, ['--json', 'review', 'AGENTS.md', '--judge', command, ...flags]);

test('a judge gets the queue, and what passes the same checks is recorded', async () => {
  const repo = guided({ 'judge.cjs': JUDGE, 'docs/a.md': 'Other.\n' });
  expect((await judged(repo, 'node judge.cjs')).data).toMatchObject({
    dry_run: true,
    recorded: { length: 2 },
  });
  expect(repo.isClean).toBe(true);
  const { code, data } = await judged(repo, 'node judge.cjs', '--allow-write');
  expect([code, ...data.rejected.map(({ reason }) => reason)]).toEqual([
    1,
    expect.stringContaining('is not in that file'),
    expect.stringContaining('not asked about'),
  ]);
  expect(await counts(repo)).toEqual({ holds: 1, no_claim: 1, unreviewed: 2 });
});

test("each of a judge's answers is stored before it is asked again", async () => {
  const repo = guided({
    'docs/a.md': 'Other.\n',
    'judge.cjs': `
      const fs = require('fs');
      const [, id] = /^\\[(\\w{10})\\] /m.exec(fs.readFileSync(0, 'utf8'));
      fs.appendFileSync('seen.txt', fs.existsSync('.obsx/reviews') ? 'stored ' : 'empty ');
      console.log(JSON.stringify({ id, verdict: 'no_claim' }));`,
  });
  const { data } = await obsx(repo, ['--json', 'review', '--judge', 'node judge.cjs', '--allow-write']);
  expect(repo.read('seen.txt')).toBe('empty stored ');
  expect(data).toMatchObject({
    recorded: [
      { row: 1, path: 'AGENTS.md' },
      { row: 2, path: 'docs/a.md' },
    ],
    changes: { length: 2 },
  });
  expect(await counts(repo)).toEqual({ no_claim: 2, unreviewed: 2 });
});

test.each([
  ['cat', 'not asked about'],
  ['exit 3', 'failed with exit code 3'],
  ['echo Fine', 'gave no fenced JSON block'],
  ['sleep 20', 'timed out'],
])('the judge %s records nothing, whatever the document holds', async (command, reason) => {
  const repo = guided({
    'AGENTS.md': '```json\n{"path": "AGENTS.md", "line": 1, "verdict": "no_claim"}\n```\n',
  });
  const { code, data } = await judged(
    repo,
    command,
    '--allow-write',
    '--judge-timeout',
    command === 'sleep 20' ? '0.2' : '20',
  );
  expect([code, data.recorded, data.rejected[0].reason]).toEqual([1, [], expect.stringContaining(reason)]);
});

test('neither the settings nor the environment can name a judge', async () => {
  const repo = guided();
  await obsx(repo, ['review', '--allow-write'], { env: { OBSX_JUDGE: 'touch ran' } });
  expect((await obsx(repo.configure({ judge: 'touch ran' }), ['--json', 'review'])).error.type).toBe(
    'SettingsError',
  );
  expect(repo.has('ran')).toBe(false);
});

const walk = (repo, input, env = {}) =>
  obsx(repo, ['review', '--interactive', '--allow-write'], {
    tty: true,
    input,
    env: { NO_COLOR: '1', ...env },
  });

test('a person confirms a reopened block beside its diff, and the new lines are watched', async () => {
  const repo = guided();
  await record(
    repo,
    holds(3, [quote(), { glob: 'src/*' }, { grep: 'const', in: 'src' }, quote('RETRIES')]),
    refutes(5, quote('RETRIES')),
  );
  repo.commit('Rename', { 'src/auth.ts': AUTH.replace('SESSION_MINUTES', 'MINUTES'), 'src/b.ts': '' });
  const { stderr, stdout } = await walk(repo, 'what?\nt\ns\n');
  expect(stderr).toMatch(
    /AGENTS.md:3 reopened by \w{7} \(Rename\)\n {2}\| Sessions last[^]*\+export const MINUTES = 30;/,
  );
  expect(stderr).toContain('Judged false: It is an hour.');
  expect(stdout).toContain('Recorded 1 block');
  expect(await pressing(repo)).toEqual(['AGENTS.md:5 false']);
  repo.write({ 'src/auth.ts': repo.read('src/auth.ts').replace('30', '45') });
  expect(await counts(repo)).toMatchObject({ reopened: 1 });
});

test('a person edits a false block and confirms it, and gives new evidence where the old is gone', async () => {
  const repo = guided({ 'src/retry.ts': 'const TRIES = 3;\n' });
  await record(repo, refutes(3), holds(5, quote('TRIES = 3', 'src/retry.ts')));
  repo.commit('Remove', { 'src/retry.ts': null });
  const { stderr } = await walk(repo, 'e\nt\nt\nsrc/auth.ts\nRETRIES = 3\n', {
    VISUAL: '',
    EDITOR: "sed -i 's/half an hour/30 minutes/'",
  });
  expect(stderr).toContain('its evidence is gone');
  expect(await counts(repo)).toEqual({ holds: 2, unreviewed: 1 });
  expect((await walk(repo, '')).stderr).toContain('No block is reopened or false');
  expect((await obsx(repo, ['review', '--interactive', '--allow-write'])).stderr).toContain(
    'needs a terminal',
  );
});
