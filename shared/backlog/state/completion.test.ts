import { expect, test } from 'vitest';
import { canComplete } from './completion';

const SHA = 'a1b2c3d4'.repeat(5);
const TRACES = {
  landed: { kind: 'landed', sha: SHA },
  unmerged: { kind: 'unmerged', branch: 'main' },
  reverted: { kind: 'reverted', by: 'f'.repeat(40) },
  absent: { kind: 'absent', repo: 'erp' },
  notes_only: { kind: 'notes_only' },
  no_trace: { kind: 'no_trace' },
  unchecked: { kind: 'unchecked' },
};

test.each([
  // commit, PR, evidence, allowed as done, allowed as pr_merged
  [null, null, 'missing', false, false],
  ['absent', null, 'refuted', false, false],
  ['reverted', null, 'refuted', false, false],
  [null, 'reverted', 'refuted', false, false],
  ['unmerged', null, 'unmerged', true, false],
  ['unchecked', null, 'unconfirmed', true, true],
  ['notes_only', null, 'unconfirmed', true, true],
  [null, 'no_trace', 'unconfirmed', true, true],
  ['landed', null, 'verified', true, true],
  [null, 'landed', 'verified', true, true],
  ['absent', 'no_trace', 'refuted', false, false],
  ['absent', 'landed', 'verified', true, true],
  ['unmerged', 'no_trace', 'unconfirmed', true, true],
  ['unmerged', 'reverted', 'unmerged', true, false],
  ['landed', 'reverted', 'verified', true, true],
])('commit %s and PR %s are %s', (commit, pr, evidence, asDone, asMerged) => {
  const ask = (status, policy) =>
    canComplete(
      { status, source_commit: commit && SHA, source_pr: pr && '#42' },
      { commit: TRACES[commit], pr: TRACES[pr] },
      policy,
    );
  expect(ask('done')).toMatchObject({ evidence, allowed: asDone });
  expect(ask('PR Merged')).toMatchObject({ evidence, allowed: asMerged });
  expect(ask('done', { requireVerifiedEvidence: true })).toMatchObject({
    evidence,
    allowed: evidence === 'verified',
  });
});

test.each([undefined, null, '', '  ', 'null', '""', '[]'])('%j is no evidence', (blank) => {
  expect(canComplete({ source_commit: blank, source_pr: blank })).toEqual({
    allowed: false,
    evidence: 'missing',
    reason: 'completion requires repo evidence',
  });
});

test.each([
  { source_commit: 'banana' },
  { source_pr: 'banana' },
  { source_commit: 'banana', source_pr: '42' },
])('%j is refuted without git, with the cause', (claim) => {
  expect(canComplete(claim)).toEqual({
    allowed: false,
    evidence: 'refuted',
    reason: expect.stringContaining('banana'),
  });
});

test('the baseline is no proof, in any length or case', () => {
  const claim = { source_commit: SHA.slice(0, 7).toUpperCase(), baseline_commit: SHA };
  expect(canComplete(claim, { commit: TRACES.landed }).evidence).toBe('unconfirmed');
  expect(canComplete({ ...claim, baseline_commit: '0012345' }, { commit: TRACES.landed }).evidence).toBe(
    'verified',
  );
});

const tied = (tie, predatesItem = false) => ({ ...TRACES.landed, tie, predatesItem });

test.each([
  // commit, PR, evidence, tie, allowed with requireTiedEvidence
  [tied('names_id'), undefined, 'verified', 'names_id', true],
  [tied('attested'), undefined, 'verified', 'attested', true],
  [tied('none'), undefined, 'verified', 'none', false],
  [tied('title', true), undefined, 'unconfirmed', 'title', false],
  [undefined, tied('none'), 'verified', 'none', false],
  [tied('none'), tied('title'), 'verified', 'title', true],
  [tied('attested'), tied('title'), 'verified', 'title', true],
  [tied('none'), TRACES.no_trace, 'verified', 'none', false],
  [tied('none', true), TRACES.no_trace, 'unconfirmed', 'none', false],
  [TRACES.absent, tied('none', true), 'unconfirmed', 'none', false],
])('commit %j and PR %j are %s, with the tie %s', (commit, pr, evidence, tie, isTied) => {
  const ask = (policy) =>
    canComplete({ source_commit: commit && SHA, source_pr: pr && '#42' }, { commit, pr }, policy);
  expect(ask({})).toMatchObject({ allowed: true, evidence, tie });
  expect(ask({ requireVerifiedEvidence: true }).allowed).toBe(true);
  expect(ask({ requireTiedEvidence: true })).toMatchObject({ allowed: isTied, evidence, tie });
});

test('given no tie, the gate does not ask for one', () => {
  expect(
    canComplete({ source_commit: SHA }, { commit: TRACES.landed }, { requireTiedEvidence: true }),
  ).toStrictEqual({
    allowed: true,
    evidence: 'verified',
    reason: 'commit a1b2c3d has landed',
  });
});
