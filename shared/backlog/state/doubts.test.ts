import { expect, test } from 'vitest';
import { drifted, facts, noteWith, obstacle, placement, POLICY, SHA } from '../../../tests/helpers/facts';
import { daysAgo } from '../../../tests/helpers/repo';
import { badFields, obstaclesOf } from './doubts';

const MANUAL = { staleness_policy: 'manual' };
const BAD_ENTRY = drifted({ badEntries: [{ typed: 'RFC 6749', fault: 'matches no file' }] });

test.each([
  [{ last_verified_at: daysAgo(-1) }, {}, []],
  [{ last_verified_at: daysAgo(-3) }, {}, ['last_verified_at']],
  [{ valid_until: 'soon' }, {}, ['valid_until']],
  [{ valid_until: 'soon', ...MANUAL }, {}, []],
  [{ source_commit: 'latest' }, {}, ['source_commit']],
  [{ source_commit: 'latest', staleness_policy: 'ttl' }, {}, []],
  [{ source_pr: 'TBD' }, {}, ['source_pr']],
  [{ sources: ['RFC 6749'] }, BAD_ENTRY, ['sources']],
  [{ sources: ['RFC 6749'], ...MANUAL }, BAD_ENTRY, []],
])('a field of %j is bad only when the verdict depends on it', (fields, more, expected) => {
  expect(badFields(noteWith(fields), facts(more), POLICY).map(({ field }) => field)).toEqual(expected);
});

const NO_TIME = { time: { at: null, from: 'git', obstacle: obstacle() } };
const SHALLOW = { placement: placement({ sha: null, obstacle: obstacle('shallow_clone') }) };
const PINNED = { source_commit: SHA, sources: ['a.ts'], source_hashes: [`${'0'.repeat(64)}  a.ts`] };

test.each([
  ['its age', {}, NO_TIME, false, ['git_unavailable']],
  ['an age that does not count', MANUAL, NO_TIME, false, []],
  ['its references', {}, drifted({ obstacle: obstacle() }), false, ['git_unavailable']],
  ['references that do not count', MANUAL, drifted({ obstacle: obstacle() }), false, []],
  ['its commit', { source_commit: SHA }, SHALLOW, false, ['shallow_clone']],
  ['a commit that it does not name', {}, SHALLOW, false, []],
  ['a commit for which pins stand in', PINNED, SHALLOW, false, []],
  ['that commit in strict mode', PINNED, SHALLOW, true, ['shallow_clone']],
])('the obstacles when git cannot tell %s', (_what, fields, more, strict, expected) => {
  expect(obstaclesOf(noteWith(fields), facts(more), strict).map(({ code }) => code)).toEqual(expected);
});
