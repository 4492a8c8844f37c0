import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GuardError } from '../../base/errors';
import { editNote } from './edit-status';
import { parseNote } from './note';
import { openStatusWords, spellStatus } from './status-spelling';
import { NO_EXTRA_WORDS, stageOf } from './status-words';

const parse = (text, path = 'Backlog/a.md') => parseNote(path, text, NO_EXTRA_WORDS);
const fenced = (yaml, body = '') => `---\n${yaml}\n---\n${body}`;

describe('words', () => {
  const WORDS = {
    done: [
      ...[
        '✅ Done',
        'Done ✅',
        '[[Done]]',
        '"[[Statuses/Done|done]]"',
        '#done',
        '#status/done',
        '3-Done',
        '03_done',
      ],
      ...['Done (2026-03-01)', 'Done 2026-03-01', 'Done - see below', '**DONE**', '`done`', '[x] Done', '✅'],
      ...[
        'Closed',
        'Resolved',
        'Fixed in v2',
        'Finished',
        'Fully implemented',
        'Completed on 1 March',
        'true',
      ],
      ...[
        'Approved & Implemented',
        'accepted, shipped 2026-03-01',
        'In Progress → Done',
        'Done (5 of 5)',
        'prMerged',
      ],
    ],
    dropped: [
      ...[
        'canceled',
        "Won't Fix",
        'wont-fix',
        '❌ Rejected',
        'Scrapped',
        'Deprecated',
        'Superseded by ADR-7',
      ],
      ...['Superseded by [ADR-7](7.md)', 'Closed (not planned)', 'Closed as duplicate'],
    ],
    open: [
      ...[
        'Partly done',
        'not done',
        'Undone',
        'Almost complete',
        'Done (partly)',
        'Done (80%)',
        '80% done',
        'Done?',
      ],
      ...[
        '[ ] Done',
        '~~Done~~ Reopened',
        'Done → Reopened',
        'Completed 3 of 5',
        '3/5 done',
        'Planning complete',
      ],
      ...[
        'Complete removal of the parser',
        'Done / Not done',
        'Draft | Done',
        'Accepted',
        'false',
        'To be fixed',
      ],
      ...['In progress (tests done)', 'Phase 1 done', 'Fixed width layout', 'Implemented in part'],
    ],
  };
  test.each(Object.entries(WORDS))('that mean %s, in a key and in the body', (stage, words) => {
    for (const word of words) {
      expect(parse(fenced(`status: ${word}`)), word).toMatchObject({ stage, damage: null, problems: [] });
      expect(parse(`# Title\n\n**Status:** ${word}\n`).stage, word).toBe(stage);
    }
  });

  test("the user's words win, however they are decorated", () => {
    const words = {
      open: ['Resolved', 'done (dev)'],
      done: ['Accepted', '🚀', 'rejected'],
      dropped: ['完了せず'],
    };
    const stages = [
      '✅ resolved (today)',
      'Done (dev)',
      'Done',
      'Accepted on 1 May',
      '🚀',
      '🐢',
      'Rejected',
      '完了せず',
    ];
    expect(stages.map((status) => stageOf(status, words)).join(' ')).toBe(
      'open open done done done open done dropped',
    );
  });
});

/** Each layout holds the status at `%`. */
const LAYOUTS = [
  '# T\n\n**Status**: %\n',
  '# T\n**Date:** today  \n**Status:** %  \n**Owner:** me\n',
  'Status: %',
  '# T\n\n**Status: %**\n',
  '# T\n\n- **Status:** `%`\n- **Owner:** me\n',
  '# T\n\n## Status\n\n%\n\n## Context\n',
  'T\n===\n\nStatus\n------\n%\n',
  '# T\n\n## Status: %\n',
  '# T\n\n## 📌 Status\n- **Status**: %\n',
  '# T\n\n## Context\n\nWords.\n\n## Status\n<!-- pick one -->\n%\n',
  '# T\n\n## Metadata\n\n* Status: % <!-- keep -->\n',
  '# T\n\n**Status**\n%\n',
  '- title:: Work\n  status:: %\n- Import\n',
  '---\nid: a\n---\nstatus:: %\n',
  '# T\n\nWaiting for Ana [status:: %] since May.\n',
  '# T\n\n> [!info]\n> **Status:** %\n',
  '# T\n\n**Owner:** me | **Status:** % | **Due:** May\n',
  '# T\n\n| Field | Value |\n|---|---|\n| **Status** | % |\n| Owner | me |\n',
  '# T\n\n| Status | % |\n|---|---|\n| Owner | me |\n',
  '# T\n\n| Owner | Status | Due |\n|---|---|---|\n| me | % | May |\n',
];

