import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findGlobTokens } from './tokens';

const glob = fc
  .array(fc.constantFrom('src', '**', '*.{ts,tsx}', 'app/[id]', '(shop)', 'my files', '*.py'), {
    minLength: 1,
    maxLength: 4,
  })
  .map((parts) => parts.join('/'));

const STYLES = [
  (globs) => ` ${globs.join(',')}`,
  (globs) => ` ${globs.join(', ')} # why`,
  (globs) => ` "${globs.join(',')}"`,
  (globs) => ` ${JSON.stringify(globs)}`,
  (globs) => globs.map((one) => `\n  - '${one}'`).join(''),
  (globs) => globs.map((one) => `\n- ${one}`).join(''),
];

test('each glob is found at its place, in every style of list', () => {
  const key = fc.constantFrom('globs', 'applyTo', 'paths');
  const [style, lineEnd] = [fc.constantFrom(...STYLES), fc.constantFrom('\n', '\r\n')];
  fc.assert(
    fc.property(fc.array(glob, { minLength: 1 }), key, style, lineEnd, (globs, name, write, end) => {
      const text = `---\n${name}:${write(globs)}\ndescription: a, b\n---\n`.replaceAll('\n', end);
      expect(findGlobTokens(text).map(({ start, end }) => text.slice(start, end))).toEqual(globs);
    }),
  );
});
