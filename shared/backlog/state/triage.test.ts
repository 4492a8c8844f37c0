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
  hasTick: false,
  isUnderWay: false,
  isGoalOlder: false,
  likely: null,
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
    'has lost its sources, and is in progress',
    { ...sources('deleted'), isUnderWay: true },
    'fresh',
    /under way/,
  ],
  [
    'has lost its sources, and has a tick',
    { ...sources('deleted'), hasTick: true, boxes: { ticked: 1, total: 2 } },
    'fresh',
    /1 of 2/,
  ],
  ['has lost its sources, and is named', { ...sources('deleted'), commits: [COMMIT] }, 'fresh', /names it/],
  [
    'has lost its sources, and has a likely commit',
    { ...sources('deleted'), likely: COMMIT },
    'fresh',
    /deleted/,
  ],
  [
    'had its done_when from the start',
    { ...doneWhen('present'), isGoalOlder: true },
    'fresh',
    /proves nothing/,
  ],
  [
    'has its done_when, but is partly ticked',
    { ...doneWhen('present'), boxes: { ticked: 1, total: 2 } },
    'fresh',
    /1 of 2/,
  ],
  ['names only what is gone', ALL_GONE, 'fresh', /^probably obsolete/, 'obsolete'],
  [
    'names one thing that is left',
    { references: { gone: ['a.ts is gone'], others: 1 } },
    'fresh',
    /^a.ts is gone$/,
  ],
  [
    'names only what is gone, and is in progress',
    { ...ALL_GONE, isUnderWay: true },
    'fresh',
    /^it is under way/,
  ],
])('an item that %s', (_what, facts, verdict, reason, suggested = undefined) => {
  expect(decide({ ...IDLE, ...facts })).toEqual({
    verdict,
    reason: expect.stringMatching(reason),
    suggested,
  });
});
