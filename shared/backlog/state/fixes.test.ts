import { expect, test } from 'vitest';
import { GONE, MOVED, noteWith, obstacle } from '../../../tests/helpers/facts';
import { fixFor } from './fixes';

const run = (operation, input = {}) => ({ operation, input });
const byHand = (words) => ({ manual: expect.stringContaining(words) });

// A reason is its code, followed for `bad_field` by the field.
test.each([
  ['fresh', ['yaml_warning'], {}, null],
  ['deprecated', ['dropped'], {}, null],
  ['fresh', ['evidence_untied'], {}, byHand('--because')],
  ['invalid', ['unreadable'], {}, byHand('readable')],
  ['conflicting', ['merge_markers'], {}, byHand('Resolve the merge')],
  ['conflicting', ['marked_conflicting'], {}, run('verify')],
  ['stale', ['too_old'], {}, run('verify')],
  ['stale', ['upstream_stale'], {}, run('verify', { upstream: true })],
  ['stale', ['cited_path_gone'], { broken: [MOVED] }, run('repair')],
  ['stale', ['cited_path_gone', 'too_old'], { broken: [MOVED] }, run('verify', { repair: true })],
  [
    'stale',
    ['cited_path_gone'],
    { broken: [MOVED, { ...GONE, line: 9 }] },
    byHand('Edit line 9 (src/old.ts)'),
  ],
  ['stale', ['too_old', 'bad_field source_commit'], {}, run('verify')],
  ['stale', ['too_old', 'bad_field source_pr'], {}, byHand('Correct source_pr')],
  ['stale', ['head_moved'], { status: 'done' }, byHand('archive it')],
  ['unproven', ['no_evidence'], {}, run('find-evidence')],
  ['unproven', ['evidence_refuted'], {}, run('find-evidence')],
  ['unknown', ['evidence_unmerged'], {}, byHand('Merge its branch')],
  ['unknown', ['evidence_unconfirmed'], {}, run('backlog update', { source_commit: 'SHA' })],
  ['unknown', ['git_unavailable'], { obstacles: [obstacle()] }, byHand('Mend git.')],
  ['unknown', ['bad_field sources'], {}, byHand('Correct sources')],
])('the fix of a note that is %s with %j and %j', (state, codes, { status, ...more }, expected) => {
  const reasons = codes.map((words) => words.split(' ')).map(([code, field]) => ({ code, field }));
  expect(fixFor(noteWith({ status }), { state, reasons, broken: [], obstacles: [], ...more })).toEqual(
    expected,
  );
});
