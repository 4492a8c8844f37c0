import { describe, expect, test } from 'vitest';
import { creation, findings, obsx, text, write } from '../../helpers/cli';
import { conversation } from '../../helpers/hosts';
import { items } from '../../helpers/notes';
import { brokenIn, codeOf } from '../../helpers/references';
import { GitRepo, note } from '../../helpers/repo';

const DOUBTED = 'Do not edit `src/a.ts`.\n';
const PLAIN = 'Read `src/a.ts`.\n';

/** A repo with some Markdown, in which `src/a.ts` was then removed. */
function afterRemoval(files) {
  const repo = new GitRepo();
  repo.commit('Start', { 'src/a.ts': codeOf('a'), 'src/b.ts': codeOf('b'), ...files });
  repo.commit('Remove', { 'src/a.ts': null });
  return repo;
}

describe('what is only likely', () => {
  test('passes the check in a few lines, unless it is asked to fail or to be shown', async () => {
    const pages = Array.from({ length: 30 }, (_, n) => [`docs/${n}.md`, DOUBTED + DOUBTED]);
    const repo = afterRemoval(Object.fromEntries(pages));
    const plain = await obsx(repo, ['check']);
    expect(plain.code).toBe(0);
    expect(plain.stdout).toContain('docs/0.md:1: 2 likely: src/a.ts');
    expect(plain.stdout).toContain('No reference is certainly broken. 60 are likely, in 30 files.');
    expect(plain.stdout.split('\n').length).toBeLessThan(14);
    expect((await text(repo, 'check', '--all')).match(/negated: Its sentence/g)).toHaveLength(60);
    expect((await obsx(repo, ['check', '--fail-on', 'Likely'])).code).toBe(1);
    expect((await creation(repo, 'check', '--fail-on', 'maybe')).error.message).toContain('certain, likely');
  });

  test('is likely for verify too, in a file that the audit does not cover', async () => {
    const repo = afterRemoval({
      'AGENTS.md': 'As of 2026-01-05, `src/a.ts` has ten callers.\n',
      '.obsx/config.json': '{}',
    });
    expect((await creation(repo, 'check')).data.broken).toMatchObject([{ confidence: 'likely' }]);
    expect((await creation(repo, 'verify', 'AGENTS.md', '--allow-write')).error).toBeUndefined();
    expect((await creation(repo, 'check')).data.broken).toEqual([]);
  });

  test('is a warning in CI, and an error only where it fails the check', async () => {
    const repo = afterRemoval({ 'a.md': DOUBTED, 'b.md': PLAIN });
    const levels = async (...flags) =>
      JSON.parse((await obsx(repo, ['check', '--format', 'sarif', ...flags])).stdout).runs[0].results.map(
        ({ level }) => level,
      );
    expect([await levels(), await levels('--fail-on', 'likely')]).toEqual([
      ['error', 'warning'],
      ['error', 'error'],
    ]);
    expect((await obsx(repo, ['check', '--format', 'github'])).stdout).toMatch(
      /^::error .*file=b\.md.*\n::warning .*file=a\.md.*Likely: /m,
    );
  });

  test('makes a note stale and nearby, is named by verify, and is settled by it', async () => {
    const repo = afterRemoval(items({ a: { body: `${DOUBTED}\nDo not edit \`src/b.ts\`.` } }));
    expect((await findings(repo)).a).toMatchObject({ state: 'stale', impact: 'nearby' });
    expect((await creation(repo, 'freshness-audit', '--fail-on', 'gone')).code).toBe(0);
    expect((await write(repo, 'verify', 'a')).warnings).toEqual([
      expect.stringContaining('src/a.ts is gone'),
    ]);
    expect([(await findings(repo)).a.state, await brokenIn(repo)]).toEqual(['fresh', []]);
    repo.commit('Remove the other', { 'src/b.ts': null });
    expect(await brokenIn(repo)).toEqual(['src/b.ts gone?']);
    await write(repo, 'verify', 'a');
    expect(await brokenIn(repo)).toEqual([]);
  });

  test('is named by the staleness gate, which passes', async () => {
    const repo = afterRemoval({}).write({ 'design.md': DOUBTED });
    const { code, data } = await creation(repo, 'staleness-gate', 'design.md');
    expect([code, data.state]).toEqual([0, 'current']);
    expect(data.warnings).toEqual([expect.stringContaining('line 1 is likely wrong')]);
  });

  test('is told by stop as what it is', async () => {
    const repo = new GitRepo();
    repo.commit('Start', { 'src/a.ts': codeOf('a'), 'a.md': DOUBTED, 'b.md': PLAIN });
    const agent = conversation(repo);
    await agent.start();
    repo.write({ 'src/a.ts': null });
    expect(await agent.stop()).toMatch(
      /broke 1 reference \(and likely 1 more\).*\n- b\.md:1: src\/a\.ts is gone\n- a\.md:1: likely: /,
    );
  });
});

test('naming a file settles that it is live', async () => {
  const repo = afterRemoval({ 'docs/history.md': PLAIN, 'CHANGELOG.md': PLAIN });
  expect(await brokenIn(repo)).toEqual(['src/a.ts gone?']);
  expect(await brokenIn(repo, 'docs/history.md', 'CHANGELOG.md')).toEqual(['src/a.ts gone', 'src/a.ts gone']);
});

