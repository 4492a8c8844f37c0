import { expect, test } from 'vitest';
import { aged, drifted, facts, GONE, noteWith, obstacle, POLICY, SHA } from '../../../tests/helpers/facts';
import { assess } from './state';

const ALONE = { retirement: [], conflicts: [], upstream: [], sessionEnded: false };
const findingOf = (fields, more, standing = {}) =>
  assess(noteWith(fields), facts(more), { ...ALONE, ...standing }, POLICY, () => 'the fix').finding;

const DONE = { status: 'done', source_commit: SHA };
const traced = (commit) => ({ proof: { commit, obstacle: null } });
const landed = (tie) => traced({ kind: 'landed', sha: SHA, tie });
const NO_GIT = drifted({ obstacle: obstacle() });
const reason = (code) => [{ code, message: code }];
const CONFLICT = { conflicts: reason('duplicate_id') };

test.each([
  ['fresh', [], {}, {}, {}],
  ['stale', ['cited_path_gone'], {}, drifted({ broken: [GONE] }), {}],
  ['stale', ['upstream_stale'], {}, {}, { upstream: reason('upstream_stale') }],
  ['unknown', ['git_unavailable'], {}, NO_GIT, {}],
  ['unknown', ['bad_field'], { source_pr: 'TBD' }, {}, {}],
  ['stale', ['too_old', 'git_unavailable'], {}, { ...aged(30), ...NO_GIT }, {}],
  ['conflicting', ['duplicate_id', 'too_old'], {}, aged(30), CONFLICT],
  ['deprecated', ['superseded'], {}, aged(30), { ...CONFLICT, retirement: reason('superseded') }],
  ['invalid', ['unreadable'], { status: '[' }, {}, {}],
  ['unproven', ['no_evidence'], { status: 'done' }, {}, {}],
  ['unproven', ['evidence_refuted'], DONE, traced({ kind: 'absent', repo: 'erp' }), {}],
  ['unknown', ['evidence_unmerged'], DONE, traced({ kind: 'unmerged', branch: 'main' }), {}],
  ['fresh', ['evidence_untied'], DONE, landed('none'), {}],
  ['fresh', [], { status: 'done' }, { kind: 'document', needsEvidence: false }, {}],
])('a note is %s with the reasons %j', (state, codes, fields, more, standing) => {
  const finding = findingOf(fields, more, standing);
  expect([finding.state, finding.reasons.map(({ code }) => code)]).toEqual([state, codes]);
  expect(finding.impact === null).toBe(state !== 'stale');
});

const UNVERIFIED = 'agent_reported_unverified';
const claims = (authority) => ({ authority_level: authority });

test.each([
  ['a tied completion', 'repo_grounded', DONE, landed('names_id'), {}],
  ['an attested completion', 'verified_current', DONE, landed('attested'), {}],
  ['an untied completion', UNVERIFIED, DONE, landed('none'), {}],
  [
    'a grounded note with a commit',
    'repo_grounded',
    { ...claims('repo_grounded'), source_commit: SHA },
    {},
    {},
  ],
  ['a grounded note with no grounds', UNVERIFIED, claims('repo_grounded'), {}, {}],
  ['a note that only its file dates', UNVERIFIED, claims('verified_current'), aged(1, 'mtime'), {}],
  ['an instruction', 'fresh_user_instruction', claims('fresh_user_instruction'), {}, {}],
  [
    'an instruction of an ended session',
    UNVERIFIED,
    claims('fresh_user_instruction'),
    {},
    { sessionEnded: true },
  ],
  ['a stale note', 'stale_needs_review', claims('verified_current'), aged(30), {}],
  ['an unchecked note', UNVERIFIED, claims('verified_current'), NO_GIT, {}],
])('the authority of %s is %s', (_what, authority, fields, more, standing) => {
  expect(findingOf(fields, more, standing).authority_level).toBe(authority);
});
