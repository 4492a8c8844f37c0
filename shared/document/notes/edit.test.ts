import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { anyText } from '../../../tests/helpers/notes';
import { editFrontmatter, newNoteText } from './edit';
import { parseNote } from './note';
import { append, appendToSection, formatSection, readSection, readSectionList } from './sections';

const edit = (text, patch) => editFrontmatter('a.md', text, patch);
const fenced = (yaml) => `---\n${yaml}\n---\nBody\n`;
const read = (text) => parseNote('a.md', text, { done: [], dropped: [] });

test.each([
  ['a comment on the line', 'status: idea  # why', { status: 'done' }, 'status: done  # why'],
  ['a # in quotes', 'owner: "a # b"', { owner: 'c' }, 'owner: c'],
  ['a bare PR', 'source_pr: #42', { source_pr: '#43' }, 'source_pr: "#43"'],
  ["the key's spelling", 'Next Action: a', { next_action: 'b' }, 'Next Action: b'],
  ['a quoted key', '"status": a', { status: 'b' }, '"status": b'],
  ['a nested namesake', 'a:\n  status: x', { status: 'b' }, 'a:\n  status: x\nstatus: b'],
  ['a flow list', 'repos: [a, b] # c', { repos: ['a'] }, 'repos: ["a"] # c'],
  [
    'a block list',
    "repos:\n# one\n- 'a' # first\n- b",
    { repos: ['a', 'c'] },
    "repos:\n# one\n- 'a' # first\n- c",
  ],
  [
    'a flow list with comments',
    'repos: [ # all\n  # one\n  a, # first\n  "b # c", # second\n  d # third\n  # last\n] # end',
    { repos: ['a', 'e', 'd', 'f'] },
    'repos: [ # all\n  # one\n  a, # first\n  "e", # second\n  d, # third\n  "f",\n  # last\n] # end',
  ],
  [
    'an item leaves a flow list',
    'repos:\n  [\n    a,\n    b, # why\n  ]',
    { repos: ['a'] },
    'repos:\n  [\n    a,\n    # why\n  ]',
  ],
  [
    'an item is replaced',
    'repos:\n  # one\n  - a # first',
    { repos: ['b'] },
    'repos:\n  # one\n  - b # first',
  ],
  ['camel case', 'sourceRepo: a', { source_repo: 'b' }, 'sourceRepo: b'],
  ['a tag for a status', 'status: #todo', { status: 'ready' }, 'status: ready'],
  ['a block scalar', 'owner: |\n  a\n\n  # b\n# c\nx: 1', { owner: 'd' }, 'owner: d\n# c\nx: 1'],
  ['a removal', 'a: 1\nowner:\n  - x\n\n# c\nb: 2', { owner: null }, 'a: 1\n\n# c\nb: 2'],
  ['a margin', '  a: 1', { repos: ['x'] }, '  a: 1\n  repos:\n    - x'],
  ['a broken neighbour', 'assignee: @ana', { status: 'done' }, 'assignee: @ana\nstatus: done'],
  ['a broken value', 'title: Fix: login', { title: 'Fix: it' }, 'title: "Fix: it"'],
  ['a SHA of digits', 'a: 1', { source_commit: '0012345' }, 'a: 1\nsource_commit: "0012345"'],
  ['the same value', "status:   'done'", { status: 'done', owner: null }, "status:   'done'"],
  ["another key's anchor", 'a: &x 1\nb: *x', { status: 'done' }, 'a: &x 1\nb: *x\nstatus: done'],
  [
    'JSON',
    '{\n "Status": "a",\n "n": 1\n}',
    { status: 'b', id: 'c' },
    '{\n "Status": "b",\n "n": 1, "id": "c"\n}',
  ],
  ['empty JSON', '{}', { repos: ['a'] }, '{"repos": ["a"]}'],
])('%s', (_name, before, patch, after) => {
  expect(edit(fenced(before), patch)).toBe(fenced(after));
});

test.each([
  ['Text\n', '---\nstatus: done\n---\nText\n'],
  ['\uFEFFText\r\n', '\uFEFF---\r\nstatus: done\r\n---\r\nText\r\n'],
  ['---\n---', '---\nstatus: done\n---'],
])('%j gets one block', (before, after) => {
  expect(edit(before, { status: 'done' })).toBe(after);
});

test.each([
  ['an anchor that another key uses', 'status: &s idea\nwas: *s'],
  ['an anchor that hides an earlier one', 'a: &s x\nstatus: &s idea\nwas: *s'],
  ['a key given twice', 'status: a\nstatus: b'],
  ['a line inside a quoted text', 'title: "a\nstatus: b\nc"\n'],
])('%s is refused', (_name, yaml) => {
  expect(() => edit(fenced(yaml), { status: 'done' })).toThrow('cannot be edited safely');
});