describe('places', () => {
  test.each(LAYOUTS)('%j is read, and changed where it stands', (layout) => {
    for (const text of [layout, `\uFEFF${layout.replaceAll('\n', '\r\n')}`]) {
      const note = parse(text.replace('%', 'Completed'));
      expect([note.fields.status, note.stage]).toEqual(['Completed', 'done']);
      expect(editNote(note, { status: 'In Progress' })).toBe(text.replace('%', 'In Progress'));
    }
  });

  test.each([
    '# T\n\n```\nStatus: done\n```\n',
    '# T\n\n    Status: done\n',
    '# T\n\n<!--\nStatus: done\n-->\n',
    '# T\n\nWords <!--\nStatus: done\n-->\n',
    '# T\n\n%%\nStatus: done\n%%\n',
    '# T\n\nSet `status: done`, or `[status:: done]`.\n',
    '# T\n\nThe **status**: done is set later.\n',
    '# T\n\n- [ ] Status: done\n',
    '# T\n\n- [ ] Call Ana [status:: done]\n',
    '- Call Ana [status:: done]\n- Write to Ben\n',
    '- Export\n  status:: done\n- Import\n',
    'title:: Work\n\n- DONE Fix: the export\n  id:: 7\n  status:: done\n- Import\n',
    '- # Export\n  status:: done\n- Import\n',
    '- status:: done\n  Export\n- Import\n',
    '- Import\n- status:: done\n',
    '- Bug: the export\n  Status: done\n- Import\n',
    '- Export\n  Status: done\n- Import\n',
    '# T\n\n- Step 1\n  - Status: done\n',
    '# T\n\n## Step 1\n\n**Status:** Done\n',
    '# T\n\n## Step 1\n\n### Status\n\nDone\n',
    '# T\n\n**Build status:** Done\n',
    '# T\n\n## Status\n\n- [x] Implemented\n- [ ] Tested\n',
    '# T\n\n## Status\n\n- Done: the parser\n- To do: the rest\n',
    '# T\n\n## Status\n\n## Done\n',
    '# T\n\n| Step | Status |\n|---|---|\n| a | Done |\n| b | Open |\n',
    '# T\n\n| Status | Meaning |\n|---|---|\n| Done | It is merged |\n| Open | It is not |\n',
    `# T\n\n${'Words.\n\n'.repeat(60)}Status: done\n`,
  ])('%j has no status', (text) => {
    expect(parse(text).fields.status).toBeNull();
  });

  test('the key comes first, then a true key, the body and the folder', () => {
    const statusOf = (yaml, body) => parse(fenced(yaml, body), 'Backlog/Done/a.md').fields.status;
    expect(statusOf('status: ready\ncompleted: true', 'Status: Blocked')).toBe('ready');
    expect(statusOf('status:\ncompleted: true', 'Status: Blocked')).toBe('completed');
    expect(statusOf('done: false', 'Status: Blocked')).toBe('Blocked');
    expect(statusOf('id: a', '')).toBe('Done');
    expect(parse('', 'Backlog/undone/done.md').stage).toBe('open');
  });
});

