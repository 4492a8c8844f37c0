import { expect, test } from 'vitest';
import { parseNote } from '../../document/notes/note';
import { itemId, parentIds } from './item-ids';
import { ItemNaming } from './naming';

const noteAt = (path, text = '') => parseNote(path, text, { done: [], dropped: [] });

test.each([
  ['task-7.2 - Add login.md', 'task-7.2'],
  ['task-epic-3.1-Add-login.md', 'task-epic-3.1'],
  ['ERP-12 login.md', 'erp-12'],
  ['oauth-2-login.md', 'oauth-2-login.md'],
  ['2026-03-01.md', '2026-03-01.md'],
])('a note without an id in %j goes by %s', (path, id) => {
  expect(itemId(noteAt(path))).toBe(id);
});

test('an item is a part of those whose number its own goes on from, and of the parent that it gives', () => {
  expect(parentIds(noteAt('a.md', '---\nid: Task-7.2.1\nparent: EPIC-3\n---\n'))).toEqual([
    'task-7',
    'task-7.2',
    'epic-3',
  ]);
});

test.each([
  ['task-042', 'Add login (task-42)', 'subject'],
  ['task-42', 'Add login, for task 42', 'subject'],
  ['task-epic-3.1', 'feat(epic-3.1): login', 'subject'],
  ['task-epic-3.1', 'Login (Task 3.1)', 'subject'],
  ['task-epic-3.1', 'feat(task-epic-3): login\n\n- task-epic-3.1', 'body'],
  ['task-1', 'task-9: export\n\nCloses task-1', 'closing'],
  ['task-1', 'task-9: export\n\nMakes room for task-1', undefined],
  ['task-1', 'Export, see task-1', undefined],
  ['task-epic-3', 'task-3: export', undefined],
  ['task-epic-3.1', 'Release 3.1', undefined],
  ['back-2', 'Go back 2 steps', undefined],
])('%s in %j is named in: %s', (id, message, place) => {
  expect(new ItemNaming([id]).namedBy({ message }).places.get(id)).toBe(place);
});

test("a spelling that is another item's own id names only that item", () => {
  const { places } = new ItemNaming(['task-07', 'task-7']).namedBy({ message: 'task-7: login' });
  expect([...places.keys()]).toEqual(['task-7']);
});
