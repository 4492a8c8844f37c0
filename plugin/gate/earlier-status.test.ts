import { expect, test } from 'vitest';
import { earlierStatus } from './earlier-status';

const isKnown = (status) => ['ready', 'in_progress'].includes(status);

test.each([
  ['the one that the note was opened with', 'waiting', [], 'waiting'],
  ['the latest known word', 'ready', ['in_progress'], 'in_progress'],
  ['not one that was half deleted', 'in_progress', ['in_pro', null], 'in_progress'],
  ['not one that was half typed', 'ready', [null, 'd', 'don'], 'ready'],
  ['not a misspelling', 'ready', ['doen'], 'ready'],
  ['none for a note that had none', null, ['do'], null],
])('restores %s', (_name, opened, typed, expected) => {
  const saved = [{ status: opened, isTyped: false }, ...typed.map((status) => ({ status, isTyped: true }))];
  expect(earlierStatus(saved, isKnown)).toBe(expected);
});
