import { expect, test } from 'vitest';
import { parseNote } from '../../notes/note';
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
])('counts boxes: %s', (_name, body, ticked, total) => {
  const note = parseNote('a.md', `---\nid: a\n---\n${body}`, { done: [], dropped: [] });
  expect(acceptanceBoxes(note)).toEqual({ ticked, total });
});
