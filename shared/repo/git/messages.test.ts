import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergedPullRequest, revertedBy } from './messages';

const FORMS = {
  'GitHub merge': (title, n) => `Merge pull request #${n} from acme/fix\n\n${title}`,
  'GitHub squash': (title, n) => `${title} (#${n})\n\n* first (#1)\n`,
  GitLab: (title, n) =>
    `Merge branch 'fix' into 'main'\r\n\r\n${title}\r\n\r\nSee merge request acme/erp!${n}\r\n`,
  'Bitbucket Cloud': (title, n) => `Merged in fix (pull request #${n})\n\n${title}`,
  'Bitbucket Data Center': (title, n) => `Pull request #${n}: ${title}\n\nMerge in ACME/erp from fix to main`,
  'older Bitbucket Data Center': (_title, n) => `Merge pull request #${n} in ACME/erp from fix to main`,
  'Azure DevOps': (title, n) => `Merged PR ${n}: ${title}`,
  'older Azure DevOps': (_title, n) => `Merge pull request ${n} from fix into main`,
  'Gitea merge': (title, n) => `Merge pull request '${title}' (#${n}) from fix into main`,
  'Gitea with an outside tracker': (title, n) => `${title} (!${n})`,
};

const title = fc.string({ unit: fc.constantFrom('Fix', ' ', '(#7)', '#8', '"', "'", 'Revert "', 'é', ':') });

test.each(Object.entries(FORMS))("%s gives the PR's own number, whatever the title", (_host, form) => {
  fc.assert(
    fc.property(title, fc.integer({ min: 1, max: 999_999 }), (text, number) => {
      expect(mergedPullRequest(form(text, number))).toBe(number);
    }),
  );
});

test.each([
  'Fix #42',
  'Prepare for PR #42',
  'Fix (#42) again',
  'Fix\n\nFollows up on (#42)',
  'Revert "Fix (#42)"',
  'Revert "Merge pull request #42 from acme/fix"',
  'Fix (other/repo#42)',
])('%j only mentions a PR', (message) => {
  expect(mergedPullRequest(message)).toBeNull();
});

test.each([
  ['Revert "Fix"\n\nThis reverts commit a1b2c3d.', { commits: ['a1b2c3d'], subject: 'Fix' }],
  ['Revert "Fix (#42)" (#43)\n\nReverts acme/erp#42', { pullRequests: [42], subject: 'Fix (#42)' }],
  ['Undo\n\nThis reverts merge request !42', { pullRequests: [42], subject: null }],
  ['Revert "Fix" (#99) [skip ci]', { subject: 'Fix' }],
  ['ERP-9: Revert "Fix [skip ci]"', { subject: 'Fix' }],
  ['revert: add login', { subject: 'add login' }],
  ['revert(auth): add login\n\nRefs: a1b2c3d, e4f5a6b', { commits: ['a1b2c3d', 'e4f5a6b'] }],
  ['Revert commits a1b2c3d, e4f5a6b, and 0c0ffee', { commits: ['a1b2c3d', 'e4f5a6b', '0c0ffee'] }],
  ['Back out the form\n\nReverts !3', { pullRequests: [3] }],
  ['Revert PRs #3 and #4 (#5)', { pullRequests: [3, 4] }],
])('%j is a revert', (message, said) => {
  expect(revertedBy(message)).toMatchObject(said);
});

test.each(['Do not revert a1b2c3d', 'Tidy\n\nThis partially reverts commit a1b2c3d', 'Revert #3 in part'])(
  '%j names nothing that it undoes',
  (message) => {
    expect(revertedBy(message) ?? { commits: [], pullRequests: [] }).toMatchObject({
      commits: [],
      pullRequests: [],
    });
  },
);

test('a message that only speaks of reverting is none, however long', () => {
  for (const piece of [
    'Revert the button ',
    'This reverts commit ',
    '\nReverts a',
    '(#1',
    '\nSee merge request ',
    ' ',
  ]) {
    const message = `revert ${piece.repeat(200_000)}`;
    expect([revertedBy(message), mergedPullRequest(message)]).toEqual([null, null]);
  }
});
