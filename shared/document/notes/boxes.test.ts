import { expect, test } from 'vitest';
import { parseNote } from './note';
import { acceptanceBoxes } from './boxes';

test.each([
  ['no boxes', 'Some text\n- a point\n', 0, 0],
  ['any list marker', '- [x] a\n* [X] b\n1. [ ] c\n  + [/] d\n', 2, 4],
  ['CRLF', '## Acceptance\r\n- [x] a\r\n- [ ] b\r\n', 1, 2],
  ['only the acceptance section', '## Acceptance Criteria\n- [x] a\n## Plan\n- [ ] b\n', 1, 1],
  ['its subsections', '## Acceptance\n- [x] a\n### On phones\n- [ ] b\n', 1, 2],
  ['a criterion without a box', '## Acceptance\n- [x] a\n  - a detail\n- b\n', 1, 2],
  ['an empty acceptance section', '## Acceptance\n## Plan\n- [x] a\n', 0, 0],
  ['a box with no text', '- [x] a\n- [ ]\n', 1, 2],
  ['code and links', '```\n- [ ] a\n```\n- [x](https://example.com)\n- [x] b\n', 1, 1],
  ['a legend', '- [P] can run in parallel\n- [US1] a story\n\n- [x] a\n', 1, 1],
  ['an HTML comment', '- [ ] a\n\n<!--\n- [x] b\n\n- [x] c\n-->\n', 0, 1],
  ['marker comments', '## Acceptance\n<!-- AC:BEGIN -->\n- [x] a\n- [ ] b\n<!-- AC:END -->\n', 1, 2],
  ['an Obsidian comment', '%%\n- [x] a\n%%\n\n- [ ] b\n', 0, 1],
  ['an underlined heading', 'Acceptance criteria\n---\n- [ ] a\n\nPlan\n---\n- [x] b\n', 0, 1],
  ['a deeper heading', '## Story\n- [x] a\n### Acceptance criteria\n- [ ] b\n### Notes\n- [x] c\n', 0, 1],
  ['a label in bold', '- [x] a\n\n**Acceptance criteria:**\n\n- b\n- [x] c\n', 1, 2],
  ['indented code', 'Write:\n\n    - [x] a\n', 0, 0],
])('counts boxes: %s', (_name, body, ticked, total) => {
  const note = parseNote('a.md', `---\nid: a\n---\n${body}`, { done: [], dropped: [] });
  expect(acceptanceBoxes(note)).toEqual({ ticked, total });
});
