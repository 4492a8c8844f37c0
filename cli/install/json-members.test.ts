import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from '../../shared/base/json';
import { appendMember, removeMember } from './json-members';

const layouts = fc.constantFrom(
  (value) => JSON.stringify(value),
  (value) => `${JSON.stringify(value, null, 2)}\n`,
  (value) => `\uFEFF\n${JSON.stringify(value, null, '\t')}\n`.replaceAll('\n', '\r\n'),
);
const parse = (text) => JSON.parse(text.replace('\uFEFF', ''));
const value = fc.jsonValue({ maxDepth: 3, stringUnit: 'grapheme' }).map((one) => parse(JSON.stringify(one)));

test('a removal exactly undoes an addition, in any layout', () => {
  fc.assert(
    fc.property(layouts, value, fc.array(value, { maxLength: 3 }), value, (layout, other, list, added) => {
      const text = layout({ other, deep: { list } });
      const longer = appendMember(appendMember(text, ['deep', 'list'], added), [], added, 'new');
      expect(parse(longer)).toEqual({ other, deep: { list: [...list, added] }, new: added });
      expect(removeMember(removeMember(longer, ['deep', 'list', list.length]), ['new'])).toBe(text);
    }),
  );
});

test('an addition follows the indentation that is there', () => {
  const text = (value) => JSON.stringify(value, null, 4);
  expect(appendMember(text({ a: { b: [] } }), ['a', 'b'], { c: 1 })).toBe(text({ a: { b: [{ c: 1 }] } }));
  expect(removeMember(text({ a: 1, b: 2 }), ['a'])).toBe(text({ b: 2 }));
});

test.each([
  '{\n  // first\n  "a": 1, // one, two\n}\n',
  '{\n  "a": [1,] /* last */\n}\n',
  '{\n  // nothing yet\n}\n',
])('comments and trailing commas outlive an addition and its removal in %j', (text) => {
  const longer = appendMember(text, [], [2], 'b');
  expect(parseJson(longer)).toEqual({ ...parseJson(text), b: [2] });
  expect(removeMember(longer, ['b']).replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
});

test('a removal keeps a comment that was written beside the member later', () => {
  expect(removeMember('{"a": 1, // why, then\n"b": 2}', ['b'])).toBe('{"a": 1 // why, then\n}');
  expect(removeMember('{"a": 1, /* b */ "b": 2}', ['a'])).toBe('{ /* b */ "b": 2}');
});
