import { expect, test } from 'vitest';
import {
  aged,
  CHANGED_NAME,
  drifted,
  facts,
  GONE,
  HEAD_MOVED,
  noteWith,
  OTHER_VALUE,
  placement,
  POLICY,
  SHA,
  source,
} from '../../../tests/helpers/facts';
import { daysAgo } from '../../../tests/helpers/repo';
import { staleReasons } from './staleness';

const codes = (fields, more, policy = {}) =>
  staleReasons(noteWith(fields), facts(more), { ...POLICY, ...policy }).map(({ code }) => code);

const LOST_COMMIT = { placement: placement({ sha: null, missingFrom: 'erp' }) };
const PINNED = { source_commit: SHA, sources: ['a.ts'], source_hashes: [`${'0'.repeat(64)}  a.ts`] };
const OLD_AND_BROKEN = { ...aged(30), ...drifted({ broken: [GONE] }) };
const UNDATED = { last_verified_at: undefined };

test.each([
  ['nothing has happened', {}, {}, []],
  ['it is as old as the limit', {}, aged(7), []],
  ['it is past the limit', {}, aged(7.01), ['too_old']],
  ['its own cycle is longer', { review_cycle_days: 60 }, aged(30), []],
  ['valid_until lies ahead', { valid_until: daysAgo(-1) }, aged(30), []],
  ['valid_until has passed', { valid_until: daysAgo(1) }, {}, ['expired']],
  ['a cycle that cannot be read may be longer', { review_cycle_days: 'soon' }, aged(30), []],
  ['it is labelled', { authority_level: 'stale_needs_review' }, {}, ['marked_stale']],
  ['HEAD has moved', { source_commit: SHA }, drifted(HEAD_MOVED), ['head_moved']],
  ['HEAD has moved, but it has sources', PINNED, drifted(HEAD_MOVED), []],
  ['its commit is lost', { source_commit: SHA }, LOST_COMMIT, ['commit_not_found']],
  ['pins stand in for its lost commit', PINNED, LOST_COMMIT, []],
  ['a source changed', {}, drifted({ sources: [source('changed')] }), ['content_changed']],
  ['a source is gone', {}, drifted({ sources: [source('deleted')] }), ['source_deleted']],
  ['a source was not checked', {}, drifted({ sources: [source('unchecked')] }), []],
  [
    'two lines name one gone file',
    {},
    drifted({ broken: [GONE, { ...GONE, line: 9 }] }),
    ['cited_path_gone'],
  ],
  ['a quoted name changed', {}, drifted({ changedNames: [CHANGED_NAME] }), ['cited_name_changed']],
  [
    'it states the old value of that name',
    {},
    drifted({ changedNames: [CHANGED_NAME], broken: [OTHER_VALUE] }),
    ['cited_value_changed'],
  ],
  ['it is old and broken', {}, OLD_AND_BROKEN, ['cited_path_gone', 'too_old']],
  ['its policy is ttl', { staleness_policy: 'ttl' }, OLD_AND_BROKEN, ['too_old']],
  ['its policy is manual', { staleness_policy: 'manual' }, OLD_AND_BROKEN, []],
  ['it is done', { status: 'done' }, OLD_AND_BROKEN, []],
  ['it is a document', UNDATED, { ...OLD_AND_BROKEN, kind: 'document' }, ['cited_path_gone']],
  ['it is a document that was verified', {}, { ...aged(30), kind: 'document' }, ['too_old']],
])('the reasons when %s', (_what, fields, more, expected) => {
  expect(codes(fields, more)).toEqual(expected);
});

test.each([
  ['a longer cycle', { review_cycle_days: 60 }, aged(30), ['too_old']],
  ['the manual policy', { staleness_policy: 'manual' }, aged(30), ['too_old']],
  ['being a document', UNDATED, { ...aged(30), kind: 'document' }, ['too_old']],
  ['having sources', PINNED, drifted(HEAD_MOVED), ['head_moved']],
  ['being done', { status: 'done', source_commit: SHA }, drifted(HEAD_MOVED), ['head_moved']],
])('in strict mode, %s exempts no note', (_what, fields, more, expected) => {
  expect(codes(fields, more, { strict: true })).toEqual(expected);
});
