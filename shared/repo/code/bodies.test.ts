import fc from 'fast-check';
import { expect, test } from 'vitest';
import { topStatementsOf } from './bodies';

test.each([
  ['functions', ['function a() {\n  one();\n\n  two();\n}\n\n', '/**\n * The next.\n */\nfunction b() {}\n']],
  ['decorators', ['def a():\n    one()\n\n# Off for now.\n    two()\n\n\n', '@cached\ndef b():\n    pass\n']],
  ['attributes', ['fn a<T>()\nwhere\n    T: Copy,\n{\n}\n\n', '#[test]\nfn b() {}\n']],
  ['a template', ['const a = () => `\n\nHello\n`;\n\n', 'const b = 1;\n']],
  ['a docstring', ['def a():\n    return """\n\nHello\n"""\n\n', 'b = 1\n']],
  ['code without indentation', ['void a() {\none();\n\ntwo();\n}\n\n', 'void b() {}\n']],
])('code is cut only between whole statements: %s', (_name, statements) => {
  expect(topStatementsOf(statements.join(''))).toEqual(statements);
});

test('the statements together are the code', () => {
  const part = fc.constantFrom('a', '\n', '\n\n', '{', '}', '`', '"""', '// b\n', '  ');
  fc.assert(
    fc.property(fc.array(part), (parts) => topStatementsOf(parts.join('')).join('') === parts.join('')),
  );
});