const NEIGHBOURS = [
  '# keep me\n',
  '\n',
  'tags: [a,   b] # flow\n',
  'due: 2026-03-01\n',
  'source_commit: 0012345\n',
  'source_pr: #42\n',
  'nested:\n  owner: x\n  deep:\n    - {a: 1}\n',
  'log: |\n  owner: no key\n\n  # no comment\n',
  'folded: >-\n  one\n  two\n',
  'list:\n- a\n-   "b"\n',
  'wrapped: [\n  a,\n]\n',
  "'quoted key': 'it''s'   \n",
  'assignee: @ana\n',
  'größe: 🙂\n',
];
const OLD = [
  '',
  'owner:\n',
  'owner: x\n',
  'owner: "x\n  y"\n',
  'owner: >\n  x\n',
  'owner:\n  - x\n  - y\n',
  'owner: [x]\n',
  'owner: [ # a\n  x, # b\n  # c\n  ]\n',
];

test('any edit leaves all other bytes alone, and a second one changes nothing', () => {
  const layout = fc.record({
    lines: fc.shuffledSubarray(NEIGHBOURS),
    at: fc.nat(),
    old: fc.constantFrom(...OLD),
    lead: fc.constantFrom('', '\uFEFF', '\n'),
    eol: fc.constantFrom('\n', '\r\n'),
    value: fc.oneof(anyText, fc.constant(null), fc.array(anyText, { minLength: 1, maxLength: 3 })),
  });
  fc.assert(
    fc.property(layout, ({ lines, at, old, lead, eol, value }) => {
      const cut = old === '' ? lines.length : at % (lines.length + 1);
      const [head, middle, tail] = [
        `${lead}---\n${lines.slice(0, cut).join('')}`,
        old,
        `${lines.slice(cut).join('')}---\nowner: body\n---\n`,
      ].map((part) => part.replaceAll('\n', eol));
      const after = edit(head + middle + tail, { owner: value });
      expect([after.slice(0, head.length), after.slice(-tail.length)]).toEqual([head, tail]);
      const own = after.slice(head.length, -tail.length);
      expect(own.replaceAll(eol, '')).not.toMatch(/[\r\n]/);
      expect(parseYaml(own)?.owner ?? null).toEqual(value);
      expect(edit(after, { owner: value })).toBe(after);
    }),
    { numRuns: 600 },
  );
});

test('any title comes back as the same text, to us and to a YAML 1.1 or 1.2 reader', () => {
  fc.assert(
    fc.property(anyText, (title) => {
      const text = newNoteText({ title, status: 'idea' }, '');
      expect(read(text)).toMatchObject({ title, stage: 'open', damage: null, problems: [] });
      for (const version of ['1.1', '1.2'] as const) {
        expect(parseYaml(text.split(/^---\n/m)[1], { version })).toEqual({ title, status: 'idea' });
      }
    }),
    { numRuns: 600 },
  );
});

test('any summary comes back from its section, and starts no other', () => {
  const summary = fc.string({
    unit: fc.constantFrom('\n', '## Blockers', '## ', '\\', '```', '---', ' ', 'é', '$1'),
  });
  fc.assert(
    fc.property(summary, fc.constantFrom('\n', '\r\n'), (said, eol) => {
      const text = append(
        `# Title${eol}`,
        formatSection('Report', said) + formatSection('Next action', 'Go'),
      );
      expect(['Report', 'Blockers', 'Next action'].map((name) => readSection(text, name))).toEqual([
        said.trim(),
        '',
        'Go',
      ]);
    }),
    { numRuns: 600 },
  );
});

test.each([
  ['### **Acceptance criteria:**\n- [x] a\n', '\n## Plan\n'],
  ['Acceptance Criteria\n---\n* a  \n', ''],
  ['## Acceptance criteria\r\n<!-- AC:BEGIN -->\r\n- [ ] a\r\n', '<!-- AC:END -->\r\n'],
  ['## Acceptance criteria\n- [ ] a\n', '```\n## Acceptance criteria\n- [ ] c\n```\n'],
])('a line joins the list in %j', (head, tail) => {
  const added = `- [ ] b${head.includes('\r') ? '\r\n' : '\n'}`;
  const text = appendToSection(head + tail, 'Acceptance criteria', ['- [ ] b']);
  expect([text, readSectionList(text, 'Acceptance criteria')]).toEqual([head + added + tail, ['a', 'b']]);
});
