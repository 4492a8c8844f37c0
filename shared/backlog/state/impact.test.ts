import { expect, test } from 'vitest';
import {
  CHANGED_NAME,
  drift,
  GONE,
  HEAD_MOVED,
  MOVED,
  named,
  obstacle,
  OTHER_VALUE,
  source,
} from '../../../tests/helpers/facts';
import { impactOf, touchesOf } from './impact';

const NAMES_FILE = { named: named({ files: ['src/a.ts'] }) };
const QUOTES_NAME = { named: named({ names: ['parseOrder'] }) };
const CHANGED_FILE = { changedPaths: [{ path: 'src/a.ts', isNew: false }] };

test.each([
  ['gone', 'a reference is gone', { broken: [GONE] }],
  ['gone', 'a reference moved', { broken: [MOVED] }],
  ['gone', 'a source is deleted', { sources: [source('deleted')] }],
  ['direct', 'a stated value changed', { broken: [OTHER_VALUE] }],
  ['direct', 'a quoted declaration changed', { changedNames: [CHANGED_NAME] }],
  ['direct', 'a symbol or a range changed', { sources: [source('changed', { isPart: true })] }],
  ['nearby', 'a whole file changed', { sources: [source('changed')] }],
  ['nearby', 'a named file changed', CHANGED_FILE],
  ['none', 'its source is the same', { sources: [source('same')], ...HEAD_MOVED }],
  ['none', 'its file is the same', { ...NAMES_FILE, ...HEAD_MOVED }],
  ['none', 'it quotes a name, and no code changed', QUOTES_NAME],
  ['unclear', 'it only quotes a name, and some code changed', { ...QUOTES_NAME, ...HEAD_MOVED }],
  ['unclear', 'it names nothing', {}],
  ['unclear', 'git could not answer', { ...NAMES_FILE, obstacle: obstacle() }],
  ['unclear', 'an entry is no source', { ...NAMES_FILE, badEntries: [{ typed: 'x', fault: 'x' }] }],
  ['unclear', 'its file has no baseline', { ...NAMES_FILE, baseline: null }],
])('the impact is %s when %s', (impact, _what, more) => {
  expect(impactOf(drift(more))).toBe(impact);
});

test('each path is given once, by the worst that happened to it, and the worst comes first', () => {
  const touches = touchesOf(drift({ ...CHANGED_FILE, changedNames: [CHANGED_NAME], broken: [GONE] }));
  expect(touches).toMatchObject([
    { impact: 'gone', path: 'src/old.ts' },
    { impact: 'direct', path: 'src/a.ts', names: ['MAX_AGE'] },
  ]);
});
