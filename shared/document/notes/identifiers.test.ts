import { expect, test } from 'vitest';
import { parseCommit, parseLink, parsePullRequest } from './identifiers';

test.each([
  ['0012345', '0012345'],
  [' A1B2C3D ', 'a1b2c3d'],
  ['f'.repeat(64), 'f'.repeat(64)],
  ['https://example.com/acme/erp/commit/a1b2c3d', 'a1b2c3d'],
  ['https://example.com/acme/erp/-/commit/a1b2c3d?view=inline', 'a1b2c3d'],
  ['https://example.com/acme/erp/pull/42/commits/a1b2c3d#diff-1', 'a1b2c3d'],
  ...['a1b2c3', 'f'.repeat(65), 'banana', 'HEAD', 'a1b2c3d..e4f5a6b', '--all'].map((typed) => [typed, null]),
])('the commit %j is %j', (typed, sha) => {
  expect(parseCommit(typed)).toBe(sha);
});

test.each([
  ...['42', '#42', 'PR #42', 'pr 42', '!42', 'MR !42'].map((typed) => [
    typed,
    { number: 42, repo: null, owner: null },
  ]),
  ...[
    'acme/erp#42',
    'group/team/erp!42',
    'https://example.com/acme/erp/pull/42/files',
    'https://example.com/acme/erp/-/merge_requests/42',
    'https://example.com/acme/erp/pull-requests/42',
    'https://example.com/acme/shop/_git/erp/pullrequest/42',
    'https://example.com/acme/erp/pulls/42#note',
  ].map((typed) => [typed, { number: 42, repo: 'erp', owner: expect.stringMatching(/^(acme|group\/team)/) }]),
  ...['0', '-1', '4.2', 'TODO', '#', 'https://example.com/acme/erp/issues/42'].map((typed) => [typed, null]),
])('the PR %j is %j', (typed, pr) => {
  expect(parsePullRequest(typed)).toEqual(pr);
});

test('a link has a target and perhaps a heading', () => {
  expect(parseLink('[[docs/Spec#Rules|the rules]]')).toEqual({ target: 'docs/Spec', heading: 'Rules' });
  expect(parseLink('Spec')).toBeNull();
});