describe('writing', () => {
  test.each([
    ['Status: Draft. Ana has the details.', 'Done', 'Status: Done. Ana has the details.'],
    ['Status: ✅ **COMPLETED** (2026-03-01)', 'Ready', 'Status: Ready'],
    ['Status: 🚧 **Draft, for now** at least', 'Ready', 'Status: **Ready, for now** at least'],
    ['Status: Open (partly)', 'Done', 'Status: Done'],
    [fenced('completed: false'), 'done', fenced('completed: true')],
    [fenced('completed: true'), 'blocked', fenced('completed: false\nstatus: blocked')],
    [fenced('done: true'), null, fenced('done: false')],
    [fenced('status: false'), 'done', fenced('status: true')],
    ['Text', 'done', fenced('status: done', 'Text')],
  ])('%j with the status %s', (before, status, after) => {
    expect(editNote(parse(before), { status })).toBe(after);
  });

  test('a status that would not be read back is refused', () => {
    expect(() => editNote(parse('Status: Open\n'), { status: 'a\n# b' })).toThrow('would not be read back');
  });

  const project = [
    'In Progress',
    'In Progress (Ana)',
    'in-progress',
    '✅ Done',
    'Done 2026-03-01',
    'Done?',
    'To Do',
  ].map((status) => parse(fenced(`status: ${status}`)));
  const beans = Array(3).fill(parse(fenced('status: completed')));
  test.each([
    ['in_progress', fenced('status: To Do'), project, 'In Progress'],
    ['done', fenced('status: Done?'), project, '✅ Done'],
    ['done', fenced('status: Done (May)'), project, 'Done (May)'],
    ['blocked', fenced('status: To Do'), project, 'blocked'],
    ['in_review', 'Status: Open', project, 'In Review'],
    ['done', fenced('status: todo'), beans, 'completed'],
    ['pr_merged', 'Status: Open', beans, 'pr_merged'],
  ])('%s in %j is spelled as its project does', (status, text, notes, spelled) => {
    expect(spellStatus(status, parse(text), notes, NO_EXTRA_WORDS)).toBe(spelled);
  });

  test('the open words are listed, commonest first', () => {
    expect(openStatusWords(project)).toEqual([
      { word: 'In Progress', count: 3 },
      { word: 'To Do', count: 1 },
    ]);
  });
});

const PIECES = [
  ...[
    '\n',
    '\n\n',
    '\r\n',
    'Status',
    'status',
    'Status: ',
    '## Status\n',
    'Done',
    'Open',
    ' ',
    '- ',
    '> ',
    '# ',
    '✅',
  ],
  ...[
    '**',
    '*',
    '`',
    '```',
    '|',
    '|---|',
    ':',
    '::',
    '[',
    ']',
    '(',
    ')',
    '<!--',
    '-->',
    '%%',
    ', ',
    '---',
    '→',
    '$&',
  ],
];

test('whatever the text, a change of status is read back and touches only the old status, or is refused', () => {
  const noise = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => pieces.join(''));
  let edits = 0;
  fc.assert(
    fc.property(noise, fc.constantFrom(...LAYOUTS), noise, noise, (head, layout, value, tail) => {
      const note = parse(head + layout.replace('%', () => value) + tail);
      if (note.statusPlace?.kind !== 'body') return;
      const { start, end } = note.statusPlace.span;
      expect(note.text.slice(start, end)).not.toMatch(/[\r\n]/);
      let edited;
      try {
        edited = editNote(note, { status: 'Shipped' });
      } catch (error) {
        return void expect(error).toBeInstanceOf(GuardError);
      }
      edits++;
      expect(edited.startsWith(note.text.slice(0, start)) && edited.endsWith(note.text.slice(end))).toBe(
        true,
      );
      expect(parse(edited).stage).toBe('done');
    }),
    { numRuns: 2000, seed: 1 },
  );
  expect(edits).toBeGreaterThan(400);
});

// Work that grew with the square of these runs would go far past the test's time-out.
test.each([...PIECES, '[status::', '[[', '~~'])('a long run of %j around a status is read', (piece) => {
  const run = piece.repeat(100_000 / piece.length);
  expect(parse(`# T\n\nStatus: Open ${run}`).stage).toBe('open');
  expect(parse(`# T\n\n## Status\nOpen ${run}`).stage).toBe('open');
  expect(stageOf(`Open ${run}`, NO_EXTRA_WORDS)).toBe('open');
});