describe('--explain', () => {
  test('lists each reference with its result and signals, for a file or a line', async () => {
    const lines = [
      PLAIN,
      DOUBTED,
      'See `src/b.ts` and/or `src/none.ts`.\n',
      '## Log\n\nAs in e.g. `src/a.ts`.\n',
    ];
    const repo = afterRemoval({ 'a.md': lines.join('\n'), 'b.md': PLAIN });
    const explained = async (place) =>
      (await creation(repo, 'check', '--explain', place)).data.explained.map(
        ({ line, text: typed, result, signals }) => [line, typed, result, ...signals].join(' '),
      );
    expect(await explained('a.md')).toEqual([
      '1 src/a.ts certain',
      '3 src/a.ts likely negated',
      '5 src/b.ts holds',
      '5 src/none.ts hidden never-existed',
      '9 src/a.ts hidden example under-log',
    ]);
    expect(await explained('a.md:3')).toEqual(['3 src/a.ts likely negated']);
    expect(await text(repo, 'check', '--explain', 'a.md:3')).toContain('a.md:3:14: likely: path src/a.ts');
    expect((await creation(repo, 'check', '--explain', 'none.md')).error.type).toBe('NoteNotFound');
  });

  test('says why a file was left out', async () => {
    const repo = afterRemoval({ 'CHANGELOG.md': PLAIN, 'reports/2026-03-01.md': PLAIN });
    expect(await text(repo, 'check', '--explain', 'CHANGELOG.md')).toMatch(/left out.*\n +changelog: /);
    expect((await creation(repo, 'check', '--explain', 'reports')).data).toMatchObject({
      skipped: [{ reason: 'record', signals: ['record-name', 'dated'] }],
      explained: [{ result: 'hidden', message: 'src/a.ts is gone' }],
    });
  });
});

describe('users settle the rest', () => {
  test('with the setting records, in check and in the audit', async () => {
    const repo = afterRemoval({ 'docs/then/a.md': PLAIN, 'docs/now.md': note({ id: 'now' }, PLAIN) });
    repo.configure({ records: ['docs/then'], documents: ['docs/**'] });
    expect((await creation(repo, 'check')).data).toMatchObject({
      broken: [{ path: 'docs/now.md' }],
      skipped: [{ path: 'docs/then/a.md', reason: 'record' }],
    });
    expect(Object.values(await findings(repo)).map(({ state }) => state)).toEqual(['stale', 'fresh']);
  });

  test.each([
    ['off', []],
    ['likely', ['src/a.ts gone?', 'src/a.ts gone?']],
    ['Likely', ['src/a.ts gone?', 'src/a.ts gone?']],
    ['certain', ['src/a.ts gone', 'src/a.ts gone']],
  ])('with a rule that is %s', async (level, expected) => {
    const repo = afterRemoval({ 'a.md': `${PLAIN}\n${DOUBTED}` }).configure({ rules: { path: level } });
    expect(await brokenIn(repo)).toEqual(expected);
  });

  test.each([
    [{ rules: { path: 'warn' } }, /rules\.path must be one of off, likely, certain/],
    [{ rules: { paths: 'off' } }, /"rules\.paths".*The keys are path, link, /s],
    [{ rules: ['path'] }, /rules must be an object such as/],
    [{ records: [1] }, /records must be a list of texts/],
  ])('and are told what is wrong with %j', async (settings, message) => {
    const { code, error } = await creation(afterRemoval({}).configure(settings), 'check');
    expect([code, `${error.message} ${error.hint}`]).toEqual([2, expect.stringMatching(message)]);
  });

  test.each([
    ['a paragraph', 'a.md', '<!-- obsx-ignore -->\nOne `src/a.ts`\nand `src/a.ts`.\n\nLeft `src/a.ts`.'],
    ['CRLF and a blank line', 'a.md', '<!--obsx-ignore-->\r\n\r\nOne `src/a.ts`.\r\n\r\nLeft `src/a.ts`.'],
    ['a fence', 'a.md', '<!-- obsx-ignore: a sample -->\n```sh\ncat src/a.ts\n```\nLeft `src/a.ts`.'],
    ['an item', 'a.md', '- One\n  <!-- obsx-ignore -->\n- Two `src/a.ts`\n- Left `src/a.ts`'],
    ['a table', 'a.md', '<!-- obsx-ignore -->\n\n| A |\n|-|\n| `src/a.ts` |\n\nLeft `src/a.ts`.'],
    ['its own row', 'a.md', '| A |\n|-|\n| `src/a.ts` <!-- obsx-ignore --> |\n| Left `src/a.ts` |'],
    ['MDX', 'a.mdx', '{/* obsx-ignore */}\n\nOne `src/a.ts`.\n\nLeft `src/a.ts`.'],
    ['nothing, where it is only quoted', 'a.md', 'Write `<!-- obsx-ignore -->`.\n\nLeft `src/a.ts`.'],
  ])('with obsx-ignore for %s', async (_what, path, content) => {
    const { broken } = (await creation(afterRemoval({ [path]: content }), 'check')).data;
    expect(broken.map(({ line_text: line }) => line)).toEqual([expect.stringContaining('Left')]);
  });
});
