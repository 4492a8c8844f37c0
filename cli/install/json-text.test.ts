import fc from 'fast-check';
import { expect, test } from 'vitest';
import { append, remove } from './json-text';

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
      const longer = append(append(text, ['deep', 'list'], added), [], added, 'new');
      expect(parse(longer)).toEqual({ other, deep: { list: [...list, added] }, new: added });
      expect(remove(remove(longer, ['deep', 'list', list.length]), ['new'])).toBe(text);
    }),
  );
});

test('an addition follows the indentation that is there', () => {
  const text = (value) => JSON.stringify(value, null, 4);
  expect(append(text({ a: { b: [] } }), ['a', 'b'], { c: 1 })).toBe(text({ a: { b: [{ c: 1 }] } }));
  expect(remove(text({ a: 1, b: 2 }), ['a'])).toBe(text({ b: 2 }));
});
