import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editJson, parseJson, updateJson } from './json';

test('comments, trailing commas and a byte order mark make no difference', () => {
  expect(parseJson('\uFEFF{\r\n // why\r\n "a": [1, /* one */],\r\n}')).toStrictEqual({ a: [1] });
  expect(parseJson(' // nothing yet\n')).toBeUndefined();
});

test.each([
  ['{\n"a": 1\n"b": 2}', 'line 3: a comma is missing'],
  ["{\n'a': 1}", 'line 2: this is not JSON, whose keys and texts need straight double quotes'],
  ['{"a": "C:\\Users"}', 'line 1: a backslash starts an escape'],
  ['{\n"a": [1}', 'line 2'],
])('%j names its line and cause', (text, message) => {
  expect(() => parseJson(text)).toThrow(message);
});

test('an update keeps the comments, the indentation and the line ends', () => {
  const text = '{\r\n\t// tasks\r\n\t"include": [\r\n\t\t// ours\r\n\t\t"a"\r\n\t]\r\n}\r\n';
  expect(updateJson(text, [], { include: ['a'] }, { include: ['a', 'b'], strict: true })).toBe(
    '{\r\n\t// tasks\r\n\t"include": [\r\n\t\t// ours\r\n\t\t"a",\r\n\t\t"b"\r\n\t],\r\n\t"strict": true\r\n}\r\n',
  );
});

test('a file of nothing but a comment gets its first key', () => {
  const edited = editJson('// mine\n', ['a'], 1);
  expect([parseJson(edited), edited.includes('// mine')]).toEqual([{ a: 1 }, true]);
});

test('any update of a file with comments reads back as the new value, and loses no comment between its keys', () => {
  const value = fc.oneof(
    fc.nat(2),
    fc.array(fc.nat(1), { maxLength: 2 }),
    fc.record({ x: fc.nat(1) }, { requiredKeys: [] }),
  );
  const object = fc.dictionary(fc.constantFrom('a', 'b', 'c'), value);
  fc.assert(
    fc.property(object, object, fc.boolean(), (before, after, hasLastComma) => {
      const lines = Object.entries(before).map(([key, one], index, all) => {
        const comma = hasLastComma || index < all.length - 1 ? ',' : '';
        return `  // above ${key}\n  "${key}": ${JSON.stringify(one)}${comma} // beside ${key}\n`;
      });
      const text = `{\n${lines.join('')}}\n`;
      const edited = updateJson(text, [], before, after);
      expect(parseJson(edited)).toEqual(after);
      for (const comment of text.match(/\/\/.*/g) ?? []) expect(edited).toContain(comment);
    }),
    { numRuns: 300, seed: 1 },
  );
});
