import { expect, test } from 'vitest';
import { decide } from './triage';

const IDLE = {
  bar: null,
  branch: 'main',
  doneWhen: [],
  completedBy: null,
  boxes: { ticked: 0, total: 0 },
  commits: [],
  waiting: null,
  sources: [],
  references: { gone: [], others: 0 },
  asksForRemoval: false,
  obstacle: null,
};
const COMMIT = { sha: 'a1b2c3d4', subject: 'task-1: login' };
const doneWhen = (...states) => ({
  doneWhen: states.map((state) => ({ typed: 'a.ts', state, cause: 'no git' })),
});
const sources = (...states) => ({ sources: states.map((state) => ({ state, message: `a.ts is ${state}` })) });
const TICKED = { boxes: { ticked: 2, total: 2 }, commits: [COMMIT] };
const ALL_GONE = { references: { gone: ['a.ts is gone'], others: 0 } };

test.each([
  ['is only idle', {}, 'fresh', /only idle/],
  [
    'has all of done_when',
    { ...doneWhen('present'), completedBy: COMMIT.sha },
    'already-done',
    /in main, since a1b2c3d/,
  ],
  ['has a part of done_when', { ...doneWhen('present', 'absent'), ...TICKED }, 'fresh', /main lacks a.ts/],
  ['has a done_when that cannot be checked', doneWhen('present', 'unknown'), 'fresh', /no git/],
  ['is ticked and named', TICKED, 'already-done', /a1b2c3d names it/],
  ['is only ticked', { ...TICKED, commits: [] }, 'fresh', /2 of 2 boxes/],
  ['is only named', { commits: [COMMIT] }, 'fresh', /names it/],
  ['is ticked while work waits', { ...TICKED, waiting: COMMIT }, 'fresh', /has not landed/],
  ['may not be closed', { ...TICKED, bar: 'a duplicate id' }, 'fresh', /^a duplicate id$/],
  ['has lost all its sources', sources('deleted', 'deleted'), 'obsolete', /a.ts is deleted/],
  ['has a source left', { ...sources('deleted', 'present'), ...ALL_GONE }, 'fresh', /^a.ts is deleted/],
  ['has a source that may have moved', sources('deleted', 'doubtful'), 'fresh', /doubtful/],
  [
    'has lost its sources while it is under way',
    { ...sources('deleted'), ...doneWhen('present', 'absent') },
    'fresh',
    /has/,
  ],
  [
    'asked for the removal of its source',
    { ...sources('deleted'), asksForRemoval: true },
    'fresh',
    /may be done/,
  ],
  ['names only what is gone', ALL_GONE, 'fresh', /^probably obsolete/, 'obsolete'],
  [
    'names one thing that is left',
    { references: { gone: ['a.ts is gone'], others: 1 } },
    'fresh',
    /^a.ts is gone$/,
  ],
  ['names only what it asked to remove', { ...ALL_GONE, asksForRemoval: true }, 'fresh', /may be done/],
])('an item that %s', (_what, facts, verdict, reason, suggested = undefined) => {
  expect(decide({ ...IDLE, ...facts })).toEqual({
    verdict,
    reason: expect.stringMatching(reason),
    suggested,
  });
});
