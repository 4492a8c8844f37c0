import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadFlat } from './flat-yaml';
import { loadYaml } from './yaml';

const piece = fc.constantFrom(
  ...[
    'a',
    'b1',
    'null',
    'Null',
    '~',
    '0012',
    ' ',
    ' ',
    ':',
    ': ',
    '#',
    ' #',
    '"',
    "'",
    '\\',
    ',',
    ', ',
    '-',
    '.',
    '/',
  ],
  ...[
    '[',
    ']',
    '{',
    '}',
    '&',
    '*',
    '!',
    '|',
    '>',
    '%',
    '@',
    '`',
    '?',
    '\t',
    'é',
    '\u00a0',
    '\u1680',
    '\u2003',
    '\u2028',
  ],
);
const text = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(''));
const value = fc.oneof(
  text.map((typed) => `a${typed}`),
  text,
  fc.tuple(fc.constantFrom('""', "''", '[]'), text).map(([[open, close], typed]) => open + typed + close),
);
const key = fc.constantFrom('id', 'status', 'title', 'source_commit', 'sources', 'tags', 'owner', 'type');
const line = fc.oneof(
  { arbitrary: fc.tuple(key, value).map(([name, typed]) => `${name}: ${typed}`), weight: 3 },
  fc
    .tuple(key, fc.array(value, { maxLength: 2 }))
    .map(([name, items]) => [`${name}:`, ...items].join('\n  - ')),
  value.map((typed) => `  - ${typed}`),
);

test('the quick reader gives what the YAML parser gives, or nothing', () => {
  let accepted = 0;
  const block = fc.tuple(fc.array(line, { minLength: 1, maxLength: 3 }), fc.constantFrom('\n', '\r\n'));
  fc.assert(
    fc.property(block, ([lines, eol]) => {
      const yaml = lines.map((one) => one + eol).join('');
      const flat = loadFlat(yaml);
      if (!flat) return;
      accepted++;
      expect(Object.fromEntries(flat)).toEqual(loadYaml(yaml));
    }),
    { numRuns: 20_000 },
  );
  expect(accepted).toBeGreaterThan(2000);
});

test.each(['source_pr: PR #42\n', 'source_pr: #42\n', 'Status: done\n', 'id: a\nid: b\n', 'title: a: b\n'])(
  'leaves %j to the parser',
  (yaml) => expect(loadFlat(yaml)).toBeNull(),
);
