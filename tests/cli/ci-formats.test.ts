import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { describe, expect, test } from 'vitest';
import { sarifLog } from '../../cli/output/ci/sarif';
import { check } from '../../cli/library';
import { annotations, jobSummary } from '../../cli/output/ci/github';
import { obsx } from '../helpers/cli';
import { daysAgo, Folder, GitRepo, note, NOW } from '../helpers/repo';

function repoWith(files) {
  const repo = new GitRepo();
  repo.commit('Start', { 'src/app.ts': 'export const app = 1;\n', ...files });
  return repo;
}

async function github(repo, ...args) {
  const folder = new Folder();
  const env = { GITHUB_STEP_SUMMARY: folder.at('summary.md') };
  const { code, stdout } = await obsx(repo, [...args, '--now', NOW, '--format', 'github'], { env });
  return { code, lines: stdout.trimEnd().split('\n'), summary: folder.read('summary.md') };
}

async function sarif(repo, ...args) {
  return JSON.parse((await obsx(repo, [...args, '--now', NOW, '--format', 'SARIF'])).stdout).runs[0];
}

const ODD_NAME = 'docs/a\n::error::b,\u001b[31m<i>`%.md';

describe('--format github', () => {
  test('points at the reference, and lists in the summary what GitHub would drop', async () => {
    const links = Array.from({ length: 25 }, (_, index) => `- [Page](page-${index}.md)\n`).join('');
    const { code, lines, summary } = await github(repoWith({ 'README.md': links }), 'check');
    expect([code, lines[0]]).toEqual([
      1,
      '::error file=README.md,line=1,col=10,endColumn=18,title=A link leads nowhere::the link to page-0.md leads nowhere.',
    ]);
    expect(lines.at(-1)).toContain('The other 15 are in this log and in the job summary');
    expect(summary.match(/^- \*\*error\*\* `README\.md:\d+`/gm)).toHaveLength(25);
  });

  test('makes errors of only the warnings that fail the audit, with paths from the root of the repo', async () => {
    const repo = repoWith({
      'notes/Backlog/done.md': note({ id: 'A', status: 'done' }),
      'notes/Backlog/old.md': note({ id: 'B', updated: daysAgo(400) }),
      'notes/Backlog/torn.md': '---\nid: [\n---\n',
    });
    const { code, lines } = await github(repo, 'audit', '--vault', 'notes', '--fail-on', 'unproven');
    expect([code, ...lines.map((line) => line.split(',title')[0])]).toEqual([
      1,
      '::error file=notes/Backlog/done.md,line=3',
      expect.stringMatching(/^::warning file=notes\/Backlog\/torn\.md/),
      '::notice file=notes/Backlog/old.md',
      '3 notes: 1 unproven, 1 stale, 1 invalid.',
      'Failed on: unproven',
    ]);
  });

  test('only counts what is acknowledged, with --since too', async () => {
    const repo = repoWith({ 'Backlog/a.md': note({ updated: daysAgo(1) }, 'See `src/app.ts`.\n') });
    repo.commit('Remove the app', { 'src/app.ts': null });
    await obsx(repo, ['acknowledge', '--now', NOW, '--allow-write']);
    for (const command of [['check'], ['audit', '--fail-on', 'gone']]) {
      const { code, lines } = await github(repo, ...command, '--since', 'HEAD~');
      expect([code, lines[1]]).toEqual([0, 'Passed over 1 acknowledged warning.']);
    }
  });

  test('keeps a file name with a newline or an escape as text', async () => {
    const { lines, summary } = await github(repoWith({ [ODD_NAME]: '[x](gone.md)\n' }), 'check');
    expect(lines).toHaveLength(2);
    expect(lines[0]).toContain('file=docs/a%0A%3A%3Aerror%3A%3Ab%2C\ufffd[31m<i>`%25.md,line=1');
    expect(summary).not.toContain('\u001b');
  });

  test('keeps any text within one command and one list item', () => {
    const pieces = [
      '\n',
      '\r',
      '::',
      '`',
      '<b>',
      '[a](b)',
      '*',
      '_',
      '\\',
      '&amp;',
      'https://a.b',
      '\u001b',
      ' ',
      'x',
    ];
    const texts = fc.array(fc.constantFrom(...pieces)).map((some) => `a${some.join('')}`);
    const markdown = new MarkdownIt({ html: true, linkify: true });
    const property = fc.property(texts, (text) => {
      const problems = [
        { level: 'error', title: text, message: text, place: { path: text, isInRepo: true } },
      ];
      expect(annotations(problems, [])).toMatch(/^::error file=[^:,\p{Cc}]*,title=[^:,\r\n]*::\P{Cc}*$/u);
      const tags = markdown.render(jobSummary('Check', problems, [])).match(/(?<=<)\w+/g);
      expect(tags).toEqual(['h2', 'ul', 'li', 'strong', 'code']);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test('counts what does not fit in a summary', () => {
    const problems = Array(100).fill({ level: 'error', title: '', message: 'x'.repeat(87), place: null });
    expect(jobSummary('Check', problems, [], 1050)).toContain('The log has 90 more lines');
  });
});

describe('--format sarif', () => {
  test('gives rule ids, regions, and fingerprints that outlast a shift of lines', async () => {
    const repo = repoWith({ [ODD_NAME]: '[x](gone.md) [y](gone.md)\n' });
    const before = await sarif(repo, 'check');
    const text = { text: expect.any(String) };
    expect(before.tool.driver.rules).toMatchObject([
      { id: 'broken_link', fullDescription: text, help: text },
    ]);
    const { artifactLocation, region } = before.results[0].locations[0].physicalLocation;
    expect(decodeURIComponent(artifactLocation.uri)).toBe(ODD_NAME);
    expect(region).toEqual({ startLine: 1, startColumn: 5, endColumn: 12 });

    repo.commit('Add a title', { [ODD_NAME]: `# Title\n\n${repo.read(ODD_NAME)}` });
    const fingerprints = ({ results }) =>
      results.map((result) => result.partialFingerprints.primaryLocationLineHash);
    expect(new Set(fingerprints(before)).size).toBe(2);
    expect(fingerprints(await sarif(repo, 'check'))).toEqual(fingerprints(before));
  });

  test('serves the audit, and says when a check could not be made', async () => {
    const repo = repoWith({ 'Backlog/a.md': note({ status: 'done' }), 'README.md': 'See `src/app.ts`.\n' });
    expect((await sarif(repo, 'audit', '--fail-on', 'unproven')).results).toMatchObject([
      { ruleId: 'no_evidence', level: 'error' },
    ]);
    repo.commit('Remove the app', { 'src/app.ts': null });
    expect(await sarif(repo.clone('--depth', '1'), 'check')).toMatchObject({
      invocations: [{ executionSuccessful: false }],
      results: [{ ruleId: 'unchecked' }],
    });
  });
});

test('a SARIF log keeps to what code scanning takes, and counts the rest', () => {
  const problem = {
    rule: 'broken_link',
    level: 'error',
    message: 'Dead',
    place: { path: 'a.md' },
    subject: '',
  };
  const [{ results, invocations }] = JSON.parse(
    sarifLog('check', Array(25_002).fill(problem), [], true),
  ).runs;
  expect(results).toHaveLength(25_000);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toBe('2 more results were left out.');
});

test('--format gitlab gives a Code Quality report, whose fingerprints outlast a shift of lines', async () => {
  const repo = repoWith({
    'README.md': '[x](gone.md) [y](gone.md)\n',
    'Backlog/a.md': note({ status: 'done' }),
  });
  const report = async (command) => JSON.parse((await obsx(repo, [command, '--format', 'gitlab'])).stdout);
  const before = await report('check');
  const entry = {
    description: expect.stringContaining('gone.md'),
    check_name: 'broken_link',
    fingerprint: expect.any(String),
    severity: 'major',
    location: { path: 'README.md', lines: { begin: 1 } },
  };
  expect(before).toEqual([entry, entry]);
  expect(before[0].fingerprint).not.toBe(before[1].fingerprint);
  repo.commit('Add a title', { 'README.md': `# Title\n\n${repo.read('README.md')}` });
  expect(await report('check')).toEqual(
    before.map((one) => ({ ...one, location: { path: 'README.md', lines: { begin: 3 } } })),
  );
  expect(await report('audit')).toMatchObject([{ check_name: 'no_evidence', severity: 'minor' }]);
});

test("the library's check gives the data of the command, in a repo without a vault", async () => {
  const repo = repoWith({ 'README.md': '[x](gone.md)\n', 'docs/a.md': '# A\n' });
  expect(await check({ cwd: repo.path })).toEqual((await obsx(repo, ['check', '--json'])).data);
  expect(await check({ cwd: repo.path, since: 'HEAD' })).toMatchObject({ broken: [], since: { older: 1 } });
  expect(await check({ cwd: repo.path, paths: ['docs'] })).toMatchObject({ checked: 1, broken: [] });
  await expect(check({ cwd: repo.path, since: 'nowhere' })).rejects.toMatchObject({ type: 'UsageError' });
});
