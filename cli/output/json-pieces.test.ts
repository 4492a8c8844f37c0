import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonPieces } from './json-pieces';

test('the pieces join to what JSON.stringify gives', () => {
  const list = fc.tuple(fc.constantFrom(0, 500, 501, 1000, 1201), fc.jsonValue({ maxDepth: 1 }));
  const member = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constant(undefined),
    list.map(([length, item]) => Array(length).fill(item)),
  );
  const envelope = fc.record({ ok: member, data: fc.dictionary(fc.string(), member, { maxKeys: 4 }) });
  fc.assert(
    fc.property(envelope, (value) => {
      expect([...jsonPieces(value)].join('')).toBe(JSON.stringify(value));
    }),
    { seed: 1 },
  );
});
