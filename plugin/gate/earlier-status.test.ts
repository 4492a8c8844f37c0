import { expect, test } from 'vitest';
import { earlierStatus } from './earlier-status';

test.each([
  ['the only one', ['ready'], 'ready'],
  ['the latest whole word', ['ready', 'in_progress'], 'in_progress'],
  ['not one that was half deleted', ['in_progress', 'in_pro', null], 'in_progress'],
  ['not one that was half typed', ['ready', null, 'd', 'don'], 'ready'],
  ['a short word that the note was opened with', ['do'], 'do'],
  ['none for a note that had none', [null, 'do'], null],
])('restores %s', (_name, saved, expected) => {
  expect(earlierStatus(saved, 'done')).toBe(expected);
});
