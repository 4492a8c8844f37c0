import fc from 'fast-check';
import { expect, test } from 'vitest';
import { IdMatcher } from './id-matcher';

const idsIn = (message, ...ids) => new IdMatcher(ids).find(message).map(({ id }) => id);

test.each([
  'task-1',
  'TASK-1 - Add login',
  'Add login (task-1)',
  '[Task-1] Add login',
  'fix(task-1): login',
  'Add login, for task-1.',
  'task-1- Add login',
  'task-1/task-2: both',
  'Add login\r\n\r\nCloses task-1\r\n',
  "Merge branch 'task-1-add-login'",
  'Merge pull request #4 from ana/task-1-add-login',
])('%j names task-1', (message) => {
  expect(idsIn(message, 'task-1')).toEqual(['task-1']);
});

test.each([
  'task-12',
  'task-1.2',
  'task-1-2',
  'task-1a',
  'task-1_old',
  'task-1é',
  'task-01',
  'subtask-1',
  'sub-task-1',
  'old.task-1',
  'task 1',
  'Rename task-1.md',
  'Merge pull request #4 from ana/task-1-2-login',
])('%j does not', (message) => {
  expect(idsIn(message, 'task-1')).toEqual([]);
});

test.each([
  ['login', 'login: add the form', true],
  ['login', 'feat(login): add the form', true],
  ['login', 'Add the form\n\nCloses login.', true],
  ['login', 'Restyle the login page', false],
  ['login', 'Fix login timeouts', false],
  ['12', '[12] Add the form', true],
  ['12', 'Add the form, task 12', true],
  ['12', 'Wait 12 seconds', false],
  ['12', 'Add the form (#12)', false],
  ['12', 'Raise the limit (12)', false],
])('the plain id %s in %j counts only as a label', (id, message, isNamed) => {
  expect(idsIn(message, id)).toEqual(isNamed ? [id] : []);
});

test('an id is text, whatever characters it has', () => {
  expect(idsIn('Do #c++(1) and axb-1', '#c++(1)', 'a.b-1', '...', '')).toEqual(['#c++(1)']);
});

test('a mention knows its line, and whether it is in the subject', () => {
  expect(new IdMatcher(['a-1', 'a-2']).find('Do A-1\n\nFirst\nSee a-2')).toEqual([
    { id: 'a-1', lead: 'do ', isInSubject: true },
    { id: 'a-2', lead: 'see ', isInSubject: false },
  ]);
});

const anId = fc
  .tuple(
    fc.constantFrom('task-', 'subtask-', 'sub-task-', 'bkl_', 'é-'),
    fc.array(fc.constantFrom(1, 2, 11, 12), { minLength: 1, maxLength: 3 }),
  )
  .map(([prefix, numbers]) => prefix + numbers.join('.'));
const frame = fc.constantFrom(['', ''], ['(', ')'], ['[', ']'], ['', ':'], ['', '.'], ['"', '",']);
const mention = fc.tuple(anId, frame, fc.boolean(), fc.constantFrom(' ', '\n', '\r\n', ' and '));

test('among ids that contain one another, exactly those that were written are found', () => {
  fc.assert(
    fc.property(fc.array(anId), fc.array(mention), (known, mentions) => {
      const message = mentions
        .map(([id, [open, close], isUpper, gap]) => open + (isUpper ? id.toUpperCase() : id) + close + gap)
        .join('');
      const written = mentions.map(([id]) => id);
      expect(idsIn(message, ...known)).toEqual(written.filter((id) => known.includes(id)));
      expect(idsIn(message, ...known, ...written)).toEqual(written);
    }),
    { numRuns: 500 },
  );
});

test('in any text, what is found is a known id that stands there', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aB1-._ \n(İ😀'), maxLength: 6 });
  fc.assert(
    fc.property(fc.array(text), fc.array(text), (ids, noise) => {
      const message = ids.map((id, index) => (noise[index] ?? ' ') + id).join('');
      for (const id of idsIn(message, ...ids)) {
        expect(ids.map((typed) => typed.toLowerCase())).toContain(id);
        expect(message.toLowerCase()).toContain(id);
      }
    }),
    { numRuns: 500 },
  );
});
