// Plain data for the tables that test the pure rules. Each function takes what differs from the ordinary case.
import { parseNote } from '../../shared/document/notes/note';
import { NO_EXTRA_WORDS } from '../../shared/document/notes/status-words';
import { daysAgo, note, NOW } from './repo';

export const SHA = 'abc1234'.padEnd(40, '0');
export const POLICY = { now: Date.parse(NOW), maxAgeDays: 7, strict: false, requireVerifiedEvidence: false };

export const noteWith = (fields = {}) =>
  parseNote('Backlog/a.md', note({ id: 'a', last_verified_at: daysAgo(1), ...fields }), NO_EXTRA_WORDS);

export const obstacle = (code = 'git_unavailable') => ({ code, message: 'no answer', hint: 'Mend git.' });

export const aged = (days, from = 'last_verified_at') => ({ time: { at: Date.parse(daysAgo(days)), from } });

export const named = (more = {}) => ({ files: [], folders: [], names: [], absent: [], ...more });

export const drift = (more = {}) => ({
  isRecord: false,
  broken: [],
  named: named(),
  sources: [],
  badEntries: [],
  baseline: { sha: SHA, moved: null },
  changedNames: [],
  changedPaths: [],
  obstacle: null,
  ...more,
});

export const placement = (more = {}) => ({
  repo: { name: 'erp' },
  sha: SHA,
  missingFrom: null,
  obstacle: null,
  ...more,
});

export const facts = (more = {}) => ({
  kind: 'task',
  needsEvidence: true,
  placement: placement(),
  ...aged(1),
  proof: { obstacle: null },
  drift: drift(),
  ...more,
});

/** Facts that differ only in what became of the things that the note names. */
export const drifted = (more) => ({ drift: drift(more) });

export const HEAD_MOVED = { baseline: { sha: SHA, moved: { behind: 2, isInHead: true } } };

export const source = (status, more = {}) => ({
  typed: 'src/a.ts',
  path: 'src/a.ts',
  symbol: null,
  isPart: false,
  movedTo: null,
  message: `src/a.ts ${status}`,
  status,
  ...more,
});

export const GONE = {
  line: 5,
  kind: 'path',
  text: 'src/old.ts',
  target: 'src/old.ts',
  status: 'gone',
  confidence: 'certain',
  code: 'cited_path_gone',
  message: 'src/old.ts is gone',
};
export const MOVED = { ...GONE, status: 'moved', successor: 'src/new.ts', message: 'src/old.ts moved' };
export const OTHER_VALUE = {
  ...GONE,
  kind: 'value',
  text: 'MAX_AGE',
  status: 'changed',
  code: 'cited_value_changed',
  message: 'MAX_AGE is now 15',
};
export const CHANGED_NAME = { name: 'MAX_AGE', path: 'src/a.ts', what: 'declaration' };
