import { expect, test } from 'vitest';
import { predatesItem, saysFiling, tieOf } from './tie';

const NOTHING = {
  subject: 'Work',
  namedIn: null,
  isForOtherItems: false,
  filesItem: false,
  closing: null,
  isInSession: false,
  changesNamed: [],
  titleWords: [],
};
const closing = (more = {}) => ({ namesParent: false, notesChanged: 1, otherFiles: 'program', ...more });
const WEAKER = { isInSession: true, changesNamed: ['a.ts'], titleWords: ['login'] };

test.each([
  ['names it, and all else', { ...WEAKER, namedIn: 'body', closing: closing() }, 'names_id'],
  ['turned it done, and all that is weaker', { ...WEAKER, closing: closing() }, 'turned_done'],
  ['was made in a session, and all that is weaker', WEAKER, 'session'],
  ['changes what it names', { ...WEAKER, isInSession: false }, 'touches_named'],
  ['is like its title', { titleWords: ['login'] }, 'title'],
  ['has nothing to do with it', {}, 'none'],

  ['files it, and lists its id', { filesItem: true, namedIn: 'body' }, 'none'],
  ['files it, and says so', { filesItem: true, namedIn: 'subject', subject: 'Add task-1' }, 'none'],
  ['files it and does it', { filesItem: true, namedIn: 'subject', subject: 'task-1: login' }, 'names_id'],
  ['files it and says that it closes it', { filesItem: true, namedIn: 'closing' }, 'names_id'],
  [
    'files it as done, in a list',
    { filesItem: true, namedIn: 'body', closing: closing({ notesChanged: 3 }) },
    'none',
  ],

  ['closes it with one other', { closing: closing({ notesChanged: 2 }) }, 'turned_done'],
  [
    'closes it with a page of the manual',
    { closing: closing({ otherFiles: 'documentation' }) },
    'turned_done',
  ],
  [
    'closes two and trims an example',
    { closing: closing({ notesChanged: 2, otherFiles: 'documentation' }) },
    'none',
  ],
  ['closes it in a cleanup', { closing: closing(), subject: 'chore: cleanup' }, 'none'],
  ['says that it only closes items', { closing: closing(), subject: 'Mark the old epics done' }, 'none'],
  [
    'is the cleanup that it asks for',
    { closing: closing(), subject: 'Clean up CSS', titleWords: ['css'] },
    'turned_done',
  ],
  [
    'tidies the parts of the item that it names',
    { closing: closing({ namesParent: true }), subject: 'Update epic-1 tasks' },
    'none',
  ],
  [
    'files it under a like subject',
    { closing: closing(), filesItem: true, subject: 'Add tasks for CSS', titleWords: ['css'] },
    'title',
  ],
  [
    'files it as done among many notes, and resembles it',
    { filesItem: true, closing: closing({ notesChanged: 14, resemblesItem: true }) },
    'turned_done',
  ],
  ['closes many', { closing: closing({ notesChanged: 5 }) }, 'none'],
  [
    'closes many parts of the item that it names',
    { closing: closing({ notesChanged: 40, namesParent: true }) },
    'turned_done',
  ],
  ['is a backup of the vault', { closing: closing({ otherFiles: 'markdown' }) }, 'none'],
])('the tie of a commit that %s', (_what, connection, tie) => {
  expect(tieOf({ ...NOTHING, ...connection }, false)).toBe(tie);
  expect(tieOf({ ...NOTHING, ...connection }, true)).toBe(tie === 'none' ? 'attested' : tie);
});

test.each([
  ['Add task-5', true],
  ['chore(backlog): create follow-up tasks for the export', true],
  ['File ERP-3 and ERP-4', true],
  ['Plan the export epic (task-5)', true],
  ['Add the login form (task-5)', false],
  ['Add ERP-3: credit notes', false],
  ['task-5: add tasks to the board', false],
])('%j says that it files items: %s', (subject, isFiling) => {
  expect(saysFiling(subject)).toBe(isFiling);
});

const DAY = 86_400_000;
const filed = (day, wasDone = false) => ({ time: day * DAY, wasDone });

test.each([
  // The commit is of day 0.
  [2, 2, null, true],
  [1, 1, null, false],
  [9, 0, null, false],
  [9, 9, filed(0), false],
  [9, 9, filed(0, true), true],
  [null, 9, filed(9), true],
  [null, null, filed(9), true],
  [null, 9, filed(9, true), false],
  [null, 9, null, false],
])(
  'created on day %s, with an earliest date of %s and the first commit %j, it predates: %s',
  (created, earliest, firstCommit, predates) => {
    const time = (day) => (day === null ? null : day * DAY);
    expect(predatesItem(0, { created: time(created), earliest: time(earliest), firstCommit })).toBe(predates);
  },
);
